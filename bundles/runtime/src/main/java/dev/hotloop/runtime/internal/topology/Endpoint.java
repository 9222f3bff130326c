package dev.hotloop.runtime.internal.topology;

import dev.hotloop.runtime.ApiException;
import dev.hotloop.runtime.Json;
import dev.hotloop.runtime.internal.cache.ApiResource;
import dev.hotloop.runtime.internal.cache.ListWatch;
import dev.hotloop.runtime.internal.cache.Store;
import dev.hotloop.runtime.internal.cache.Stored;
import dev.hotloop.runtime.internal.support.Recent;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** One export on one shard: the workspaces that bind it there, and a watch for each kind in use. Thread-safe. */
public final class Endpoint {
    static final ApiResource BINDINGS = new ApiResource("apis.kcp.io", "v1alpha2", "APIBinding", "apibindings");
    private static final int REMEMBERED_DEPARTURES = 10_000;

    private final String export;
    private final String url;
    private final boolean plain;
    private final Surroundings around;
    private final ListWatch bindings;
    private final Map<ApiResource, ListWatch> watches = new ConcurrentHashMap<>();
    private final Set<String> bound = ConcurrentHashMap.newKeySet();
    /** kcp may go on reporting the claimed objects of a workspace whose binding is gone. */
    private final Recent<String, Boolean> departed = new Recent<>(() -> REMEMBERED_DEPARTURES);

    private volatile boolean closed;

    Endpoint(String export, String url, boolean plain, Surroundings around) {
        this.export = export;
        this.url = url;
        this.plain = plain;
        this.around = around;
        this.bindings = around.unboundedListWatch(
                in("*") + BINDINGS.path(""), new Store(cluster -> closed), around.news()::watchesChanged);
    }

    public String export() {
        return export;
    }

    public String url() {
        return url;
    }

    /** The URL of one cluster behind this endpoint. */
    public String in(String cluster) {
        return plain ? url : url + "/clusters/" + cluster;
    }

    /** Null if nobody watches the kind. */
    public @Nullable Store store(ApiResource resource) {
        ListWatch watch = watches.get(resource);
        return watch == null ? null : watch.store();
    }

    boolean plain() {
        return plain;
    }

    /** Equal for the endpoints of different exports on one shard. */
    String shard() {
        return url.substring(0, Math.max(0, url.indexOf("/services/")));
    }

    boolean knowsItsWorkspaces() {
        return plain || bindings.store().synced();
    }

    /** kcp serves no exported kind on a shard until a binding there is complete, and that is no fault. */
    boolean vacant() {
        return knowsItsWorkspaces() && bound.isEmpty();
    }

    ListWatch bindings() {
        return bindings;
    }

    Map<ApiResource, ListWatch> watches() {
        return watches;
    }

    void start() {
        if (plain) {
            admit(Site.ONLY, Site.ONLY);
        } else {
            bindings.store().subscribe(change -> review(change.object().key().cluster()));
            bindings.start(export + "-bindings");
        }
    }

    /** Starts the watch if it is new. Called under the topology's lock, like {@link #unwatch} and {@link #close}. */
    Store watch(ApiResource resource) {
        ListWatch watch = watches.get(resource);
        if (watch == null) {
            watch = around.listWatch(
                    in("*") + resource.path(""), new Store(cluster -> closed || departed.get(cluster) != null));
            watches.put(resource, watch);
            watch.start(resource.plural());
        }
        return watch.store();
    }

    void unwatch(ApiResource resource) {
        ListWatch watch = watches.remove(resource);
        if (watch != null) {
            watch.close();
        }
    }

    /** @param announce whether listeners hear that all its objects and workspaces are gone */
    void close(boolean announce) {
        closed = true;
        bindings.close();
        watches.values().forEach(ListWatch::close);
        if (announce) {
            // The store's lock keeps a binding that is just being taken in from slipping past.
            bindings.store().all().forEach(binding -> bound.add(binding.key().cluster()));
            Set.copyOf(bound).forEach(this::withdraw);
            watches.values()
                    .forEach(watch -> watch.store()
                            .all()
                            .forEach(object ->
                                    watch.store().withdraw(object.key().cluster())));
        }
    }

    /** A workspace comes when a binding is complete and has its path, and stays until the last one is deleted. */
    private void review(String cluster) {
        boolean any = false;
        for (Stored stored : bindings.store().list(cluster)) {
            JsonNode binding = readable(stored);
            if (binding.at("/spec/reference/export/name").asString(export).equals(export)) {
                any = true;
                String path = binding.at("/metadata/annotations/kcp.io~1path")
                        .asString("")
                        .strip();
                boolean usable = binding.at("/status/phase").asString("").equals("Bound") || stored.deleting();
                if (usable && !path.isEmpty()) {
                    admit(cluster, path);
                }
            }
        }
        if (!any && bound.contains(cluster)) {
            withdraw(cluster);
        }
    }

    private static JsonNode readable(Stored binding) {
        try {
            return binding.tree();
        } catch (ApiException.Invalid e) {
            return Json.object();
        }
    }

    private void admit(String cluster, String path) {
        if (departed.remove(cluster) != null) {
            watches.values().forEach(ListWatch::listAgain);
        }
        bound.add(cluster);
        if (around.directory().bind(cluster, path, this)) {
            around.news().workspaceChanged(cluster, export);
        }
    }

    /** The objects go first, while their listeners can still look up the path. */
    private void withdraw(String cluster) {
        departed.put(cluster, true);
        watches.values().forEach(watch -> watch.store().withdraw(cluster));
        bound.remove(cluster);
        around.directory().unbind(cluster, this);
        around.news().workspaceChanged(cluster, export);
    }
}
