package dev.hotloop.runtime.internal.slot;

import dev.hotloop.runtime.Client;
import dev.hotloop.runtime.Controller;
import dev.hotloop.runtime.Registration;
import dev.hotloop.runtime.internal.client.Session;
import dev.hotloop.runtime.internal.queue.Wake;
import dev.hotloop.runtime.internal.support.Failures;
import dev.hotloop.runtime.internal.support.Threads;
import dev.hotloop.runtime.internal.topology.Source;
import dev.hotloop.runtime.spi.ControllerSpec;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.locks.Condition;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.slf4j.MDC;

/**
 * One version's code for one controller, with the threads that run it. Everything that refers to the bundle hangs on
 * this object and ends with it: threads are not shared between versions, so neither are their thread locals.
 */
final class Version<T> {
    private static final Logger LOG = LoggerFactory.getLogger(Version.class);
    private static final Wake QUEUED = Wake.fresh("queued by the controller");

    final Slot slot;
    final Origin origin;
    final Controller<T> controller;
    final ControllerSpec<T> plan;
    final Source source;
    /** Its own kind first. */
    final Set<Source> sources;

    final Route.To route = new Route.To(this);
    final Condition hasWork;
    final Tasks tasks = new Tasks(this);
    volatile boolean closed;

    private final @Nullable ClassLoader loader;
    private final List<Registration> connections = new ArrayList<>();

    Version(Slot slot, Origin origin, @Nullable ClassLoader loader, Controller<T> controller, ControllerSpec<T> plan) {
        this.slot = slot;
        this.origin = origin;
        this.loader = loader;
        this.controller = controller;
        this.plan = plan;
        this.source = Source.of(plan.kind());
        Set<Source> all = new LinkedHashSet<>(List.of(source));
        plan.watches().forEach(watch -> all.add(Source.of(watch.kind())));
        this.sources = Collections.unmodifiableSet(all);
        this.hasWork = slot.work.newCondition();
    }

    /** Connects its queues and watches and starts its workers, which wait until they are given work. */
    void open() {
        for (ControllerSpec.RequestSource queue : plan.queues()) {
            connections.add(queue.drainTo(request -> slot.request(source, request, QUEUED)));
        }
        if (!plan.watches().isEmpty() || EventFilter.inspects(plan)) {
            connections.add(Mappers.start(this));
        }
        for (int i = 0; i < plan.workers(); i++) {
            addWorker();
        }
    }

    void close() {
        closed = true;
        connections.forEach(Registration::close);
        slot.work.dismiss(this);
    }

    void addWorker() {
        thread("worker", new Worker<>(this));
    }

    Thread thread(String role, Runnable body) {
        return Threads.start(plan.name() + "-" + role, loader, () -> {
            MDC.put("controller", plan.name());
            MDC.put("version", origin.version());
            body.run();
        });
    }

    boolean covers(String path) {
        try {
            return plan.scope().test(path);
        } catch (RuntimeException | LinkageError | StackOverflowError e) {
            LOG.warn(
                    "Controller {} leaves out {}, because its inWorkspaces test failed: {}",
                    plan.name(),
                    path,
                    Failures.describe(e));
            return false;
        }
    }

    Client client(Activity activity, String cluster) {
        return slot.machinery
                .clients()
                .open(
                        new Session(plan.fieldManager(), source.export(), sources, false, activity),
                        cluster,
                        activity.path);
    }
}
