package dev.hotloop.testkit;

import dev.hotloop.runtime.Controller;
import dev.hotloop.runtime.Converter;
import dev.hotloop.runtime.Kind;
import dev.hotloop.runtime.Manager;
import dev.hotloop.runtime.Registration;
import dev.hotloop.runtime.admin.Plan;
import dev.hotloop.runtime.admin.Run;
import dev.hotloop.runtime.internal.webhook.WebhookServices;
import dev.hotloop.runtime.spi.Conversion;
import java.time.Clock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.ParameterContext;
import org.junit.jupiter.api.extension.ParameterResolver;

/**
 * Runs controllers on the real runtime against an API server in memory, with no process, socket or OSGi framework.
 *
 * <pre>{@code
 * @RegisterExtension
 * final FakeHost host = FakeHost.with(new GreetingController());
 *
 * @Test
 * void greets(Workspace workspace) {
 *     Greeting made = workspace.create(new Greeting(Meta.named("ada"), new Greeting.Spec("Ada"), null));
 *     workspace.await(made, greeting -> assertThat(greeting.status().text()).isEqualTo("Hello, Ada"));
 * }
 * }</pre>
 *
 * <p>Each test starts with an empty server. Time stands still until {@link #advance}, so no retry, recheck or refresh
 * happens by itself. A {@link Workspace}'s {@code await} methods {@linkplain #runUntilIdle run until idle} and then check
 * once. Use it from one thread. {@code docs/testing.md} lists what the server does not do.
 */
public final class FakeHost implements AfterEachCallback, ParameterResolver, AutoCloseable {
    private final List<Controller<?>> controllers;
    private final List<Kind<?>> kinds = new ArrayList<>();
    private final List<Object> webhooks = new ArrayList<>();
    private final List<Conversion> conversions = new ArrayList<>();
    private @Nullable FakeRun current;
    private int workspaces;

    private FakeHost(List<Controller<?>> controllers) {
        this.controllers = controllers;
    }

    /**
     * The server has Kubernetes' own kinds, those that the controllers watch, and all exports of the jars that hold them.
     */
    public static FakeHost with(Controller<?>... controllers) {
        return new FakeHost(List.of(controllers));
    }

    /** Also serves these kinds, such as another jar's that a controller only writes. */
    public FakeHost kinds(Class<?>... types) {
        Stream.of(types).map(Kind::of).forEach(kinds::add);
        if (current != null) {
            current.serve(kinds);
        }
        return this;
    }

    /** Serves both versions of each converter. Those that the build has found in a jar need not be named. */
    public FakeHost converters(Converter<?, ?>... converters) {
        Stream.of(converters).map(Conversion::of).forEach(conversions::add);
        if (current != null) {
            current.convertWith(conversions);
        }
        return this;
    }

    /**
     * Asks these about each write: {@link dev.hotloop.runtime.Defaulter}s, {@link dev.hotloop.runtime.Validator}s and
     * {@link dev.hotloop.runtime.DeleteValidator}s. A controller that is one of those need not be named here.
     */
    public FakeHost webhooks(Object... services) {
        for (Object service : services) {
            if (WebhookServices.webhooksOf(service).isEmpty()) {
                throw new IllegalArgumentException(service + " is no Defaulter, Validator or DeleteValidator.");
            }
            webhooks.add(service);
            if (current != null) {
                current.admitWith(service);
            }
        }
        return this;
    }

    /** What the webhooks have warned of, oldest first. */
    public List<String> warnings() {
        return List.copyOf(current().warnings);
    }

    /** Runs a further controller, until the result is closed or the test ends. */
    public Registration run(Controller<?> controller) {
        return current().run(controller);
    }

    /**
     * Runs until idle, and then shows what this controller would change, as {@code ctl plan} does. Nothing is written.
     *
     * @throws AssertionError if one of its reconciles fails, or does not settle
     */
    public List<Plan.Change> plan(Controller<?> controller) throws InterruptedException {
        return current().plan(controller);
    }

    /** For a controller's constructor, in place of the service. */
    public Manager manager() {
        return current().runtime.manager();
    }

    /** The time of the server and the runtime. Give it to a controller that asks what time it is. */
    public Clock clock() {
        return current().clock;
    }

    /** A new workspace, which binds every export and accepts every claim. */
    public Workspace workspace() {
        return workspaceAt("root:test-" + ++workspaces);
    }

    /** Like {@link #workspace}, with that path. */
    public Workspace workspaceAt(String path) {
        return current().workspace(path);
    }

    /** All of a cluster that {@code ownsOn} names. It is another server in memory. */
    public Workspace on(String cluster) {
        return current().on(cluster, whole -> whole);
    }

    /** Like {@link #on(String)}, but its lists have only the tenant's objects and namespaces. */
    public Workspace on(String cluster, Workspace tenant) {
        return current().on(cluster, whole -> whole.seenBy(tenant.cluster()));
    }

    /**
     * Returns once the controllers have seen every change and have nothing left to do at this time. It does not wait for
     * a task, or for a thread that a controller has started.
     *
     * @throws AssertionError if a controller keeps waking itself, or blocks
     */
    public void runUntilIdle() {
        current().runUntilIdle();
    }

    /** Moves time on, and runs until idle at each retry, recheck and refresh on the way. */
    public void advance(Duration time) {
        current().advance(time);
    }

    /** Every finished reconcile, oldest first. */
    public List<Run> runs() {
        return current().journal.runs();
    }

    /** How many requests other than reads the controllers have sent. */
    public long writes() {
        return current().journal.writes();
    }

    /** Stops the controllers and forgets all objects. JUnit calls it after each test. */
    @Override
    public void close() {
        FakeRun run = current;
        current = null;
        workspaces = 0;
        if (run != null) {
            run.close();
        }
    }

    @Override
    public void afterEach(ExtensionContext context) {
        close();
    }

    @Override
    public boolean supportsParameter(ParameterContext parameter, ExtensionContext context) {
        return parameter.getParameter().getType() == Workspace.class;
    }

    @Override
    public Object resolveParameter(ParameterContext parameter, ExtensionContext context) {
        return workspace();
    }

    private FakeRun current() {
        FakeRun run = current;
        if (run == null) {
            run = new FakeRun();
            current = run;
            run.serve(kinds);
            run.convertWith(conversions);
            webhooks.forEach(run::admitWith);
            controllers.forEach(run::run);
        }
        return run;
    }
}
