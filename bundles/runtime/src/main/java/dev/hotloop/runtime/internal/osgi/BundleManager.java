package dev.hotloop.runtime.internal.osgi;

import dev.hotloop.runtime.Client;
import dev.hotloop.runtime.Controller;
import dev.hotloop.runtime.Dispatcher;
import dev.hotloop.runtime.Kind;
import dev.hotloop.runtime.Manager;
import dev.hotloop.runtime.Registration;
import dev.hotloop.runtime.SharedState;
import dev.hotloop.runtime.admin.HostInfo;
import dev.hotloop.runtime.internal.client.Permit;
import dev.hotloop.runtime.internal.client.Recording;
import dev.hotloop.runtime.internal.client.Session;
import dev.hotloop.runtime.internal.dispatch.ControllerVersion;
import dev.hotloop.runtime.internal.dispatch.Origin;
import dev.hotloop.runtime.internal.plan.PlannedCopy;
import dev.hotloop.runtime.internal.plan.PlannedRun;
import dev.hotloop.runtime.internal.queue.PooledDispatcher;
import dev.hotloop.runtime.spi.ControllerSpec;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.WeakHashMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentMap;
import org.jspecify.annotations.Nullable;
import org.osgi.framework.Bundle;
import org.osgi.framework.wiring.BundleWiring;

/** The {@link Manager} as one bundle sees it. */
final class BundleManager implements Manager {
    private final Engine engine;
    /** Null in an {@link EmbeddedRuntime}. */
    private final @Nullable Bundle bundle;

    private final Origin origin;
    private final @Nullable PlannedCopy planned;
    private final ConcurrentMap<String, String> memory;
    private final SharedState state;
    private final Set<Registration> registrations = ConcurrentHashMap.newKeySet();
    /** Weak, so that those which the bundle has closed and dropped are not kept. Guarded by itself. */
    private final Set<Dispatcher<?>> dispatchers = Collections.newSetFromMap(new WeakHashMap<>());

    private volatile boolean closed;

    /** @param planned null unless the bundle is a planned copy */
    BundleManager(Engine engine, @Nullable Bundle bundle, Origin origin, @Nullable PlannedCopy planned) {
        this.planned = planned;
        this.engine = engine;
        this.bundle = bundle;
        this.origin = origin;
        this.memory = planned != null ? planned.memory() : engine.registry.memory(origin);
        this.state = planned != null ? planned.state() : engine.registry.state(origin);
    }

    static <T> Registration registerWith(
            Engine engine,
            @Nullable Bundle bundle,
            Origin origin,
            @Nullable PlannedCopy planned,
            Controller<T> controller,
            ControllerSpec<T> spec) {
        List<Kind<?>> watched = new ArrayList<>(List.of(spec.kind()));
        spec.watches().forEach(watch -> watched.add(watch.kind()));
        origin.rights().admit(spec.kind(), watched);
        BundleWiring wiring = bundle == null ? null : bundle.adapt(BundleWiring.class);
        ClassLoader loader = wiring == null ? null : wiring.getClassLoader();
        if (loader != null) {
            engine.leaks.track(origin.id(), origin.shortName(), origin.version(), loader);
        }
        ControllerVersion<T> version = ControllerVersion.of(origin, loader, controller, spec);
        return planned != null
                ? planned.register(version)
                : engine.registry.register(version, () -> bundle != null && bundle.getState() == Bundle.STOPPING);
    }

    /** The bundle has let go of the service, so what it registered and forgot to close ends too. */
    void close() {
        List.copyOf(registrations).forEach(Registration::close);
        synchronized (dispatchers) {
            closed = true;
            dispatchers.forEach(Dispatcher::close);
        }
    }

    @Override
    public Registration register(Controller<?> controller) {
        Registration registration = define(controller);
        registrations.add(registration);
        return () -> {
            registration.close();
            registrations.remove(registration);
        };
    }

    private <T> Registration define(Controller<T> controller) {
        requireOpen();
        return registerWith(engine, bundle, origin, planned, controller, ControllerSpec.of(controller.define()));
    }

    private void requireOpen() {
        if (closed) {
            throw new IllegalStateException(
                    "The bundle " + origin.shortName() + " has released this Manager. Get it again.");
        }
    }

    @Override
    public Client client(String workspace) {
        Session session = new Session(origin.shortName(), "", Set.of(), origin.rights(), new BundlePermit());
        return engine.clients.open(session, "", workspace.trim());
    }

    @Override
    public boolean ranOnOtherHosts() {
        return engine.coordinator().othersHaveRun(origin.symbolicName());
    }

    @Override
    public SharedState state() {
        return state;
    }

    @Override
    public <K> Dispatcher<K> dispatcher(String name, Dispatcher.Options options, Dispatcher.Handler<K> handler) {
        synchronized (dispatchers) {
            requireOpen();
            if (planned != null) {
                return PlannedCopy.idleDispatcher();
            }
            Dispatcher<K> dispatcher = new PooledDispatcher<>(name, options, handler);
            dispatchers.add(dispatcher);
            return dispatcher;
        }
    }

    @Override
    public ConcurrentMap<String, String> memory() {
        return memory;
    }

    @Override
    public boolean serves(String controller, String workspace) {
        return planned != null
                ? planned.serves(controller, workspace)
                : engine.registry.serves(origin, controller, workspace);
    }

    @Override
    public boolean planning() {
        return planned != null;
    }

    @Override
    public HostInfo host() {
        return engine.host();
    }

    private final class BundlePermit implements Permit {
        @Override
        public String refusal() {
            return closed
                    ? "the bundle " + origin.shortName() + " has stopped."
                    : engine.coordinator().refusal();
        }

        /**
         * A planned reconcile may call another bundle, whose writes then belong to the plan too. What a planned copy writes
         * outside a reconcile is dropped.
         */
        @Override
        public @Nullable Recording recording() {
            Recording current = PlannedRun.ofThisThread();
            return current == null && planned != null ? new Recording() : current;
        }
    }
}
