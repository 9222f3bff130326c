package dev.hotloop.sandbox.internal.front.control;

import dev.hotloop.sandbox.internal.front.storage.Builtin;
import dev.hotloop.sandbox.internal.front.storage.Definitions;
import dev.hotloop.sandbox.internal.front.storage.Digest;
import dev.hotloop.sandbox.internal.front.storage.GroupResource;
import dev.hotloop.sandbox.internal.front.storage.Json;
import dev.hotloop.sandbox.internal.front.storage.Meta;
import dev.hotloop.sandbox.internal.front.storage.Resource;
import dev.hotloop.sandbox.internal.front.storage.Storage;
import java.math.BigInteger;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/**
 * Which workspaces, exports and bindings there are. Thread-safe, and answered from memory; all of it is read from the
 * real server, so the front itself stores nothing.
 */
public final class Catalog implements AutoCloseable {
    public static final String ROOT = "root";
    /** The name of the one LogicalCluster object in each logical cluster. */
    static final String SELF = "cluster";

    private static final int NAME_LENGTH = 16;

    private final Map<GroupResource, Mirror> mirrors = new ConcurrentHashMap<>();
    private final Map<Key, Set<String>> everBound = new ConcurrentHashMap<>();
    private final Definitions definitions;

    public Catalog(Storage storage, Definitions definitions) {
        this.definitions = definitions;
        Builtin.KCP.forEach(resource -> mirrors.put(resource.id(), new Mirror(storage, resource)));
        mirrors.put(Builtin.NAMESPACES.id(), new Mirror(storage, Builtin.NAMESPACES));
        mirror(Builtin.BINDINGS)
                .listen(object -> exportKeyOf(new Binding(object))
                        .ifPresent(export -> everBound
                                .computeIfAbsent(export, key -> ConcurrentHashMap.newKeySet())
                                .add(Meta.cluster(object))));
    }

    Mirror mirror(Resource resource) {
        return Objects.requireNonNull(mirrors.get(resource.id()));
    }

    /** Waits until a write shows here, so that its author's next request is judged by it. */
    public void await(Resource resource, JsonNode written) {
        mirror(resource).await(Meta.version(written));
    }

    public boolean follows(Resource resource) {
        return mirrors.containsKey(resource.id());
    }

    /** The logical cluster that a Workspace gets. A new Workspace of the same name gets another. */
    static String clusterOf(JsonNode workspace) {
        String digits = new BigInteger(Digest.of(Meta.uid(workspace)), 16).toString(Character.MAX_RADIX);
        return digits.substring(digits.length() - NAME_LENGTH);
    }

    /** The logical cluster with this path or name, if it exists. */
    public Optional<String> resolve(String pathOrName) {
        List<String> labels = List.of(pathOrName.split(":", -1));
        Optional<String> cluster = Optional.of(labels.get(0));
        for (String label : labels.subList(1, labels.size())) {
            cluster = cluster.flatMap(parent -> mirror(Builtin.WORKSPACES).get(new Key(parent, label)))
                    .map(Catalog::clusterOf);
        }
        return cluster.filter(name -> self(name).isPresent());
    }

    Optional<String> pathOf(String cluster) {
        return self(cluster).map(Meta::path);
    }

    /** Whether a logical cluster is being emptied, or is gone. */
    public boolean isDeleting(String cluster) {
        return self(cluster)
                .map(self -> Json.text(self, "status", "phase").equals("Deleting"))
                .orElse(true);
    }

    private Optional<JsonNode> self(String cluster) {
        return mirror(Builtin.LOGICAL_CLUSTERS).get(new Key(cluster, SELF));
    }

    public Optional<Export> export(Key key) {
        return mirror(Builtin.EXPORTS).get(key).map(Export::new);
    }

    /** The export that a binding has found, or else the one that its reference leads to now. */
    public Optional<Key> exportKeyOf(Binding binding) {
        String found = Json.text(binding.object(), "status", "apiExportClusterName");
        return (found.isEmpty() ? resolve(binding.exportPath()) : Optional.of(found))
                .map(cluster -> new Key(cluster, binding.exportName()));
    }

    public Optional<Binding> binding(String cluster, String name) {
        return mirror(Builtin.BINDINGS).get(new Key(cluster, name)).map(Binding::new);
    }

    public Stream<Binding> bindingsIn(String cluster) {
        return mirror(Builtin.BINDINGS).in(cluster).map(Binding::new);
    }

    public Stream<Binding> bindings() {
        return mirror(Builtin.BINDINGS).all().map(Binding::new);
    }

    /** Whether a logical cluster has bound an export since the front started. Events can trail the binding's end. */
    public boolean wasEverBound(String cluster, Key export) {
        return everBound.getOrDefault(export, Set.of()).contains(cluster);
    }

    /** A built-in or exported resource, wherever it is served. */
    public Optional<Resource> resource(GroupResource id) {
        return Builtin.find(id).or(() -> definitions.find(id));
    }

    @Override
    public void close() {
        mirrors.values().forEach(Mirror::close);
    }
}
