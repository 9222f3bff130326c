package dev.hotloop.runtime.internal.topology;

import dev.hotloop.runtime.ApiException;
import dev.hotloop.runtime.Json;
import dev.hotloop.runtime.internal.cache.ApiResource;
import dev.hotloop.runtime.internal.cache.Bounds;
import dev.hotloop.runtime.internal.cache.CatchUp;
import dev.hotloop.runtime.internal.cache.Change;
import dev.hotloop.runtime.internal.cache.ListWatch;
import dev.hotloop.runtime.internal.cache.Packer;
import dev.hotloop.runtime.internal.cache.Store;
import dev.hotloop.runtime.internal.cache.Stored;
import dev.hotloop.runtime.internal.support.Recent;
import dev.hotloop.runtime.spi.Stage;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/**
 * One export on one shard: the workspaces that bind it there, and a cache for each kind in use.
 *
 * <p>Only a binding's deletion unbinds a workspace. An endpoint that its slice no longer lists goes on watching, with
 * its workspaces held, until it is listed again or has none left.
 *
 * <p>For a {@link Stage}, a workspace's LogicalCluster takes the place of its binding, and nothing needs a claim.
 *
 * <p>Thread-safe. Its lock is taken under the topology's or that of the bindings' store, and before a kind's store's.
 * The methods that only answer a question do not take it.
 */
public final class Endpoint {
    private static final ApiResource CRDS =
            new ApiResource("apiextensions.k8s.io", "v1", "CustomResourceDefinition", "customresourcedefinitions");
    private static final int REMEMBERED_DEPARTURES = 10_000;

    private record Member(String path, Binding binding) {}

    private final String export;
    private final String url;
    private final boolean plain;
    private final @Nullable Stage stage;
    private final TopologyContext context;
    private final ListWatch definitions;
    private final SchemaTracker schemas;
    private final Map<Source, KindCache> caches = new ConcurrentHashMap<>();
    private final Map<ApiResource, List<Store>> stores = new ConcurrentHashMap<>();
    private final Map<String, Member> members = new ConcurrentHashMap<>();
    /** kcp may go on reporting the claimed objects of a workspace whose binding is gone. */
    private final Recent<String, Boolean> departed = new Recent<>(() -> REMEMBERED_DEPARTURES);

    /** Most bindings are equal, so they share this instance. */
    private Binding latest = Binding.EMPTY;

    private volatile boolean listed = true;
    private volatile boolean closed;

    Endpoint(String export, String url, boolean plain, TopologyContext context) {
        this.export = export;
        this.url = url;
        this.plain = plain;
        this.stage = Stage.of(export);
        this.context = context;
        this.schemas = new SchemaTracker(context, this::schemaChanged);
        this.definitions = context.listWatch(
                in("*") + definitionKind().path(""),
                any -> plain ? Bounds.IDENTITY : Bounds.NONE,
                new Store(cluster -> closed),
                context.listener()::watchesChanged);
    }

    public String export() {
        return export;
    }

    public String url() {
        return url;
    }

    /** Null for a real export. */
    public @Nullable Stage stage() {
        return stage;
    }

    /** The URL of one cluster behind this endpoint. */
    public String in(String cluster) {
        return plain ? url : url + "/clusters/" + cluster;
    }

    /** Null if nobody watches the kind with that view. */
    public @Nullable Store store(Source source) {
        KindCache cache = caches.get(source);
        return cache == null ? null : cache.store();
    }

    /** One store of the kind, through which all can be told what the server said. Null if nobody watches the kind. */
    public @Nullable Store anyStore(ApiResource resource) {
        return stores.getOrDefault(resource, List.of()).stream().findFirst().orElse(null);
    }

    /** The labels without which the workspace's claim hides an object of that kind. */
    public Map<String, String> claimLabels(ApiResource resource, String cluster) {
        Binding.Claim claim = claim(resource, cluster);
        return claim == null ? Map.of() : claim.labels();
    }

    /** Null if the kind needs no claim. */
    Binding.@Nullable Claim claim(ApiResource resource, String cluster) {
        Member member = plain || stage != null ? null : members.get(cluster);
        return member == null ? null : member.binding.claimOn(resource);
    }

    /**
     * Why an object of that kind could be taken for absent although it exists, for the time being. Empty if it cannot.
     *
     * @param cached whether it would be read from the cache, and not through this endpoint
     */
    String delay(Source source, String cluster, boolean cached) {
        Binding.Claim claim = claim(source.resource(), cluster);
        if (claim != null && claim.state() == Binding.State.ACCEPTED) {
            return "kcp has not applied the claim on them yet";
        }
        if (!cached) {
            return "";
        }
        if (!listed) {
            return "no endpoint slice lists " + url;
        }
        Store store = store(source);
        if (store != null && store.evicted().contains(cluster)) {
            return "it has too many objects to be cached";
        }
        boolean incomplete = store != null && store.synced() && store.catchingUp(cluster);
        return incomplete || !members.containsKey(cluster) ? "the workspace's binding has just changed" : "";
    }

    /** The cluster's own name unless it binds the export here. */
    String pathOf(String cluster) {
        Member member = members.get(cluster);
        return member == null ? cluster : member.path;
    }

    boolean plain() {
        return plain;
    }

    /** Whether its export's slice has its URL. */
    boolean listed() {
        return listed;
    }

    /** Equal for the endpoints of different exports on one shard. */
    String shard() {
        return url.substring(0, Math.max(0, url.indexOf("/services/")));
    }

    boolean knowsItsWorkspaces() {
        return plain || definitions.store().synced();
    }

    /** kcp serves no exported kind on a shard until a binding there is complete, and that is no fault. */
    boolean vacant() {
        return knowsItsWorkspaces() && members.isEmpty();
    }

    /** What says which kinds are served by which schema: the bindings, or a plain cluster's CRDs. */
    ApiResource definitionKind() {
        return plain ? CRDS : stage != null ? ApiResource.of(stage.kind()) : Binding.RESOURCE;
    }

    ListWatch definitions() {
        return definitions;
    }

    SchemaTracker schemas() {
        return schemas;
    }

    Map<Source, KindCache> caches() {
        return caches;
    }

    void start() {
        if (plain) {
            admit(ServerInfo.PLAIN_WORKSPACE, ServerInfo.PLAIN_WORKSPACE, Binding.EMPTY, CatchUp.NOW);
        }
        definitions
                .store()
                .subscribe(
                        plain ? this::crdChanged : stage != null ? this::logicalClusterChanged : this::bindingChanged);
        definitions.start(export + "-" + definitionKind().plural());
    }

    /** Starts the watch if it is new. Called under the topology's lock, like the methods down to {@link #close}. */
    synchronized Store watch(Source source) {
        KindCache cache = caches.get(source);
        if (cache == null) {
            ApiResource resource = source.resource();
            cache = new KindCache(
                    context,
                    cluster -> source.view().narrow(in(cluster) + resource.path(""), !plain && cluster.equals("*")),
                    new Store(
                            cluster -> closed || departed.get(cluster) != null,
                            context.budget(),
                            source.view(),
                            Packer.of(resource),
                            stores.computeIfAbsent(resource, absent -> new CopyOnWriteArrayList<>())));
            for (Map.Entry<String, Member> member : members.entrySet()) {
                cover(source, cache, member.getKey(), member.getValue().path);
            }
            caches.put(source, cache);
            cache.watch().start(resource.plural());
        }
        return cache.store();
    }

    void unwatch(Source source) {
        KindCache cache = caches.remove(source);
        if (cache != null) {
            cache.close();
        }
    }

    synchronized void setListed(boolean now) {
        if (listed != now) {
            listed = now;
            members.forEach((cluster, member) -> {
                boolean moved = now && context.directory().bind(cluster, member.path, this);
                if (moved || !now) {
                    context.listener().workspaceChanged(cluster, export);
                }
            });
        }
    }

    /** Drops the workspaces that are no longer to be cached, and lists those that have come to be. */
    synchronized void followCoverage() {
        members.forEach((cluster, member) -> {
            boolean resumed = false;
            for (Map.Entry<Source, KindCache> cache : caches.entrySet()) {
                resumed |= cover(cache.getKey(), cache.getValue(), cluster, member.path);
            }
            if (resumed) {
                context.listener().workspaceChanged(cluster, export);
            }
        });
    }

    /** See {@link Topology#takeOver}. */
    void refresh(Source source, Predicate<String> gained) {
        KindCache cache = caches.get(source);
        if (cache == null) {
            return;
        }
        // A sharded host lists each workspace that it has not cached so far, and each that binds later.
        boolean listedSingly = isDivided()
                && knowsItsWorkspaces()
                && members.entrySet().stream()
                        .filter(member -> gained.test(member.getValue().path))
                        .allMatch(member -> cache.store().excludes(member.getKey()));
        if (!listedSingly) {
            cache.watch().refresh();
        }
    }

    /** Takes the workspaces that this endpoint serves too from one that is no longer listed: a shard's URL changed. */
    synchronized void takeOver(Endpoint old) {
        for (String cluster : Set.copyOf(old.members.keySet())) {
            Member member = members.get(cluster);
            if (member != null) {
                synchronized (old) {
                    old.leave(cluster);
                    caches.forEach((source, cache) -> {
                        Store known = old.store(source);
                        List<Stored> inherited = known == null ? List.of() : known.forget(cluster);
                        cache.catchUp(cluster, CatchUp.NOW, inherited);
                    });
                }
                context.directory().bind(cluster, member.path, this);
                context.listener().workspaceChanged(cluster, export);
            }
        }
    }

    /** @return false if it still has workspaces */
    synchronized boolean closeIfEmpty() {
        if (!members.isEmpty()) {
            return false;
        }
        boolean known = knowsItsWorkspaces();
        close();
        if (known) {
            // Listeners may keep what they heard of workspaces that had unbound before this endpoint was opened.
            for (KindCache cache : caches.values()) {
                cache.store()
                        .all()
                        .forEach(object -> cache.store().unbind(object.key().cluster()));
            }
        }
        return true;
    }

    void close() {
        closed = true;
        definitions.close();
        caches.values().forEach(KindCache::close);
    }

    private void crdChanged(Change change) {
        Stored crd = change.object();
        Stored before = change.before();
        if (change.type() == Change.Type.LISTED) {
            // The kind is listed side by side with the CRDs, so its list may be the older one.
            cachesOf(crd.key().name()).forEach(cache -> cache.watch().listAgainIfOlderThan(crd.version()));
        } else if (change.type() == Change.Type.CREATED) {
            context.schemaChanges().incrementAndGet();
        } else if (before != null && before.generation() != crd.generation()) {
            schemas.changed(crd.key().name());
        }
    }

    private void schemaChanged(String kind) {
        cachesOf(kind).forEach(cache -> cache.watch().refresh());
    }

    private List<KindCache> cachesOf(String kind) {
        return caches.entrySet().stream()
                .filter(cache -> cache.getKey().resource().toString().equals(kind))
                .map(Map.Entry::getValue)
                .toList();
    }

    /** A workspace comes when a binding is complete and has its path, and stays until the last one is deleted. */
    private synchronized void bindingChanged(Change change) {
        if (closed) {
            return;
        }
        String cluster = change.object().key().cluster();
        boolean any = false;
        List<Stored> bindings = definitions.store().list(cluster);
        // A second binding of one export never completes, but counts as usable while it is being deleted.
        bindings.sort(Comparator.comparing(Stored::deleting));
        for (Stored stored : bindings) {
            JsonNode binding = readable(stored);
            if (!Binding.isTo(export, binding)) {
                continue;
            }
            any = true;
            String path = binding.at("/metadata/annotations/kcp.io~1path")
                    .asString("")
                    .strip();
            boolean usable = binding.at("/status/phase").asString("").equals("Bound") || stored.deleting();
            if (usable && !path.isEmpty()) {
                Binding read = Binding.of(binding);
                latest = read.equals(latest) ? latest : read;
                admit(cluster, path, latest, change.type() == Change.Type.LISTED ? stored.version() : CatchUp.NOW);
                return;
            }
        }
        if (!any && members.containsKey(cluster)) {
            unbind(cluster);
        }
    }

    private synchronized void logicalClusterChanged(Change change) {
        if (closed) {
            return;
        }
        String cluster = change.object().key().cluster();
        if (change.type() != Change.Type.DELETED) {
            String path = readable(change.object())
                    .at("/metadata/annotations/kcp.io~1path")
                    .asString(cluster);
            admit(cluster, path, Binding.EMPTY, CatchUp.NOW);
        } else if (members.containsKey(cluster)) {
            unbind(cluster);
        }
    }

    private static JsonNode readable(Stored binding) {
        try {
            return binding.tree();
        } catch (ApiException.Invalid e) {
            return Json.object();
        }
    }

    /**
     * A kind is caught up if its events were ignored, or if a claim has just revealed objects that its watch may not
     * have reported yet. That begins before the binding is published, so that no reader finds the gap.
     *
     * @param since the version at which the binding had this state
     */
    private void admit(String cluster, String path, Binding binding, long since) {
        Member member = members.get(cluster);
        Binding before = member == null ? Binding.EMPTY : member.binding;
        boolean returned = departed.remove(cluster) != null;
        // A take-over that came before this binding was heard of has listed nothing here; see refresh.
        boolean unlisted = returned || (member == null && since == CatchUp.NOW && isDivided());
        boolean resumed = false;
        for (Map.Entry<Source, KindCache> entry : caches.entrySet()) {
            ApiResource resource = entry.getKey().resource();
            Binding.Claim claim = plain ? null : binding.claimOn(resource);
            if (cover(entry.getKey(), entry.getValue(), cluster, path)) {
                resumed = true;
            } else if (claim == null
                    ? unlisted
                    : claim.state() == Binding.State.APPLIED && !claim.equals(before.claimOn(resource))) {
                entry.getValue().catchUp(cluster, returned ? CatchUp.NOW : since, List.of());
            }
        }
        context.directory().noteClaims(export, binding);
        members.put(cluster, new Member(path, binding));
        schemas.bindingChanged(before, binding);
        Workspace known = context.directory().inCluster(cluster);
        Endpoint other = known == null ? null : known.endpoints().get(export);
        if (other != null && !other.equals(this) && !(listed && other.listed)) {
            // One of the two takes the workspace over from the other.
            context.followSlices().run();
        } else if (context.directory().bind(cluster, path, this)
                || resumed
                || !before.claims().equals(binding.claims())) {
            context.listener().workspaceChanged(cluster, export);
        }
    }

    /** @return whether the workspace was excluded from that cache until now */
    private boolean cover(Source source, KindCache cache, String cluster, String path) {
        boolean included = context.coverage().includes(source, path);
        if (included != cache.store().excludes(cluster)) {
            return false;
        }
        cache.setIncluded(cluster, included);
        return included;
    }

    private boolean isDivided() {
        return context.coverage().divides(export);
    }

    /** The objects go first, while their listeners can still look up the path. */
    private void unbind(String cluster) {
        leave(cluster);
        caches.values().forEach(cache -> cache.store().unbind(cluster));
        context.directory().unbind(cluster, this);
        context.listener().workspaceChanged(cluster, export);
        // The workspace's work was held from its leaving until now.
        context.listener().watchesChanged();
        if (!listed) {
            context.followSlices().run();
        }
    }

    private void leave(String cluster) {
        Member member = members.remove(cluster);
        departed.put(cluster, true);
        if (member != null) {
            schemas.bindingChanged(member.binding, Binding.EMPTY);
        }
    }
}
