package dev.hotloop.testkit.internal;

import dev.hotloop.manifests.Export;
import dev.hotloop.runtime.Json;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import tools.jackson.databind.node.ObjectNode;

/**
 * Plays kcp's part: workspaces, in each a binding of every export with all claims accepted, and the exports' endpoint
 * slices. Guarded by the storage's monitor.
 */
final class Tenancy {
    /** Both the path and the logical cluster of the provider workspace. */
    static final String PROVIDER = "root";

    private final Storage storage;
    private final String url;
    /** The tenants' logical clusters, by path. */
    private final Map<String, String> clusters = new LinkedHashMap<>();

    private final Map<String, Export> exports = new HashMap<>();

    Tenancy(Storage storage, String url) {
        this.storage = storage;
        this.url = url;
        // The runtime takes the version 0 for none, so there must be an object from the start.
        addDefaultNamespace(PROVIDER);
    }

    /** @param name a path, a logical cluster, or {@code *} */
    String clusterOf(String name) {
        String cluster = clusters.getOrDefault(name, name);
        if (!name.equals("*") && storage.list(new Address(cluster, "", "", "")).isEmpty()) {
            throw new Refusal(403, "Forbidden", "there is no workspace " + name);
        }
        return cluster;
    }

    /** Does nothing if it exists. */
    void addWorkspace(String path) {
        if (!clusters.containsKey(path)) {
            String cluster = "fake%012d".formatted(storage.version());
            clusters.put(path, cluster);
            addDefaultNamespace(cluster);
            exports.values().forEach(export -> bind(path, cluster, export));
        }
    }

    /** Starts the deletion of all that it holds. */
    void removeWorkspace(String path) {
        String cluster = clusters.remove(path);
        if (cluster != null) {
            storage.list(new Address(cluster, "", "", "")).keySet().forEach(storage::delete);
        }
    }

    void serve(Export export) {
        if (export.equals(exports.put(export.name(), export))) {
            return;
        }
        ObjectNode slice = Json.object();
        slice.withArray("/status/endpoints")
                .addObject()
                .put("url", url + "/services/apiexport/" + PROVIDER + "/" + export.name());
        put(BuiltInKinds.SLICE, PROVIDER, export.name(), slice);
        clusters.forEach((path, cluster) -> bind(path, cluster, export));
    }

    private void bind(String path, String cluster, Export export) {
        ObjectNode binding = Json.object();
        binding.withObject("/metadata/annotations").put("kcp.io/path", path);
        binding.withObject("/spec/reference/export").put("path", PROVIDER).put("name", export.name());
        ObjectNode status = binding.withObjectProperty("status").put("phase", "Bound");
        for (Export.Served served : export.resources()) {
            status.withArrayProperty("boundResources")
                    .addObject()
                    .put("group", served.group())
                    .put("resource", served.plural())
                    .putObject("schema")
                    .put("UID", served.id());
        }
        for (Export.Claimed claim : export.claims()) {
            ObjectNode accepted = claim.accepted();
            binding.withArray("/spec/permissionClaims").add(accepted);
            status.withArrayProperty("appliedPermissionClaims").add(accepted);
        }
        put(BuiltInKinds.BINDING, cluster, export.name(), binding);
    }

    void addDefaultNamespace(String cluster) {
        put(BuiltInKinds.NAMESPACE, cluster, "default", Json.object());
    }

    private void put(ServedKind kind, String cluster, String name, ObjectNode object) {
        Address address = new Address(cluster, kind.id(), "", name);
        ObjectNode before = storage.get(address);
        if (before != null) {
            object.set("metadata", before.path("metadata").deepCopy());
        }
        object.put("apiVersion", kind.resource().apiVersion())
                .put("kind", kind.resource().kind());
        storage.put(address, storage.identify(address, object));
    }
}
