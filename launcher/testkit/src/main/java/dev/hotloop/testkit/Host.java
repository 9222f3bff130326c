package dev.hotloop.testkit;

import dev.hotloop.framework.FelixHost;
import dev.hotloop.runtime.Controller;
import dev.hotloop.runtime.Manager;
import dev.hotloop.runtime.Registration;
import dev.hotloop.runtime.Workspaces;
import dev.hotloop.runtime.admin.Admin;
import dev.hotloop.runtime.admin.ControllerInfo;
import dev.hotloop.runtime.admin.Observer;
import dev.hotloop.runtime.admin.Run;
import dev.hotloop.runtime.admin.State;
import dev.hotloop.runtime.admin.VersionInfo;
import dev.hotloop.runtime.spi.ControllerSpec;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.osgi.framework.Bundle;
import org.osgi.framework.BundleContext;
import org.osgi.framework.BundleException;
import org.osgi.framework.Constants;
import org.osgi.framework.FrameworkUtil;
import org.osgi.framework.ServiceRegistration;

/**
 * A real host inside the test's JVM. It shares with the test the classes that {@code runtime} and {@code contracts}
 * export, so their services can be called and implemented directly. Where a method takes a bundle, that is its short name.
 */
public final class Host implements AutoCloseable {
    private final Path home;
    private final List<Path> jars;
    private final Function<Path, FelixHost> boot;
    private final Duration patience;
    private final Consumer<Runnable> afterTest;
    private final Journal journal = new Journal();
    private final AtomicInteger deploys = new AtomicInteger();
    private volatile FelixHost felix;
    private volatile boolean closed;

    Host(Path home, List<Path> jars, Function<Path, FelixHost> boot, Duration patience, Consumer<Runnable> afterTest) {
        this.home = home;
        this.jars = jars;
        this.boot = boot;
        this.patience = patience;
        this.afterTest = afterTest;
        felix = observed(boot.apply(home), journal);
    }

    public Path home() {
        return home;
    }

    /** The context of the system bundle. */
    public BundleContext context() {
        return felix.context();
    }

    public Manager manager() {
        return service(Manager.class);
    }

    public Admin admin() {
        return service(Admin.class);
    }

    /** Waits for a service of that type. */
    public <S> S service(Class<S> type) {
        return await(
                "a service of " + type.getName(),
                () -> felix.service(type).orElseThrow(() -> new AssertionError("no bundle has registered one")));
    }

    /** Publishes a service until the registration is closed, or the test ends. */
    public <S> Registration register(Class<S> type, S service) {
        return register(type, service, Map.of());
    }

    public <S> Registration register(Class<S> type, S service, Map<String, ?> properties) {
        return publish("test" + deploys.incrementAndGet(), type, service, properties);
    }

    /** Runs a controller that the test has written, in a bundle of its own, until it is closed or the test ends. */
    public Registration run(Controller<?> controller) {
        return publish(
                ControllerSpec.of(controller.define()).name().replace('.', '-'),
                Controller.class,
                controller,
                Map.of());
    }

    /** Replaces a bundle with a new copy of its jar: both run side by side until the new one has taken over. */
    public void redeploy(String bundle) {
        redeploy(
                bundle,
                jars.stream()
                        .filter(jar -> isNamed(
                                Jars.header(jar, Constants.BUNDLE_SYMBOLICNAME).get(0), bundle))
                        .findFirst()
                        .orElseGet(() -> Hotloop.jar(bundle)));
    }

    /** Like {@link #redeploy(String)}, with another build of the bundle. */
    public void redeploy(String bundle, Path jar) {
        Bundle old = bundle(bundle);
        long controllers = versionsOf(old).count();
        Bundle fresh = install(jar.toUri() + "?" + deploys.incrementAndGet());
        await(
                "the new " + bundle,
                () -> Eventually.check(
                        versionsOf(fresh)
                                        .filter(version -> version.state() == State.RUNNING)
                                        .count()
                                >= controllers,
                        "its controllers are not running"));
        if (admin().readiness().stream().anyMatch(version -> version.bundleId() == old.getBundleId())) {
            admin().serve(fresh.getBundleId(), Workspaces.ALL);
        }
        lifecycle(old::uninstall);
    }

    /** Switches off a controller, or all of a bundle's, and returns when its work has drained. */
    public void disable(String name) {
        admin().disable(name, Workspaces.ALL);
    }

    public void enable(String name) {
        admin().enable(name, Workspaces.ALL);
    }

    public void stop(String bundle) {
        lifecycle(bundle(bundle)::stop);
    }

    public void start(String bundle) {
        lifecycle(bundle(bundle)::start);
    }

    /** Changes these settings and keeps the others. Components hear of it a moment later, on another thread. */
    public void configure(String pid, Map<String, ?> settings) {
        felix.configure(pid, Map.copyOf(settings));
    }

    /** Stops the host and starts another in the same home. What the test registered or configured since is gone. */
    public void restart() {
        felix.close();
        felix = observed(boot.apply(home), journal);
    }

    /** Waits for the controller to be registered, and describes it. */
    public ControllerInfo controller(String name) {
        return await(
                "the controller " + name,
                () -> controllers().stream()
                        .filter(controller -> controller.name().equals(name))
                        .findFirst()
                        .orElseThrow(() -> new AssertionError("there is none of that name")));
    }

    /** Waits until the server answers and no controller waits or has failed. */
    public void awaitReady() {
        await("the host", () -> Eventually.check(admin().host().ready(), "it is not ready"));
    }

    /**
     * Waits until no enabled controller has work queued or running. A change that the host has not heard of yet does
     * not count, so wait for its effect first.
     */
    public void awaitIdle() {
        await(
                "the host to be idle",
                () -> Eventually.check(
                        controllers().stream()
                                .allMatch(each ->
                                        each.active() == 0 && (each.queued() == 0 || each.state() == State.DISABLED)),
                        "it still has work"));
    }

    /** How many requests other than reads the host has sent, apart from those for its Lease and decisions. */
    public long writes() {
        return journal.writes();
    }

    /** Every finished reconcile, oldest first. */
    public List<Run> runs() {
        return journal.runs();
    }

    /** Empties {@link #runs}, which would otherwise fill the heap of a long test. */
    public void forgetRuns() {
        journal.forgetRuns();
    }

    @Override
    public void close() {
        if (!closed) {
            closed = true;
            felix.close();
        }
    }

    /** 0 while it does not listen for webhooks. */
    int webhookPort() {
        return felix.webhookPort().orElse(0);
    }

    /** What helps to explain a failed wait in that workspace, or with an empty path in any. */
    String describe(String workspace) {
        if (closed) {
            return "";
        }
        Stream<String> problems = felix.service(Admin.class)
                .map(admin -> admin.host().problems().stream())
                .orElse(Stream.of("the runtime is not running"));
        Stream<String> states = controllers().stream()
                .map(each -> String.format(
                        "%s is %s (%d reconciles, %d errors, %d queued) %s",
                        each.name(), each.state(), each.reconciles(), each.errors(), each.queued(), each.detail()));
        return Stream.of(problems, states, journal.complaints(workspace))
                .flatMap(lines -> lines)
                .map(line -> "# " + line.strip() + "\n")
                .collect(Collectors.joining());
    }

    private static FelixHost observed(FelixHost started, Journal journal) {
        started.context().registerService(Observer.class, journal, null);
        return started;
    }

    private List<ControllerInfo> controllers() {
        return felix.service(Admin.class).map(Admin::controllers).orElse(List.of());
    }

    private Stream<VersionInfo> versionsOf(Bundle bundle) {
        return controllers().stream()
                .flatMap(controller -> controller.versions().stream())
                .filter(version -> version.bundleId() == bundle.getBundleId());
    }

    private <S> Registration publish(String name, Class<S> type, S service, Map<String, ?> properties) {
        Bundle bundle =
                install(Jars.empty("dev.hotloop.testkit." + name, home).toUri().toString());
        FelixHost owner = felix;
        ServiceRegistration<S> registration = bundle.getBundleContext()
                .registerService(type, service, FrameworkUtil.asDictionary(Map.<String, Object>copyOf(properties)));
        Runnable close = () -> {
            if (!closed && owner.equals(felix) && bundle.getState() == Bundle.ACTIVE) {
                registration.unregister();
                lifecycle(bundle::uninstall);
            }
        };
        afterTest.accept(close);
        return close::run;
    }

    private Bundle install(String location) {
        try {
            Bundle bundle = context().installBundle(location);
            bundle.start();
            return bundle;
        } catch (BundleException e) {
            throw new IllegalStateException(location + " does not start: " + e.getMessage(), e);
        }
    }

    private Bundle bundle(String name) {
        return Arrays.stream(context().getBundles())
                .filter(bundle -> isNamed(bundle.getSymbolicName(), name))
                .findFirst()
                .orElseThrow(() -> new IllegalArgumentException(
                        "The host has no bundle '" + name + "'. Name it in Hotloop.with(...)."));
    }

    private static boolean isNamed(String symbolicName, String name) {
        return symbolicName.equals(name) || symbolicName.endsWith("." + name);
    }

    private <T> T await(String what, Supplier<T> attempt) {
        return Eventually.holds(what, patience, attempt, () -> describe(""));
    }

    private static void lifecycle(Step step) {
        try {
            step.run();
        } catch (BundleException e) {
            throw new IllegalStateException(e.getMessage(), e);
        }
    }

    private interface Step {
        void run() throws BundleException;
    }
}
