package dev.hotloop.runtime.internal.cluster;

import dev.hotloop.runtime.Registration;
import dev.hotloop.runtime.Selector;
import dev.hotloop.runtime.admin.WatchInfo;
import dev.hotloop.runtime.internal.cache.ApiResource;
import dev.hotloop.runtime.internal.cache.Bounds;
import dev.hotloop.runtime.internal.cache.Budget;
import dev.hotloop.runtime.internal.cache.Change;
import dev.hotloop.runtime.internal.cache.Key;
import dev.hotloop.runtime.internal.cache.ListWatch;
import dev.hotloop.runtime.internal.cache.Packer;
import dev.hotloop.runtime.internal.cache.Store;
import dev.hotloop.runtime.internal.cache.View;
import dev.hotloop.runtime.internal.support.Observers;
import dev.hotloop.runtime.internal.support.RuntimeConfig;
import dev.hotloop.runtime.internal.transport.Connector;
import dev.hotloop.runtime.internal.transport.Server;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * One connection to a cluster on which controllers keep children, and the caches of this installation's objects there.
 * A changed kubeconfig gets a new instance, so that nothing known of one cluster is believed of another. Thread-safe.
 */
public final class ServiceCluster {
    public static final ApiResource NAMESPACES = new ApiResource("", "v1", "Namespace", "namespaces");

    /** Watches end for routine reasons, so one counts as broken only after failing this often in a row. */
    private static final int PERSISTENT = 3;

    private final String name;
    private final Connector connector;
    private final Server server;
    private final String url;
    private final Installation installation;
    private final Supplier<RuntimeConfig> settings;
    private final Budget budget;
    private final Runnable changed;
    private final Heartbeat heartbeat;
    private final Map<ApiResource, ListWatch> watches = new ConcurrentHashMap<>();

    /** Has a kind once for each hold on it. Guarded by this, like {@link #closed}. */
    private final List<ApiResource> held = new ArrayList<>();

    private boolean closed;

    /** @param changed called after a list, and when trouble comes or goes */
    ServiceCluster(
            String name,
            Connector connector,
            Observers observers,
            Installation installation,
            Supplier<RuntimeConfig> settings,
            Budget budget,
            Runnable changed) {
        this.name = name;
        this.connector = connector;
        this.server = connector.server(() -> settings.get().request(), observers);
        this.url = connector.access().server();
        this.installation = installation;
        this.settings = settings;
        this.budget = budget;
        this.changed = changed;
        this.heartbeat = new Heartbeat(
                name,
                connector.server(
                        () -> Collections.min(
                                List.of(Heartbeat.TIMEOUT, settings.get().request())),
                        new Observers()),
                url,
                Heartbeat.PERIOD);
    }

    /** The namespaces are always watched, so that a wrong kubeconfig shows before a controller needs it. */
    void start() {
        hold(NAMESPACES, change -> {});
        heartbeat.start();
    }

    /** The file that configures the cluster of that name, relative to the home. */
    public static String fileOf(String name) {
        return KubeconfigFolder.FOLDER + "/" + name + KubeconfigFolder.SUFFIX;
    }

    public String name() {
        return name;
    }

    public Server server() {
        return server;
    }

    public String url() {
        return url;
    }

    public Installation installation() {
        return installation;
    }

    /** Keeps the kind watched until the result is closed. The listener runs under the store's lock. */
    public synchronized Registration hold(ApiResource resource, Consumer<Change> listener) {
        if (closed) {
            return () -> {};
        }
        held.add(resource);
        Registration subscription =
                watches.computeIfAbsent(resource, this::watch).store().subscribe(listener);
        return () -> {
            subscription.close();
            release(resource);
        };
    }

    /** Null if nobody watches the kind. */
    public @Nullable Store store(ApiResource resource) {
        ListWatch watch = watches.get(resource);
        return watch == null ? null : watch.store();
    }

    /** Whether the kind has been listed, and its watch works. */
    public boolean isCurrent(ApiResource resource) {
        ListWatch watch = watches.get(resource);
        return watch != null && watch.store().synced() && watch.trouble() == null;
    }

    /** Why the cluster cannot be used at all, or empty. */
    public String outage() {
        ListWatch watch = watches.get(NAMESPACES);
        String silence = heartbeat.silence();
        if (!silence.isEmpty()) {
            return unreachable(silence);
        }
        return watch == null ? "" : problem(NAMESPACES, watch, PERSISTENT);
    }

    List<String> problems() {
        String outage = outage();
        return !outage.isEmpty()
                ? List.of(outage)
                : watches.entrySet().stream()
                        .map(watch -> problem(watch.getKey(), watch.getValue(), PERSISTENT))
                        .filter(problem -> !problem.isEmpty())
                        .sorted()
                        .toList();
    }

    List<WatchInfo> watches() {
        return watches.entrySet().stream()
                .map(watch -> describe(watch.getKey(), watch.getValue()))
                .sorted(Comparator.comparing(WatchInfo::kind))
                .toList();
    }

    synchronized void close() {
        closed = true;
        heartbeat.close();
        List.copyOf(held).forEach(this::release);
        connector.close();
    }

    private ListWatch watch(ApiResource resource) {
        // The namespaces are few, and are always held whole because their annotations decide what is deleted.
        boolean whole = resource.equals(NAMESPACES);
        View ours = View.of(Selector.labels(Map.of(Tenancy.INSTALLATION, installation.id())));
        ListWatch watch = new ListWatch(
                server,
                settings,
                now -> whole ? Bounds.NONE : Bounds.of(now),
                ours.narrow(url + resource.path(""), false),
                Key.BY_NAMESPACE,
                new Store(whole ? Budget.NONE : budget, ours, Packer.of(resource)),
                changed);
        watch.start(name + "-" + resource.plural());
        return watch;
    }

    private synchronized void release(ApiResource resource) {
        ListWatch unused = held.remove(resource) && !held.contains(resource) ? watches.remove(resource) : null;
        if (unused != null) {
            unused.close();
            unused.store().release();
        }
    }

    private WatchInfo describe(ApiResource resource, ListWatch watch) {
        String problem = problem(resource, watch, 1);
        Store store = watch.store();
        String state = !problem.isEmpty() ? "retrying" : store.synced() && !store.isStale() ? "watching" : "listing";
        return new WatchInfo("cluster:" + name, resource.kind(), url, state, store.size(), watch.lists(), problem);
    }

    private String unreachable(String cause) {
        return "The cluster " + name + " cannot be reached: " + cause;
    }

    private String problem(ApiResource resource, ListWatch watch, int failures) {
        ListWatch.Trouble trouble = watch.trouble();
        if (trouble == null || trouble.failures() < failures) {
            return "";
        }
        String cluster = "The cluster " + name;
        return switch (trouble.status()) {
            case 0 -> unreachable(trouble.message());
            case 401 -> cluster + " refuses the credential. Put a fresh kubeconfig at " + fileOf(name) + ".";
            case 403 ->
                cluster + " does not let the user of " + fileOf(name) + " list and watch " + resource
                        + " in all namespaces. Grant that, or give that user a credential if it has none.";
            case 404 -> cluster + " does not serve " + resource + ". Install the kind there.";
            default ->
                cluster + " answers HTTP " + trouble.status() + " for " + resource + ": " + trouble.message()
                        + ". Check its log.";
        };
    }
}
