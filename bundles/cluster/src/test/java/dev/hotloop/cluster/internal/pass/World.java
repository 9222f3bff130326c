package dev.hotloop.cluster.internal.pass;

import dev.hotloop.contracts.cluster.Ref;
import dev.hotloop.contracts.kinds.AtprotoIdentity;
import dev.hotloop.contracts.kinds.Cluster;
import dev.hotloop.contracts.kinds.Condition;
import dev.hotloop.contracts.kinds.Conditions;
import dev.hotloop.contracts.kinds.Finalizers;
import dev.hotloop.contracts.kinds.HostProcess;
import dev.hotloop.contracts.kinds.Node;
import dev.hotloop.contracts.kinds.NodeClaim;
import dev.hotloop.contracts.kinds.OpenBaoServer;
import dev.hotloop.contracts.kinds.Postgres;
import dev.hotloop.runtime.Json;
import dev.hotloop.runtime.Meta;
import dev.hotloop.runtime.Resource;
import dev.hotloop.runtime.Result;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import tools.jackson.databind.node.ObjectNode;

/** One home and the host workspace in memory, with a clock that the test turns. It carries out plans as a server would. */
final class World {
    static final Plan.Errors NO_ERRORS = new Plan.Errors("", "");
    static final String DID = "did:web:alice.example";
    static final String KEY = "gfv9o2oz-lab";
    static final String FRONT = "c-gfv9o2oz-lab-front";
    static final String KINE = "c-gfv9o2oz-lab-kine-a";
    static final String BAO = "c-gfv9o2oz-lab-bao";
    static final String K3S = "c-gfv9o2oz-lab-k3s-a";
    static final String NODE1 = "gfv9o2oz-lab-node1";
    static final String NODE2 = "gfv9o2oz-lab-node2";

    /** What the passes wrote, such as {@code create Postgres gfv9o2oz-lab}. */
    final List<String> log = new ArrayList<>();

    final List<String> warnings = new ArrayList<>();
    ClusterSettings settings = ClusterSettings.of(Configs.of(Map.of()));
    String home = "root:gfv9o2oz:lab";
    String name = "lab";
    Instant now = Instant.parse("2026-01-01T00:00:00Z");
    Plugins.Services services = new Plugins.Services(false, false, false);
    boolean probesPass = true;
    boolean demandFails;
    Plan.Errors errors = NO_ERRORS;

    /** How many writes each pass gets through before it is cut short. */
    int writesPerPass = Integer.MAX_VALUE;

    private final Map<String, Resource> objects = new TreeMap<>();
    private int uids;

    World(int nodes) {
        create(Cluster.of(Meta.named("lab"), new Cluster.Spec(DID, true, nodes)));
    }

    static World ready(int nodes) {
        World world = new World(nodes);
        world.converge();
        world.log.clear();
        return world;
    }

    void configure(Map<String, ?> values) {
        settings = ClusterSettings.of(Configs.of(values));
    }

    void advance(long seconds) {
        now = now.plusSeconds(seconds);
    }

    Plan.Ending pass() {
        Cluster cluster = cluster();
        Ref ref = new Ref(cluster.specOrEmpty().account(), home, name);
        Plan plan = Planner.byItself(ref, cluster, now).orElseGet(() -> Planner.given(observe(ref), settings, now));
        List<Write> writes = new ArrayList<>();
        if (!plan.report().status().equals(cluster.statusOrEmpty())) {
            writes.add(new Write.EditStatus<>(cluster, plan.report()::onto));
        }
        writes.addAll(errors.write().isEmpty() ? plan.writes() : List.of());
        writes.addAll(errors.nodeWrite().isEmpty() ? plan.nodeWrites() : List.of());
        writes.stream().limit(writesPerPass).forEach(this::carryOut);
        Plan.Ending ending = plan.ending().apply(errors);
        if (!ending.report().equals(plan.report())) {
            carryOut(new Write.EditStatus<>(cluster, ending.report()::onto));
        }
        warnings.addAll(ending.warnings());
        return ending;
    }

    /** Passes until nothing more is written, while nobody else does anything. */
    Plan.Ending settle() {
        for (int i = 0; i < 100; i++) {
            int before = log.size();
            Plan.Ending ending = pass();
            if (log.size() == before || find(Cluster.class, name).isEmpty()) {
                return ending;
            }
        }
        throw new AssertionError("The passes never stop writing: " + log.subList(log.size() - 5, log.size()));
    }

    /** Passes, and plays the other controllers, until nothing changes. */
    void converge() {
        Map<String, Resource> before;
        do {
            before = new TreeMap<>(objects);
            settle();
            playHost();
            playMarket();
        } while (!objects.equals(before) && find(Cluster.class, name).isPresent());
    }

    Duration delay() {
        return ((Result.Waiting) settle().result()).recheck();
    }

    void playHost() {
        all(Postgres.class)
                .forEach(store -> put(store.withStatus(Postgres.Status.EMPTY
                        .withPhase("Ready")
                        .withSocketDir("/run/pg")
                        .withUser("pg"))));
        all(HostProcess.class)
                .forEach(process ->
                        report(process.name(), process.metadata().deleting() ? "Stopped" : "Running", "first"));
        all(OpenBaoServer.class).forEach(bao -> {
            long generation = bao.metadata().generation();
            put(bao.withStatus(OpenBaoServer.Status.of(true, false)
                    .withPhase("Ready")
                    .withObservedGeneration(generation)
                    .withConditions(List.of(Condition.of("Synced", true, "", "").withObservedGeneration(generation)))));
        });
    }

    void playMarket() {
        for (NodeClaim claim : all(NodeClaim.class)) {
            if (claim.metadata().deleting()) {
                remove(claim);
            } else if (claim.status() == null) {
                put(claim.withMetadata(claim.metadata().withFinalizer(Finalizers.NODE_CLAIM))
                        .withStatus(NodeClaim.Status.EMPTY.withPhase("Running")));
            }
        }
    }

    void report(String member, String phase, String invocation) {
        put(get(HostProcess.class, member)
                .withStatus(HostProcess.Status.EMPTY
                        .withPhase(phase)
                        .withListeners(List.of(new HostProcess.Listener("api", "10.0.0.1:443")))
                        .withRuntime(HostProcess.RuntimeState.of("test", "unit").withInvocationID(invocation))));
    }

    void spec(UnaryOperator<Cluster.Spec> change) {
        put(cluster().withSpec(change.apply(cluster().spec())));
    }

    Cluster cluster() {
        return get(Cluster.class, name);
    }

    Cluster.Status status() {
        return cluster().statusOrEmpty();
    }

    Optional<Condition> condition(String type) {
        return Conditions.find(status().conditions(), type);
    }

    /** The phase and Ready's reason. */
    String state() {
        return status().phase() + "/" + condition("Ready").orElseThrow().reason();
    }

    String message() {
        return condition("Ready").orElseThrow().message();
    }

    List<String> logged(String start) {
        return log.stream()
                .filter(line -> line.startsWith(start))
                .map(line -> line.substring(line.lastIndexOf(' ') + 1))
                .toList();
    }

    Set<String> names() {
        return objects.keySet();
    }

    <T extends Resource> List<T> all(Class<T> kind) {
        return objects.values().stream()
                .filter(kind::isInstance)
                .map(kind::cast)
                .toList();
    }

    <T extends Resource> Optional<T> find(Class<T> kind, String objectName) {
        return Optional.ofNullable(kind.cast(objects.get(kind.getSimpleName() + " " + objectName)));
    }

    <T extends Resource> T get(Class<T> kind, String objectName) {
        return find(kind, objectName).orElseThrow(() -> new AssertionError("No " + objectName + " in " + names()));
    }

    void create(Resource object) {
        if (objects.containsKey(id(object))) {
            throw new AssertionError(id(object) + " exists already");
        }
        objects.put(
                id(object),
                withMeta(
                        object,
                        meta -> meta.put("uid", "uid-" + ++uids)
                                .put("generation", 1)
                                .put("creationTimestamp", timestamp())));
    }

    void put(Resource object) {
        boolean respecified = !Json.tree(objects.get(id(object)))
                .path("spec")
                .equals(Json.tree(object).path("spec"));
        long generation = object.metadata().generation() + (respecified ? 1 : 0);
        objects.put(id(object), withMeta(object, meta -> meta.put("generation", generation)));
        if (object.metadata().deleting() && object.metadata().finalizers().isEmpty()) {
            remove(object);
        }
    }

    void delete(Resource object) {
        put(withMeta(objects.get(id(object)), meta -> meta.put("deletionTimestamp", timestamp())));
    }

    void remove(Resource object) {
        objects.remove(id(object));
    }

    private Observed observe(Ref ref) {
        List<Resource> members = Stream.<Resource>concat(
                        all(HostProcess.class).stream(), all(OpenBaoServer.class).stream())
                .toList();
        return new Observed(
                ref,
                cluster(),
                all(Cluster.class),
                new HostObjects(ref.key(), find(Postgres.class, HostObjects.storeName(ref.key())), members),
                all(Node.class),
                all(NodeClaim.class),
                all(AtprotoIdentity.class),
                Plugins.of(settings, services, cluster()),
                demandFails
                        ? OptionalInt.empty()
                        : OptionalInt.of(cluster().spec().nodes()),
                probesPass ? members.stream().map(Resource::name).collect(Collectors.toSet()) : Set.of());
    }

    private void carryOut(Write write) {
        log.add(write.getClass().getSimpleName().toLowerCase() + " " + id(write.object()));
        if (write instanceof Write.Create) {
            create(write.object());
        } else if (write instanceof Write.Edit<?> edit) {
            change(edit.object(), edit.change());
        } else if (write instanceof Write.EditStatus<?> edit) {
            change(edit.object(), edit.change());
        } else if (objects.containsKey(id(write.object()))) {
            delete(write.object());
        }
    }

    @SuppressWarnings("unchecked")
    private void change(Resource object, UnaryOperator<?> change) {
        put(((UnaryOperator<Resource>) change).apply(objects.get(id(object))));
    }

    private String timestamp() {
        return now.truncatedTo(ChronoUnit.SECONDS).toString();
    }

    private static Resource withMeta(Resource object, Consumer<ObjectNode> change) {
        ObjectNode json = (ObjectNode) Json.tree(object);
        change.accept(json.withObjectProperty("metadata"));
        return Json.read(json, object.getClass());
    }

    private static String id(Resource object) {
        return object.getClass().getSimpleName() + " " + object.name();
    }
}
