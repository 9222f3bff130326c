package dev.hotloop.bench;

import dev.hotloop.contracts.kinds.Bid;
import dev.hotloop.contracts.kinds.Cluster;
import dev.hotloop.contracts.kinds.ComputeVM;
import dev.hotloop.contracts.kinds.GuestControlPlane;
import dev.hotloop.contracts.kinds.MarketBidder;
import dev.hotloop.install.ControlPlane;
import dev.hotloop.install.Installer;
import dev.hotloop.manifests.Manifests;
import dev.hotloop.runtime.Json;
import dev.hotloop.runtime.Meta;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.BiConsumer;
import java.util.function.IntConsumer;
import java.util.function.IntSupplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Like {@link BesideHanging}, for the four controllers. Compose and cluster write, so the other tenants hang in an
 * admission webhook that never answers. The other two call a subscriber or listener, which hangs for those tenants.
 */
final class ControllersBesideHanging {
    private static final String QUIET = Tenants.ACCOUNT + ":quiet";
    private static final List<String> OTHERS = IntStream.range(0, BesideHanging.TENANTS)
            .mapToObj(i -> Tenants.ACCOUNT + ":other" + i)
            .toList();
    /** The driver names no field manager, so its own writes pass. */
    private static final String WEBHOOK = """
            apiVersion: admissionregistration.k8s.io/v1
            kind: ValidatingWebhookConfiguration
            metadata: {name: silent}
            webhooks:
            - name: silent.bench.hotloop.dev
              admissionReviewVersions: [v1]
              sideEffects: None
              timeoutSeconds: 30
              clientConfig: {url: "https://127.0.0.1:%d/"}
              rules: [{apiGroups: ["*"], apiVersions: ["*"], operations: [CREATE, UPDATE], resources: ["*/*"]}]
              matchConditions:
              - name: by-the-host
                expression: request.name.contains('hanging') && has(request.options.fieldManager)
            """;

    private final Api api;
    private final Built built;
    private final Path folder;
    private final Tenants tenants;
    private final int rounds;
    private final int changes;
    private final Figures figures;

    ControllersBesideHanging(Api api, Setup setup, Figures figures) {
        this.api = api;
        this.built = setup.built();
        this.folder = setup.folder();
        this.tenants = new Tenants(api, built, 0);
        this.rounds = setup.rounds();
        this.changes = Math.max(1, BesideHanging.CHANGES / setup.shrink());
        this.figures = figures;
    }

    void measure(ControlPlane plane) throws IOException {
        Installer installer = new Installer(plane, Tenants.PROVIDER, change -> {});
        installer.install(Manifests.in(List.of(built.bundle("contracts"))));
        plane.createWorkspace(Tenants.ACCOUNT);
        Waiting.forEach(
                Stream.concat(Stream.of(Tenants.HOSTS, Tenants.ACCOUNT), all().stream())
                        .toList(),
                Stage.WRITERS,
                path -> {
                    plane.createWorkspace(path);
                    installer.bind(path);
                });
        List<Socket> calls = new CopyOnWriteArrayList<>();
        try (ServerSocket webhook = new ServerSocket(0, 0, InetAddress.getLoopbackAddress())) {
            new Thread(() -> accept(webhook, calls)).start();
            plane.apply(Tenants.PROVIDER, WEBHOOK.formatted(webhook.getLocalPort()));
            measureWriter(
                    "compose",
                    (in, name) -> tenants.createSample(in, MarketBidder.class, "shop", name),
                    i -> patch(MarketBidder.class, "{'spec': {'identity': {'handle': 'n" + i + ".example'}}}"),
                    calls);
            measureWriter(
                    "cluster",
                    (in, name) -> tenants.create(in, Cluster.of(Meta.named(name), Cluster.Spec.of(Tenants.DID))),
                    i -> patch(Cluster.class, "{'spec': {'nodes': " + (1 + i % 2) + "}}"),
                    calls);
        }
        measureCaller("marketintents", (in, name) -> tenants.create(in, Tenants.bid(name)), Bid.class);
        tenants.create(QUIET, Tenants.vm("quiet"));
        measureCaller(
                "guestcontrolplane",
                (in, name) -> tenants.create(in, GuestControlPlane.of(Meta.named(name), GuestControlPlane.Spec.EMPTY)),
                ComputeVM.class);
    }

    private void measureWriter(String bundle, BiConsumer<String, String> create, IntConsumer change, List<Socket> calls)
            throws IOException {
        int before = calls.size();
        try (ProbedHost host = host(bundle)) {
            measure(host, create, change, "pass " + QUIET, () -> calls.size() - before);
        }
    }

    private void measureCaller(String bundle, BiConsumer<String, String> create, Class<?> changed) throws IOException {
        try (ProbedHost host = host(bundle)) {
            measure(
                    host,
                    create,
                    i -> patch(changed, "{'metadata': {'labels': {'change': 'n" + i + "'}}}"),
                    "delivery",
                    () -> Integer.parseInt(host.ask("hung")));
        }
    }

    /** @param answer the probe's command that returns once the quiet tenant's change has been dealt with */
    private void measure(
            ProbedHost host, BiConsumer<String, String> create, IntConsumer change, String answer, IntSupplier hung) {
        create.accept(QUIET, "quiet");
        host.running.awaitQuiet();
        for (int phase = 0; phase < 1 + 2 * rounds; phase++) {
            if (phase == 1 + rounds) {
                Waiting.forEach(
                        OTHERS,
                        4,
                        other -> IntStream.range(0, BesideHanging.OBJECTS_EACH)
                                .forEach(i -> create.accept(other, "hanging-" + i)));
                Waiting.until("the others to hang", Duration.ofMillis(50), () -> hung.getAsInt() >= OTHERS.size());
            }
            List<Double> millis = new ArrayList<>();
            for (int i = 0; i < changes; i++) {
                host.run("forget");
                long start = System.nanoTime();
                change.accept(phase * changes + i);
                host.run(answer);
                millis.add(Waiting.millisSince(start));
            }
            if (phase > 0) {
                String column = phase > rounds ? BesideHanging.HANGING : BesideHanging.IDLE;
                figures.add(host.bundle + ": p50, ms", column, Figures.percentile(millis, 50));
                figures.add(host.bundle + ": p99, ms", column, Figures.percentile(millis, 99));
            }
        }
        figures.add(host.bundle + ": calls that hung", BesideHanging.HANGING, hung.getAsInt());
    }

    private ProbedHost host(String bundle) throws IOException {
        Path kubeconfig = api.writeKubeconfig(Files.createTempFile(folder, "kubeconfig", ""), Tenants.PROVIDER);
        return new ProbedHost(built, Files.createTempDirectory(folder, bundle), kubeconfig, bundle, all());
    }

    private void patch(Class<?> kind, String json) {
        api.send("PATCH", tenants.url(QUIET, kind) + "/quiet", Json.parse(json.replace('\'', '"')));
    }

    private static List<String> all() {
        return Stream.concat(Stream.of(QUIET), OTHERS.stream()).toList();
    }

    /** Keeps the connections open and silent, until the webhook's socket is closed. */
    private static void accept(ServerSocket webhook, List<Socket> calls) {
        try {
            while (true) {
                calls.add(webhook.accept());
            }
        } catch (IOException closed) {
            System.err.println("The webhook got " + calls.size() + " calls");
        }
    }
}
