package dev.hotloop.testkit;

import dev.hotloop.install.ControlPlane;
import dev.hotloop.install.Installer;
import dev.hotloop.install.Removal;
import dev.hotloop.install.WebhookOptions;
import dev.hotloop.manifests.Manifests;
import dev.hotloop.sandbox.Sandbox;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.extension.ExtensionContext;
import tools.jackson.databind.JsonNode;

/** What all tests of a JVM share: the control plane and a provider workspace. JUnit closes it after the last test. */
final class TestRun implements AutoCloseable {
    private static final String SERVER = "HOTLOOP_SANDBOX_KUBECONFIG";

    private final String id = UUID.randomUUID().toString().substring(0, 6);
    private final AtomicInteger names = new AtomicInteger();
    private final ExecutorService pool = Executors.newFixedThreadPool(4);
    private final Path folder;
    private volatile @Nullable Sandbox sandbox;
    private final Path adminKubeconfig;
    private final ControlPlane plane;
    private final Installer installer;
    private final List<Manifests> installed = new ArrayList<>();
    private final Map<String, String> collections = new ConcurrentHashMap<>();
    private final Map<String, OtherCluster> otherClusters = new ConcurrentHashMap<>();

    private @Nullable WebhookBalancer balancer;

    private TestRun() {
        try {
            folder = Files.createTempDirectory("hotloop-test");
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        String given = System.getenv().getOrDefault(SERVER, "");
        sandbox = given.isEmpty() ? startSandbox(folder) : null;
        adminKubeconfig = sandbox == null ? Path.of(given) : sandbox.kubeconfig();
        plane = ControlPlane.connect(adminKubeconfig, null);
        // Tests share the provider, and may install different jars of one name.
        installer = new Installer(plane, provider(), change -> {})
                .removing(Removal.NONE)
                .allowingBreaking(true)
                .withWebhooks(WebhookOptions.BEFORE_DEPLOY);
    }

    static TestRun of(ExtensionContext context) {
        return context.getRoot()
                .getStore(ExtensionContext.Namespace.GLOBAL)
                .computeIfAbsent(TestRun.class, key -> new TestRun(), TestRun.class);
    }

    synchronized void install(Manifests manifests) {
        if (!installed.contains(manifests)) {
            installer.install(manifests);
            installer.identity(manifests, hostKubeconfig());
            // These may have replaced a schema of the earlier ones.
            installed.removeIf(earlier -> earlier.exports().stream().anyMatch(manifests.exports()::contains));
            installed.add(manifests);
            for (JsonNode schema : manifests.schemas()) {
                JsonNode spec = schema.path("spec");
                String group = spec.path("group").asString();
                String plural = spec.at("/names/plural").asString();
                collections.put(
                        plural + "." + group,
                        "/apis/" + group + "/" + spec.at("/versions/0/name").asString() + "/" + plural);
            }
        }
    }

    /** On first use it starts, and the provider is told its URL. */
    synchronized WebhookBalancer webhooks() {
        if (balancer == null) {
            balancer = new WebhookBalancer();
            plane.createWorkspace(provider());
            installer
                    .withWebhooks(new WebhookOptions(balancer.url(), null, Duration.ZERO))
                    .registerWebhooks(Manifests.in(List.of()));
        }
        return balancer;
    }

    /** Other test classes may use the same kinds without them. */
    void forgetWebhooks() {
        installer.removing(Removal.UNDECLARED).registerWebhooks(Manifests.in(List.of()));
    }

    /** The URL path of an installed resource. */
    Optional<String> collection(String group, String plural) {
        return Optional.ofNullable(collections.get(plural + "." + group));
    }

    /** A host that still runs writes its disabled set again. */
    void forgetDecisions() {
        plane.request(provider(), "DELETE", "/api/v1/namespaces/default/configmaps/hotloop-decisions", null);
    }

    /**
     * Deletes the hosts' decisions, the Leases of those that were killed or cut off, and their identity, so that the next
     * hosts do not see what these have left on other clusters.
     */
    void forgetHosts() {
        forgetDecisions();
        plane.request(provider(), "DELETE", "/api/v1/namespaces/default/configmaps/hotloop-installation", null);
        plane.request(
                provider(),
                "DELETE",
                "/apis/coordination.k8s.io/v1/namespaces/default/leases?labelSelector=hotloop.dev/hosts",
                null);
    }

    boolean ownsServer() {
        return sandbox != null;
    }

    synchronized void restartServer() {
        Sandbox own = sandbox;
        if (own == null) {
            throw new IllegalStateException(
                    "The server was given to this run, so it is not restarted. Unset " + SERVER + ".");
        }
        own.close();
        sandbox = startSandbox(folder);
    }

    private static Sandbox startSandbox(Path folder) {
        return Sandbox.in(folder.resolve("sandbox"))
                .progress(System.err::println)
                .start();
    }

    /** Starts it on first use. */
    OtherCluster otherCluster(String name) {
        return otherClusters.computeIfAbsent(name, same -> OtherCluster.start(name, scratch("cluster")));
    }

    ControlPlane plane() {
        return plane;
    }

    Installer installer() {
        return installer;
    }

    String provider() {
        return "root:provider-" + id;
    }

    String unique(String prefix) {
        return prefix + "-" + id + "-" + names.incrementAndGet();
    }

    /** A path that nothing uses yet, and that goes with the run. */
    Path scratch(String prefix) {
        return folder.resolve(unique(prefix));
    }

    Path adminKubeconfig() {
        return adminKubeconfig;
    }

    Path hostKubeconfig() {
        return folder.resolve("host.kubeconfig");
    }

    Optional<Path> plainKubeconfig() {
        return Optional.ofNullable(sandbox).flatMap(Sandbox::plainKubeconfig);
    }

    /** Runs the action for all items side by side, and returns when all have ended. */
    <T> void forEach(List<T> items, Consumer<T> action) {
        try {
            CompletableFuture.allOf(items.stream()
                            .map(item -> CompletableFuture.runAsync(() -> action.accept(item), pool))
                            .toArray(CompletableFuture[]::new))
                    .join();
        } catch (CompletionException e) {
            throw e.getCause() instanceof RuntimeException cause ? cause : e;
        }
    }

    @Override
    public void close() throws IOException {
        pool.shutdownNow();
        otherClusters.values().forEach(OtherCluster::close);
        Sandbox own = sandbox;
        WebhookBalancer started = balancer;
        try (plane;
                own;
                started) {
            if (own == null) {
                plane.deleteWorkspace(provider());
            }
        }
        try (Stream<Path> files = Files.walk(folder)) {
            for (Path file : files.sorted(Comparator.reverseOrder()).toList()) {
                Files.delete(file);
            }
        }
    }
}
