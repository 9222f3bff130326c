package dev.hotloop.runtime.internal.topology;

import dev.hotloop.runtime.ApiException;
import dev.hotloop.runtime.Gone;
import dev.hotloop.runtime.Registration;
import dev.hotloop.runtime.internal.cache.ApiResource;
import dev.hotloop.runtime.internal.cache.Budget;
import dev.hotloop.runtime.internal.cache.Change;
import dev.hotloop.runtime.internal.cache.Reads;
import dev.hotloop.runtime.internal.cache.Store;
import dev.hotloop.runtime.internal.cache.Stored;
import dev.hotloop.runtime.internal.cache.Usage;
import dev.hotloop.runtime.internal.support.RuntimeConfig;
import dev.hotloop.runtime.internal.support.Signal;
import dev.hotloop.runtime.internal.support.Threads;
import dev.hotloop.runtime.internal.transport.Server;
import dev.hotloop.runtime.spi.Stage;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The exports in use, their endpoints, workspaces and caches. Thread-safe.
 *
 * <p>Locks are taken in this order: the topology's, an endpoint's, a store's, a listener's own. The methods that only answer a
 * question take none, so a listener may ask them under its lock.
 */
public final class Topology implements AutoCloseable {
    /** Called on the watches' threads. */
    public interface Listener {
        /** The workspace has come to bind the export, no longer does, or {@link #pending} may have begun to hold. */
        void workspaceChanged(String cluster, String export);

        /** An endpoint came or went, a watch synced, failed or recovered, or {@link #pending} may have ended. */
        void watchesChanged();
    }

    private static final Logger LOG = LoggerFactory.getLogger(Topology.class);
    private static final int BACKGROUND_THREADS = 4;
    /** How long a call waits for a binding or slice to settle. Short, since it occupies a worker. */
    private static final Duration SETTLING = Duration.ofSeconds(2);

    private final Map<String, Export> exports = new ConcurrentHashMap<>();
    private final List<Listener> listeners = new CopyOnWriteArrayList<>();
    private final Signal learned = new Signal();
    private final Signal slicesChanged = new Signal();
    private final TopologyContext context;
    private final ServerProbe probe;
    private volatile @Nullable ServerInfo serverInfo;
    private volatile @Nullable Slices slices;
    private volatile @Nullable Thread thread;
    private boolean closed;

    public Topology(Server server, ServerProbe probe, Supplier<RuntimeConfig> settings) {
        this(server, probe, settings, Evictions.Policy.DEFAULT);
    }

    Topology(Server server, ServerProbe probe, Supplier<RuntimeConfig> settings, Evictions.Policy eviction) {
        this.probe = probe;
        ScheduledThreadPoolExecutor background =
                new ScheduledThreadPoolExecutor(BACKGROUND_THREADS, Threads.factory("catch-up"), (job, closing) -> {});
        background.setKeepAliveTime(1, TimeUnit.SECONDS);
        background.allowCoreThreadTimeOut(true);
        Listener all = new Listener() {
            @Override
            public void workspaceChanged(String cluster, String export) {
                tell(listener -> listener.workspaceChanged(cluster, export));
            }

            @Override
            public void watchesChanged() {
                tell(Listener::watchesChanged);
            }
        };
        Budget budget = new Budget(
                () -> settings.get().cacheBytes(),
                () -> settings.get().workspaceCacheBytes(),
                // A plain cluster has no other workspace that an eviction would help.
                () -> isPlain() ? Long.MAX_VALUE : eviction.identityBytes(),
                new Evictions(eviction.retry(), exports.values(), all, background)::evicted);
        this.context = new TopologyContext(
                server,
                settings,
                new Directory(),
                new Coverage(settings),
                budget,
                new Reads(() -> settings.get().request()),
                all,
                background,
                new AtomicLong(),
                slicesChanged::raise);
    }

    public void start() {
        thread = Threads.start("topology", this::run);
    }

    public Directory directory() {
        return context.directory();
    }

    public Health health() {
        Slices known = slices;
        ServerInfo found = serverInfo;
        String server = found == null ? probe.problem() : known == null ? "" : known.problem();
        return new Health(server, Map.copyOf(exports));
    }

    /** By logical cluster. */
    public Map<String, Usage> cacheUsage() {
        return context.budget().usage();
    }

    public Reads reads() {
        return context.reads();
    }

    /**
     * The object itself if it is whole, and else its present state on the server. Null if it has gone or been replaced,
     * which its watch will report. Call it with no lock held.
     *
     * @throws ApiException if the server does not give it
     */
    public @Nullable Stored load(Source source, Stored object) {
        if (object.isWhole()) {
            return object;
        }
        Workspace workspace = directory().inCluster(object.key().cluster());
        Endpoint endpoint = endpointOf(source, workspace);
        return workspace == null || endpoint == null
                ? null
                : new ObjectLoader(context.server(), reads(), endpoint, source.resource())
                        .load(object, workspace.path());
    }

    /** Grows whenever the schema of a served kind has changed. Takes no lock. */
    public long schemaChanges() {
        return context.schemaChanges().get();
    }

    /**
     * What became of an object that its watch reported as deleted. Null if it is only hidden by its claim or a selector. May ask the
     * server, so call it with no lock held.
     *
     * @throws ApiException.Unavailable if that cannot be told now
     */
    public Gone.@Nullable Reason whyGone(Source source, Stored last) {
        String cluster = last.key().cluster();
        Endpoint endpoint = endpointOf(source, directory().inCluster(cluster));
        if (endpoint == null) {
            // The server can no longer be asked about a claimed object.
            return directory().isClaimed(source) && !last.deleting() ? Gone.Reason.UNBOUND : Gone.Reason.DELETED;
        }
        // The report may come from the watch of another version, which has another selector.
        Store store = endpoint.store(source);
        if (store != null && store.watches(last)) {
            return null;
        }
        boolean deleted = new DeletionCheck(
                        context.server(),
                        reads(),
                        endpoint,
                        source.resource(),
                        source.view().selective(),
                        last)
                .wasDeleted();
        return deleted ? Gone.Reason.DELETED : null;
    }

    public Registration listen(Listener listener) {
        listeners.add(listener);
        return () -> listeners.remove(listener);
    }

    /** Applies changed settings, in the background: the slices, the workspaces that are served, and the budget. */
    public void reconsider() {
        slicesChanged.raise();
    }

    /**
     * Lists these kinds again, in the background, since their caches may lack another host's last writes. Until its list
     * has arrived, no write is skipped because the cached object already matches. Call it before {@link #setShare}
     * includes the workspaces.
     *
     * @param gained tells the paths that this host takes over
     */
    public void takeOver(Collection<Source> sources, Predicate<String> gained) {
        for (Source source : sources) {
            Export export = exports.get(source.export());
            if (export != null) {
                export.endpoints().forEach(endpoint -> endpoint.refresh(source, gained));
            }
        }
    }

    /** Has a sharded host cache these paths and no others, in the background. At first it caches none. */
    public void setShare(Predicate<String> paths) {
        if (context.coverage().setShare(paths)) {
            coverageChanged();
        }
    }

    /** Like {@link #hold}, and a sharded host caches the source outside its share too. */
    public synchronized Registration holdEverywhere(Source source) {
        context.coverage().addEverywhere(source);
        Registration held = hold(source, null);
        coverageChanged();
        AtomicBoolean open = new AtomicBoolean(true);
        return () -> {
            if (open.getAndSet(false)) {
                held.close();
                context.coverage().removeEverywhere(source);
                coverageChanged();
            }
        };
    }

    /**
     * Keeps the source watched until the result is closed. An export stays connected once it has been used.
     * Closing also frees the indexes by function, which may be those of a version that is leaving.
     *
     * @param listener see {@link Store#subscribe}
     */
    public synchronized Registration hold(Source source, @Nullable Consumer<Change> listener) {
        Export export = connect(source.export());
        Export.Hold hold = new Export.Hold(source, listener);
        export.add(hold);
        return () -> {
            synchronized (this) {
                export.remove(hold);
            }
        };
    }

    /** Null if the workspace does not bind the export, or nobody watches the kind. */
    public @Nullable Store store(Source source, String cluster) {
        Endpoint endpoint = endpointOf(source, directory().inCluster(cluster));
        return endpoint == null ? null : endpoint.store(source);
    }

    /** The first of the sources whose cached objects in this workspace may be incomplete. */
    public @Nullable Source pending(Collection<Source> sources, @Nullable Workspace workspace) {
        for (Source source : sources) {
            if (!isComplete(source, workspace)) {
                return source;
            }
        }
        return null;
    }

    /**
     * Returns once an object that is not found is really absent, or outside the claim's selector.
     *
     * @param cached whether objects will be read from the cache, and not through the endpoint
     * @throws ApiException.Forbidden if the workspace has not accepted the claim on the kind
     * @throws ApiException.Unavailable if that does not come to hold shortly
     */
    public void awaitVisible(Endpoint endpoint, Source source, Workspace workspace, boolean cached) {
        ApiResource resource = source.resource();
        long deadline = System.nanoTime() + SETTLING.toNanos();
        for (long seen = -1; ; seen = learned.count()) {
            Binding.Claim claim = endpoint.claim(resource, workspace.cluster());
            if (claim != null && claim.state() == Binding.State.REFUSED) {
                throw new ApiException.Forbidden(ProblemMessages.ofRefusedClaim(endpoint, resource, workspace.path()));
            }
            String delay = endpoint.delay(source, workspace.cluster(), cached);
            if (delay.isEmpty()) {
                return;
            }
            if (!awaitNews(seen, deadline)) {
                throw new ApiException.Unavailable(
                        "The " + resource + " of " + workspace.path() + " cannot be read now: " + delay + ".");
            }
        }
    }

    /**
     * The workspace, by cluster if that is given and else by path, or null if it does not bind the export. The first
     * use of an export waits for its bindings.
     *
     * @throws ApiException.Unavailable if that cannot be told now
     */
    public @Nullable Workspace locate(String export, String cluster, String path) {
        long deadline = System.nanoTime() + context.settings().get().request().toNanos();
        for (long seen = -1; ; seen = learned.count()) {
            // Asked before the directory is read, so that a list which ends in between is not taken for absence.
            boolean complete = surelyUnbound(export, directory().find(cluster, path));
            Workspace workspace = directory().find(cluster, path);
            if (workspace != null && workspace.endpoints().containsKey(export)) {
                return workspace;
            }
            if (complete) {
                return null;
            }
            if (!exports.containsKey(export)) {
                connect(export);
            }
            String problem = health().obstacle(export);
            if (!problem.isEmpty() || !awaitNews(seen, deadline)) {
                throw new ApiException.Unavailable(
                        "It is not known yet whether " + path + " binds the export " + export + ". " + problem);
            }
        }
    }

    /** @throws ApiException.Unavailable if the server has not answered within that time */
    public ServerInfo serverInfo(Duration patience) {
        long deadline = System.nanoTime() + patience.toNanos();
        for (long seen = -1; ; seen = learned.count()) {
            ServerInfo found = serverInfo;
            if (found != null) {
                return found;
            }
            if (!awaitNews(seen, deadline)) {
                throw new ApiException.Unavailable(probe.problem());
            }
        }
    }

    /** Null until the server has answered. */
    public @Nullable ServerInfo serverInfo() {
        return serverInfo;
    }

    @Override
    public synchronized void close() {
        closed = true;
        Thread running = thread;
        if (running != null) {
            running.interrupt();
        }
        exports.values().forEach(export -> export.endpoints().forEach(Endpoint::close));
        context.background().shutdownNow();
    }

    private void coverageChanged() {
        if (context.settings().get().sharded()) {
            reconsider();
        }
    }

    private boolean isPlain() {
        ServerInfo found = serverInfo;
        return found != null && found.plain();
    }

    private void tell(Consumer<Listener> news) {
        for (Listener listener : listeners) {
            try {
                news.accept(listener);
            } catch (Throwable failure) {
                LOG.error("A listener of the topology failed", failure);
            }
        }
        learned.raise();
    }

    private boolean isComplete(Source source, @Nullable Workspace workspace) {
        Endpoint endpoint = endpointOf(source, workspace);
        if (workspace == null || endpoint == null) {
            return surelyUnbound(source.export(), workspace);
        }
        Store store = endpoint.store(source);
        return store != null
                && store.synced()
                && !store.excludes(workspace.cluster())
                && endpoint.delay(source, workspace.cluster(), true).isEmpty();
    }

    private static @Nullable Endpoint endpointOf(Source source, @Nullable Workspace workspace) {
        return workspace == null ? null : workspace.endpoints().get(source.export());
    }

    private boolean awaitNews(long seen, long deadline) {
        try {
            return learned.awaitAfter(seen, deadline - System.nanoTime());
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            return false;
        }
    }

    private boolean surelyUnbound(String name, @Nullable Workspace workspace) {
        Export export = exports.get(name);
        return export != null
                && export.knowsAllOn(
                        workspace == null
                                ? null
                                : workspace
                                        .endpoints()
                                        .values()
                                        .iterator()
                                        .next()
                                        .shard());
    }

    private synchronized Export connect(String name) {
        Export export = exports.get(name);
        if (export == null) {
            export = new Export(name, context);
            exports.put(name, export);
            slicesChanged.raise();
        }
        return export;
    }

    private void run() {
        try {
            run(probe.find());
        } catch (InterruptedException e) {
            // That is how close() ends this thread.
        }
    }

    /** Follows the slices of that server until the thread is interrupted. */
    void run(ServerInfo found) throws InterruptedException {
        try (Slices all = new Slices(found, context, slicesChanged::raise);
                WorkspaceTypes types = new WorkspaceTypes(found, context, slicesChanged::raise)) {
            if (!found.plain()) {
                slices = all;
                all.start();
            }
            serverInfo = found;
            while (true) {
                long seen = slicesChanged.count();
                long patience = Long.MAX_VALUE;
                try {
                    follow(found, all, types);
                    context.budget().review();
                } catch (Throwable failure) {
                    LOG.error("Following the endpoint slices failed, and is tried again", failure);
                    patience = SETTLING.toNanos();
                }
                context.listener().watchesChanged();
                slicesChanged.awaitAfter(seen, patience);
            }
        }
    }

    private synchronized void follow(ServerInfo found, Slices all, WorkspaceTypes types) {
        if (closed) {
            return;
        }
        for (Export export : exports.values()) {
            Stage stage = Stage.of(export.name());
            if (stage != null) {
                Slices.Slice slice = types.of(stage, context.settings().get().sliceSuffix());
                if (slice != null) {
                    export.follow(slice.urls(), false, slice.problem());
                }
            } else if (found.plain()) {
                export.follow(List.of(found.base()), true, "");
            } else if (all.synced()) {
                Slices.Slice slice =
                        all.of(export.name(), context.settings().get().sliceSuffix());
                export.follow(slice.urls(), false, slice.problem());
            }
            export.endpoints().forEach(Endpoint::followCoverage);
        }
    }
}
