package dev.hotloop.bench;

import dev.hotloop.contracts.kinds.Cluster;
import dev.hotloop.contracts.kinds.ComputeContract;
import dev.hotloop.contracts.kinds.MarketBidder;
import dev.hotloop.install.ControlPlane;
import dev.hotloop.install.Installer;
import dev.hotloop.manifests.Manifests;
import dev.hotloop.runtime.Meta;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** How long users wait for the four controllers, in one host with the simulator. */
final class OnWaits {
    private static final String BUYER = "root:buyer";
    private static final int SINGLES = 3;

    /** What a user asks for. It becomes about ten objects. */
    private record Order(Class<?> kind, List<String> workspaces, BiConsumer<String, String> create, List<Goal> goals) {}

    private record Goal(String name, Predicate<JsonNode> reached) {}

    private final Built built;
    private final Tenants tenants;
    private final Figures figures;
    private int made;

    OnWaits(Api api, Built built, Figures figures) {
        this.built = built;
        this.tenants = new Tenants(api, built, 0);
        this.figures = figures;
    }

    void measure(ControlPlane plane, Path home, Path kubeconfig, List<Integer> sizes) throws IOException {
        Installer installer = new Installer(plane, Tenants.PROVIDER, change -> {});
        installer.install(Manifests.in(List.of(built.bundle("contracts"))));
        plane.createWorkspace(Tenants.ACCOUNT);
        // A workspace holds one root, and a home one Cluster.
        int each = 1 + sizes.stream().mapToInt(size -> size / 10 + SINGLES).sum();
        List<String> sellers = paths("root:seller", each);
        List<String> homes = paths(Tenants.ACCOUNT + ":home", each);
        List<String> others = List.of(Tenants.SHOP, BUYER, Tenants.HOSTS, Tenants.ACCOUNT);
        Waiting.forEach(Stream.concat(others.stream(), sellers.stream()).toList(), Stage.WRITERS, path -> {
            plane.createWorkspace(path);
            installer.bind(path);
        });
        Waiting.forEach(homes, Stage.WRITERS, path -> {
            plane.createWorkspace(path);
            installer.bind(path, List.of("clusters"));
        });
        plane.apply(Tenants.SHOP, Files.readString(built.sample("shop")));
        plane.apply(BUYER, Files.readString(built.sample("buyer")));
        try (Running host = Host.start(built, home, kubeconfig, "demo", Map.of())) {
            for (Order order : orders(homes, sellers)) {
                time(order, 1, (goal, millis) -> {});
                for (int objects : sizes) {
                    String column = OnControllers.column(objects);
                    host.awaitQuiet();
                    time(order, objects / 10, (goal, millis) -> figures.add(goal + ", s", column, millis / 1000));
                    host.awaitQuiet();
                    for (int i = 0; i < SINGLES; i++) {
                        time(order, 1, (goal, millis) -> figures.add(goal + ": one more, ms", column, millis));
                    }
                }
            }
        }
    }

    /** Rentals come first, since every MarketBidder bids on each. */
    private List<Order> orders(List<String> homes, List<String> sellers) {
        Goal answered = new Goal(
                "guestcontrolplane: their guests have answered an event",
                contract -> contract.at("/status/contract").has("secretsApplied"));
        return List.of(
                new Order(
                        ComputeContract.class,
                        List.of(BUYER),
                        (in, name) -> tenants.createSample(in, ComputeContract.class, "computecontract", name),
                        List.of(new Goal("marketintents: rentals are Held", Tenants.inPhase("Held")), answered)),
                new Order(
                        Cluster.class,
                        homes,
                        (in, name) -> tenants.create(in, Cluster.of(Meta.named(name), Tenants.CLUSTER_SPEC)),
                        List.of(new Goal("cluster: Clusters are Ready", Tenants.inPhase("Ready")))),
                new Order(
                        MarketBidder.class,
                        sellers,
                        (in, name) -> tenants.createSample(in, MarketBidder.class, "shop", name),
                        List.of(new Goal("compose: roots are Ready", Tenants.inPhase("Ready")))));
    }

    private static List<String> paths(String prefix, int count) {
        return IntStream.range(0, count).mapToObj(i -> prefix + i).toList();
    }

    private void time(Order order, int count, BiConsumer<String, Double> reached) {
        List<Integer> numbers = IntStream.range(made, made + count).boxed().toList();
        made += count;
        List<String> in = order.workspaces;
        long start = System.nanoTime();
        Waiting.forEach(numbers, Stage.WRITERS, i -> order.create.accept(in.get(i % in.size()), "n" + i));
        for (Goal goal : order.goals) {
            numbers.forEach(i -> tenants.await(in.get(i % in.size()), order.kind, "n" + i, goal.reached));
            reached.accept(goal.name, Waiting.millisSince(start));
        }
    }
}
