package dev.hotloop.runtime.internal.osgi;

import dev.hotloop.runtime.Client;
import dev.hotloop.runtime.Controller;
import dev.hotloop.runtime.Definition;
import dev.hotloop.runtime.Manager;
import dev.hotloop.runtime.Registration;
import dev.hotloop.runtime.Request;
import dev.hotloop.runtime.SharedState;
import dev.hotloop.runtime.Workspaces;
import dev.hotloop.runtime.admin.ControllerInfo;
import dev.hotloop.runtime.admin.HostInfo;
import dev.hotloop.runtime.admin.KeyInfo;
import dev.hotloop.runtime.admin.WatchInfo;
import dev.hotloop.runtime.admin.WorkspaceInfo;
import dev.hotloop.runtime.internal.client.Session;
import dev.hotloop.runtime.internal.slot.KeyReports;
import dev.hotloop.runtime.internal.slot.Origin;
import dev.hotloop.runtime.internal.slot.Selection;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentMap;
import org.osgi.framework.Bundle;
import org.osgi.framework.BundleContext;
import org.osgi.framework.wiring.BundleWiring;

/** The {@link Manager} as one bundle sees it. */
final class BundleManager implements Manager {
    private final Engine engine;
    private final Origins origins;
    private final BundleContext runtime;
    private final Bundle bundle;
    private final Origin origin;
    private final ConcurrentMap<String, String> memory;
    private final SharedState state;
    private final Set<Registration> registrations = ConcurrentHashMap.newKeySet();
    private volatile boolean closed;

    BundleManager(Engine engine, Origins origins, BundleContext runtime, Bundle bundle) {
        this.engine = engine;
        this.origins = origins;
        this.runtime = runtime;
        this.bundle = bundle;
        this.origin = origins.of(bundle);
        this.memory = engine.registry.memory(origin);
        this.state = engine.registry.state(origin);
    }

    static <T> Registration plugIn(
            Engine engine, Bundle bundle, Origin origin, Controller<T> controller, Definition.Plan<T> plan) {
        BundleWiring wiring = bundle.adapt(BundleWiring.class);
        ClassLoader loader = wiring == null ? null : wiring.getClassLoader();
        return engine.registry.register(origin, loader, controller, plan, () -> bundle.getState() == Bundle.STOPPING);
    }

    /** The bundle has let go of the service, so what it registered and forgot to close ends too. */
    void close() {
        List.copyOf(registrations).forEach(Registration::close);
        closed = true;
    }

    @Override
    public Registration register(Controller<?> controller) {
        Registration registration = plugIn(controller);
        registrations.add(registration);
        return () -> {
            registration.close();
            registrations.remove(registration);
        };
    }

    private <T> Registration plugIn(Controller<T> controller) {
        if (closed) {
            throw new IllegalStateException(
                    "The bundle " + origin.shortName() + " has released this Manager. Get it again.");
        }
        return plugIn(engine, bundle, origin, controller, controller.define().plan());
    }

    @Override
    public Client client(String workspace) {
        Session session = new Session(
                origin.shortName(),
                "",
                Set.of(),
                false,
                () -> closed
                        ? "the bundle " + origin.shortName() + " has stopped."
                        : engine.regime().refusal());
        return engine.machinery.clients().open(session, "", workspace.trim());
    }

    @Override
    public SharedState state() {
        return state;
    }

    @Override
    public ConcurrentMap<String, String> memory() {
        return memory;
    }

    @Override
    public boolean serves(String controller, String workspace) {
        return engine.registry.serves(origin, controller, workspace);
    }

    @Override
    public HostInfo host() {
        return engine.host();
    }

    @Override
    public List<ControllerInfo> controllers() {
        return engine.reports.controllers();
    }

    @Override
    public List<WorkspaceInfo> workspaces() {
        return engine.reports.workspaces();
    }

    @Override
    public List<WatchInfo> watches() {
        return engine.machinery.topology().health().watches();
    }

    @Override
    public List<KeyInfo> queue(String name) {
        return KeyReports.queue(select(name));
    }

    @Override
    public List<KeyInfo> why(String name, Request object) {
        return KeyReports.why(select(name), object);
    }

    @Override
    public int reconcile(String name, Workspaces where, String object) {
        return select(name).reconcile(where, object);
    }

    @Override
    public void disable(String name, Workspaces where) {
        Selection selection = select(name);
        engine.regime().change(before -> selection.disable(before, where));
    }

    @Override
    public void enable(String name, Workspaces where) {
        Selection selection = select(name);
        engine.regime().change(before -> selection.enable(before, where));
    }

    @Override
    public void serve(long bundleId, Workspaces where) {
        Bundle chosen = runtime.getBundle(bundleId);
        if (chosen == null) {
            throw new IllegalArgumentException("No bundle has the id " + bundleId + ". `lb` lists them.");
        }
        engine.registry.serve(origins.of(chosen), where);
    }

    @Override
    public void requireOnAllHosts(String symbolicName, boolean required) {
        engine.regime().require(symbolicName, required);
    }

    private Selection select(String name) {
        return Selection.of(engine.registry, name);
    }
}
