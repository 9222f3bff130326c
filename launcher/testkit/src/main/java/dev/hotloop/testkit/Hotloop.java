package dev.hotloop.testkit;

import dev.hotloop.framework.Catalog;
import dev.hotloop.framework.FelixHost;
import dev.hotloop.install.Installer;
import dev.hotloop.install.WebhookOptions;
import dev.hotloop.manifests.Manifests;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.extension.AfterAllCallback;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.BeforeAllCallback;
import org.junit.jupiter.api.extension.BeforeEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.ParameterContext;
import org.junit.jupiter.api.extension.ParameterResolver;
import org.osgi.framework.Constants;

/**
 * Gives a test class a host, and each test fresh workspaces that are bound to the exports.
 *
 * <pre>{@code
 * @RegisterExtension
 * static final Hotloop hotloop = Hotloop.withProject();
 *
 * @Test
 * void greets(Workspace workspace) {
 *     Greeting made = workspace.create(new Greeting(Meta.named("ada"), new Greeting.Spec("Ada"), null));
 *     workspace.await(made, greeting -> assertThat(greeting.status().text()).isEqualTo("Hello, Ada"));
 * }
 * }</pre>
 *
 * <p>All tests of a JVM share one sandbox, or the server that {@code HOTLOOP_SANDBOX_KUBECONFIG} names, and one provider
 * workspace of their own in it. The host runs as the identity that {@code hotloop install} makes, so a missing claim
 * fails here as it would in production. What a test makes through this class is removed after it; what
 * {@code @BeforeAll} makes, after the class. Tests that use it must not run concurrently.
 */
public final class Hotloop
        implements BeforeAllCallback, AfterAllCallback, BeforeEachCallback, AfterEachCallback, ParameterResolver {
    private static final Duration PATIENCE = Duration.ofSeconds(60);

    private final List<String> bundles = new ArrayList<>();
    private final List<String> features = new ArrayList<>();
    private final List<String> exports = new ArrayList<>();
    private final List<String> clusters = new ArrayList<>();
    private final Map<String, String> properties = new HashMap<>();
    private final Map<String, Map<String, Object>> settings = new HashMap<>();
    private final Deque<Scope> scopes = new ConcurrentLinkedDeque<>();
    private final Deque<Workspace> parameters = new ConcurrentLinkedDeque<>();
    private final List<Host> hosts = new CopyOnWriteArrayList<>();
    private boolean project;
    private boolean startsHost = true;
    private boolean asAdmin;
    private boolean webhooks;
    private volatile @Nullable Setup setup;

    private Hotloop() {}

    /** A host with the project under test, from {@code target/classes}, and any of Hotloop's own bundles. */
    public static Hotloop withProject(String... bundles) {
        Hotloop hotloop = with(bundles);
        hotloop.project = true;
        return hotloop;
    }

    /** A host with these of Hotloop's own bundles, such as {@code example}, on top of the runtime. */
    public static Hotloop with(String... bundles) {
        Hotloop hotloop = new Hotloop();
        hotloop.bundles.addAll(List.of(bundles));
        return hotloop;
    }

    /** Only the control plane and workspaces, for a test that starts its hosts itself. */
    public static Hotloop withoutHost(String... bundles) {
        Hotloop hotloop = with(bundles);
        hotloop.startsHost = false;
        return hotloop;
    }

    /** The jar of one of Hotloop's own bundles. */
    public static Path jar(String bundle) {
        return Catalog.find().jar(bundle);
    }

    /** Also starts these features, such as {@code base} for the deployer and the shell. */
    public Hotloop features(String... names) {
        features.addAll(List.of(names));
        return this;
    }

    public Hotloop setting(String pid, String key, Object value) {
        settings.computeIfAbsent(pid, absent -> new HashMap<>()).put(key, value);
        return this;
    }

    /** Sets a framework property. */
    public Hotloop property(String key, String value) {
        properties.put(key, value);
        return this;
    }

    /** Binds fresh workspaces to only these exports, which is faster than binding all. */
    public Hotloop exports(String... names) {
        exports.addAll(List.of(names));
        return this;
    }

    /**
     * Gives each host a second real API server, as the cluster that {@code ownsOn} names. It has no nodes, so no pod runs.
     * All tests of a JVM share the server of one name, and what they leave there stays.
     */
    public Hotloop cluster(String name) {
        clusters.add(name);
        return this;
    }

    /** All of such a {@link #cluster}, as its administrator sees it. */
    public Workspace on(String cluster) {
        return new Workspace(
                Backend.of(run().otherCluster(cluster).plane()), cluster, PATIENCE, any -> describeHosts(""));
    }

    /** Like {@link #on(String)}, but its lists have only the tenant's objects and namespaces. */
    public Workspace on(String cluster, Workspace tenant) {
        Backend view = Backend.of(run().otherCluster(cluster).plane()).seenBy(tenant.cluster());
        return new Workspace(view, cluster, PATIENCE, any -> describeHosts(tenant.path()));
    }

    /** Of the administrator of such a {@link #cluster}. */
    public Path kubeconfigOf(String cluster) {
        return run().otherCluster(cluster).kubeconfig();
    }

    /** A proxy in front of such a {@link #cluster}. Copy its kubeconfig into the host's {@code etc/clusters}. */
    public FaultProxy proxyTo(String cluster) {
        return proxyTo(kubeconfigOf(cluster));
    }

    /**
     * Lets the hosts serve webhooks, behind one {@link #webhookUrl}. That happens by itself if one of the class's jars has
     * any, so it is only for jars that a test {@linkplain #install installs} or deploys later.
     */
    public Hotloop webhooks() {
        webhooks = true;
        return this;
    }

    /** Where the API server reaches the hosts' {@link #webhooks}. The provider workspace remembers it. */
    public String webhookUrl() {
        return run().webhooks().url();
    }

    /**
     * Waits until a host answers the admission webhooks of these jars, and the API server calls them. For the class's own
     * jars, that is done when a host starts.
     */
    public void registerWebhooks(Path... jars) {
        List<String> report = new ArrayList<>();
        if (!new Installer(run().plane(), run().provider(), report::add)
                .withWebhooks(new WebhookOptions(null, null, PATIENCE))
                .registerWebhooks(Manifests.in(List.of(jars)))) {
            throw new AssertionError(String.join("\n", report) + "\n" + describeHosts(""));
        }
    }

    /** Runs the host as the administrator, which the direct write route needs. */
    public Hotloop asAdmin() {
        asAdmin = true;
        return this;
    }

    /** The host that was started for the class, or else the first that is still there. */
    public Host host() {
        return hosts.stream()
                .findFirst()
                .orElseThrow(
                        () -> new IllegalStateException("No host runs. Use Hotloop.with(...), or call startHost()."));
    }

    /** Starts a further host with the same bundles and settings, in a home of its own. It stands by for the first. */
    public Host startHost() {
        return startHost(run().scratch("home"));
    }

    public Host startHost(Path home) {
        return startHost(home, Map.of());
    }

    /** Starts a host that reaches the server only through the proxy. */
    public Host startHost(FaultProxy proxy) {
        return startHost(proxy, Map.of());
    }

    /** @param runtimeSettings hold for this host alone, unless {@link #setting} names the same key */
    public Host startHost(FaultProxy proxy, Map<String, ?> runtimeSettings) {
        Map<String, String> own = new HashMap<>();
        own.put("hotloop.kubeconfig", proxy.kubeconfig().toString());
        runtimeSettings.forEach((key, value) -> own.put("hotloop.runtime." + key, String.valueOf(value)));
        return startHost(run().scratch("home"), own);
    }

    /** A proxy in front of the server, for the identity that the hosts run as. */
    public FaultProxy proxy() {
        return proxyTo(asAdmin ? adminKubeconfig() : hostKubeconfig());
    }

    private FaultProxy proxyTo(Path kubeconfig) {
        FaultProxy proxy = new FaultProxy(kubeconfig, run().scratch("kubeconfig"));
        scope().onClose(proxy::close);
        return proxy;
    }

    /** Whether the server is this run's own sandbox, and not one that it was given. */
    public boolean ownsServer() {
        return run().ownsServer();
    }

    /** Stops the sandbox and starts it again, with the same objects, address and credentials. */
    public void restartServer() {
        run().restartServer();
    }

    private Host startHost(Path home, Map<String, String> own) {
        clusters.forEach(name -> run().otherCluster(name).addTo(home));
        Host host = new Host(home, setup().jars(), at -> boot(at, own), PATIENCE, step -> scope().onClose(step));
        hosts.add(host);
        scope().onClose(() -> {
            hosts.remove(host);
            host.close();
            if (hosts.isEmpty()) {
                run().forgetHosts();
            }
        });
        if (webhooks) {
            serveWebhooks(host);
        }
        return host;
    }

    private void serveWebhooks(Host host) {
        List<Host> balanced = run().webhooks().hosts;
        balanced.add(host);
        scope().onClose(() -> balanced.remove(host));
        Path[] jars = setup().jars().stream().filter(Hotloop::hasWebhooks).toArray(Path[]::new);
        if (jars.length > 0) {
            Eventually.holds(
                    "the port for webhooks",
                    PATIENCE,
                    () -> Eventually.check(host.webhookPort() != 0, "it is not open"),
                    () -> host.describe(""));
            registerWebhooks(jars);
        }
    }

    private static boolean hasWebhooks(Path jar) {
        return Manifests.in(List.of(jar)).hasWebhooks();
    }

    public Workspace workspace() {
        return workspaces(1).get(0);
    }

    /** Makes and binds that many at once. */
    public List<Workspace> workspaces(int count) {
        List<String> paths =
                Stream.generate(() -> "root:" + unique("test")).limit(count).toList();
        run().forEach(paths, this::workspaceAt);
        return paths.stream().map(this::at).toList();
    }

    /** Makes and binds a workspace at that path, and makes its parents. Use {@link #unique} for the name under root. */
    public Workspace workspaceAt(String path) {
        Workspace workspace = create(path);
        bind(workspace);
        return workspace;
    }

    public Workspace unboundWorkspace() {
        return create("root:" + unique("test"));
    }

    public void bind(Workspace workspace) {
        run().installer().bind(workspace.path(), setup().exports());
    }

    /** Any workspace that exists. It is not deleted afterwards. */
    public Workspace at(String path) {
        return new Workspace(Backend.of(run().plane()), path, PATIENCE, this::describeHosts);
    }

    private String describeHosts(String workspace) {
        return hosts.stream().map(host -> host.describe(workspace)).collect(Collectors.joining());
    }

    /** The workspace that holds the exports. */
    public Workspace provider() {
        return at(run().provider());
    }

    /** The prefix and a suffix that no other test, or run, uses. */
    public String unique(String prefix) {
        return run().unique(prefix);
    }

    /** Installs the exports of further jars. Workspaces that are bound from now on get them too. */
    public void install(Path... jars) {
        Manifests manifests = Manifests.in(List.of(jars));
        run().install(manifests);
        setup().exports().addAll(manifests.exports());
    }

    public Path adminKubeconfig() {
        return run().adminKubeconfig();
    }

    /** Of the identity that {@code hotloop install} makes. */
    public Path hostKubeconfig() {
        return run().hostKubeconfig();
    }

    /** Of the bare Kubernetes API server, if this run's own sandbox has one. */
    public Optional<Path> plainKubeconfig() {
        return run().plainKubeconfig();
    }

    @Override
    public void beforeAll(ExtensionContext context) {
        TestRun run = TestRun.of(context);
        boolean outermost = scopes.isEmpty();
        scopes.push(new Scope(run));
        if (outermost) {
            setup = prepare(run);
            if (startsHost) {
                startHost();
            } else {
                // The test may start hosts by other means.
                scope().onClose(run::forgetHosts);
            }
        }
    }

    @Override
    public void beforeEach(ExtensionContext context) {
        scopes.push(new Scope(run()));
        if (hosts.isEmpty()) {
            // The test may start hosts by other means.
            scope().onClose(run()::forgetDecisions);
        }
    }

    @Override
    public void afterEach(ExtensionContext context) {
        closeScope();
    }

    @Override
    public void afterAll(ExtensionContext context) {
        closeScope();
    }

    @Override
    public boolean supportsParameter(ParameterContext parameter, ExtensionContext context) {
        Class<?> type = parameter.getParameter().getType();
        return type == Workspace.class || type == Host.class;
    }

    /** The first workspace of a method makes all of them, so that the server sets them up side by side. */
    @Override
    public Object resolveParameter(ParameterContext parameter, ExtensionContext context) {
        if (parameter.getParameter().getType() == Host.class) {
            return host();
        }
        if (parameters.isEmpty()) {
            parameters.addAll(workspaces(
                    (int) Arrays.stream(parameter.getDeclaringExecutable().getParameterTypes())
                            .skip(parameter.getIndex())
                            .filter(Workspace.class::equals)
                            .count()));
        }
        return parameters.remove();
    }

    private Setup prepare(TestRun run) {
        List<Path> jars = new ArrayList<>(bundles.stream().map(Hotloop::jar).toList());
        boolean usesContracts = !project || !bundles.isEmpty();
        if (project) {
            Path jar = Jars.ofClasses(Path.of("target", "classes"), run.scratch("project"));
            usesContracts |= Jars.header(jar, Constants.IMPORT_PACKAGE).contains("dev.hotloop.contracts.kinds");
            jars.add(jar);
        }
        // Each on its own, so that the run installs the large one only once.
        List<Manifests> all = Stream.concat(usesContracts ? Stream.of(jar("contracts")) : Stream.empty(), jars.stream())
                .map(jar -> Manifests.in(List.of(jar)))
                .filter(manifests -> !manifests.isEmpty())
                .toList();
        if (all.isEmpty()) {
            throw new IllegalStateException("The project has no kind. Mark its record with @ApiKind.");
        }
        webhooks |= jars.stream().anyMatch(Hotloop::hasWebhooks);
        if (webhooks) {
            run.webhooks();
            scope().onClose(run::forgetWebhooks);
        }
        all.forEach(run::install);
        List<String> bound = exports.isEmpty()
                ? all.stream()
                        .flatMap(manifests -> manifests.exports().stream())
                        .toList()
                : exports;
        return new Setup(run, List.copyOf(jars), new CopyOnWriteArrayList<>(bound));
    }

    private FelixHost boot(Path home, Map<String, String> own) {
        var builder = FelixHost.in(home)
                .features(features)
                .bundles(setup().jars())
                .property("hotloop.kubeconfig", (asAdmin ? adminKubeconfig() : hostKubeconfig()).toString())
                .property("hotloop.provider", run().provider())
                .property(Constants.FRAMEWORK_BUNDLE_PARENT, Constants.FRAMEWORK_BUNDLE_PARENT_FRAMEWORK)
                .property(Constants.FRAMEWORK_BOOTDELEGATION, sharedPackages());
        if (webhooks) {
            builder.features(List.of("webhooks"))
                    .configuration("hotloop.webhooks", Map.of("address", WebhookBalancer.ADDRESS, "port", 0));
        }
        properties.forEach(builder::property);
        own.forEach(builder::property);
        settings.forEach(builder::configuration);
        return builder.start();
    }

    /** Bundles are wired as in production, but take these packages from the test's class path. */
    private static String sharedPackages() {
        return Stream.concat(
                        Stream.of("runtime", "contracts")
                                .flatMap(bundle -> Jars.header(jar(bundle), Constants.EXPORT_PACKAGE).stream()),
                        Stream.of("io.fabric8.*", "tools.jackson.*", "com.fasterxml.jackson.annotation"))
                .collect(Collectors.joining(","));
    }

    private Workspace create(String path) {
        Scope scope = scope();
        for (int end = path.length(); end > path.indexOf(':'); end = path.lastIndexOf(':', end - 1)) {
            String step = path.substring(0, end);
            if (run().plane()
                    .request(step, "GET", "/api/v1/namespaces/default", null)
                    .ok()) {
                break;
            }
            scope.own(step);
        }
        run().plane().createWorkspace(path);
        return at(path);
    }

    /** JUnit calls the closing callback even if the opening one failed. */
    private void closeScope() {
        parameters.clear();
        Scope scope = scopes.poll();
        if (scope != null) {
            scope.close();
        }
    }

    private Scope scope() {
        return scopes.getFirst();
    }

    private TestRun run() {
        return setup().run();
    }

    private Setup setup() {
        Setup current = setup;
        if (current == null) {
            throw new IllegalStateException(
                    "Hotloop has not started. Keep it in a static field marked @RegisterExtension, and call it from a test or @BeforeAll.");
        }
        return current;
    }

    /** @param exports what fresh workspaces bind */
    private record Setup(TestRun run, List<Path> jars, List<String> exports) {}
}
