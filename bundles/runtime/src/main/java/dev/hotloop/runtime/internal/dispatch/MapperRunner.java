package dev.hotloop.runtime.internal.dispatch;

import dev.hotloop.runtime.Dispatcher;
import dev.hotloop.runtime.Registration;
import dev.hotloop.runtime.Result;
import dev.hotloop.runtime.internal.cache.Change;
import dev.hotloop.runtime.internal.cluster.ClusterView;
import dev.hotloop.runtime.internal.topology.Source;
import dev.hotloop.runtime.internal.topology.Topology;
import dev.hotloop.runtime.spi.ControllerSpec.Watch;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Runs the code with which one version looks at events: its mappers, and {@link EventFilter#cause}. Each workspace's
 * events are taken in order, apart from the watches and from other workspaces. Thread-safe.
 */
public final class MapperRunner implements Topology.Listener {
    /** After this long with one workspace's events, its thread is offered to the others. */
    private static final long TURN_NANOS = Duration.ofMillis(10).toNanos();

    /** The item that a thread works on. */
    private static final class Call {
        final String path;
        final long started = System.nanoTime();
        /** Whether there have been events since the workspace's objects were last queued on account of this call. */
        boolean owesWakeUp = true;

        Call(String path) {
            this.path = path;
        }
    }

    private final ControllerVersion<?> version;
    private final ClusterView cluster;
    private final Mapping mapping;
    private final Duration deadline;
    private final Dispatcher<String> threads;
    private final List<Registration> inputs = new ArrayList<>();

    // By logical cluster, and guarded by this. A backlog stays until a thread finds it empty.
    private final Map<String, MapperBacklog> backlogs = new HashMap<>();
    private final Map<String, Call> calls = new HashMap<>();

    public MapperRunner(ControllerVersion<?> version, Scheduler scheduler, DispatchContext context) {
        this.version = version;
        this.cluster = context.cluster();
        this.mapping = new Mapping(version, scheduler, cluster);
        this.deadline = context.callbackDeadline();
        this.threads = version.dispatcher("mappers", deadline, this::work);
    }

    public void start() {
        inputs.add(cluster.listen(this));
        // Closing this frees the version's indexes on its own kind.
        inputs.add(cluster.watch(version.source(), null));
        for (Watch<?> watch : version.spec().watches()) {
            inputs.add(cluster.watch(Source.of(version.spec(), watch.kind()), change -> add(watch, change)));
        }
        if (EventFilter.inspects(version.spec())) {
            inputs.add(cluster.watch(version.source(), change -> {
                if (change.type() == Change.Type.CHANGED && !EventFilter.alwaysWakes(change)) {
                    add(null, change);
                }
            }));
        }
    }

    public void close() {
        inputs.forEach(Registration::close);
        synchronized (this) {
            backlogs.clear();
        }
        threads.cancel(Duration.ZERO);
    }

    /** Queues every object of the workspaces whose events wait behind a call that is past its deadline. */
    public void enforceDeadline() {
        List<String> stuck = new ArrayList<>();
        synchronized (this) {
            calls.forEach((clusterId, call) -> {
                if (call.owesWakeUp && isOverdue(call)) {
                    call.owesWakeUp = false;
                    stuck.add(clusterId);
                }
            });
        }
        stuck.forEach(clusterId -> mapping.wakeAll(clusterId, true, "a mapper has not returned"));
    }

    /** Whether every event has been mapped, but for those of workspaces that have no path. */
    public synchronized boolean isIdle() {
        return backlogs.values().stream().allMatch(backlog -> backlog.path == null);
    }

    /** Empty if there is none. */
    public synchronized String problem() {
        return calls.values().stream()
                .filter(this::isOverdue)
                .map(call -> call.path)
                .sorted()
                .findFirst()
                .map(path -> "A mapper or the `only` test has not returned for over " + deadline.toSeconds() + " s in "
                        + path
                        + ", so each event there queues all of its objects. Deploy a version that does not block.")
                .orElse("");
    }

    @Override
    public synchronized void workspaceChanged(String clusterId, String export) {
        MapperBacklog backlog = backlogs.get(clusterId);
        if (backlog != null) {
            findPath(clusterId, backlog);
        }
    }

    @Override
    public void watchesChanged() {}

    private synchronized void add(@Nullable Watch<?> watch, Change change) {
        String clusterId = change.object().key().cluster();
        MapperBacklog backlog = backlogs.computeIfAbsent(clusterId, same -> new MapperBacklog());
        findPath(clusterId, backlog);
        backlog.add(watch, change);
        if (backlog.path == null && backlog.isEmpty()) {
            backlogs.remove(clusterId);
        }
        Call call = calls.get(clusterId);
        if (call != null) {
            call.owesWakeUp = true;
        }
    }

    /** A backlog gets its thread as soon as the workspace has a path. */
    private void findPath(String clusterId, MapperBacklog backlog) {
        String path = cluster.pathOf(clusterId);
        if (path != null) {
            if (backlog.path == null) {
                threads.add(clusterId, clusterId);
            }
            backlog.path = path;
        }
    }

    private Result work(String clusterId) {
        long start = System.nanoTime();
        do {
            MapperBacklog.Item item;
            String path;
            synchronized (this) {
                MapperBacklog backlog = backlogs.get(clusterId);
                if (backlog == null || backlog.path == null) {
                    return Result.done();
                }
                path = backlog.path;
                item = backlog.poll();
                if (item == null) {
                    backlogs.remove(clusterId);
                    return Result.done();
                }
                calls.put(clusterId, new Call(path));
            }
            try {
                mapping.map(item, clusterId, path);
            } finally {
                synchronized (this) {
                    calls.remove(clusterId);
                }
            }
        } while (System.nanoTime() - start < TURN_NANOS);
        threads.add(clusterId, clusterId);
        return Result.done();
    }

    private boolean isOverdue(Call call) {
        return System.nanoTime() - call.started > deadline.toNanos();
    }
}
