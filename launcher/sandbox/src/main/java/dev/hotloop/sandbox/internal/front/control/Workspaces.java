package dev.hotloop.sandbox.internal.front.control;

import dev.hotloop.sandbox.internal.front.storage.Builtin;
import dev.hotloop.sandbox.internal.front.storage.Json;
import dev.hotloop.sandbox.internal.front.storage.Meta;
import dev.hotloop.sandbox.internal.front.storage.RealName;
import dev.hotloop.sandbox.internal.front.storage.Resource;
import java.util.List;
import java.util.Optional;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * Gives each Workspace a logical cluster, and empties that before the Workspace goes.
 *
 * @param url the front's own
 */
record Workspaces(String url, Catalog catalog, Writer writer, ClusterContents contents, RealNamespaces namespaces) {
    private static final String FINALIZER = "core.kcp.io/logicalcluster";

    /** Built-ins go first, as on kcp: a finalizer on an exported object cannot count on Secrets being there. */
    private static final List<Resource> DELETION_ORDER = Builtin.ALL.stream()
            .filter(resource -> !List.of(Builtin.NEW_EVENTS, Builtin.NAMESPACES, Builtin.LOGICAL_CLUSTERS)
                    .contains(resource))
            .toList();

    boolean reconcile(JsonNode workspace) {
        String cluster = Catalog.clusterOf(workspace);
        if (Meta.isDeleting(workspace)) {
            return remove(workspace, cluster);
        }
        Optional<String> parent = catalog.pathOf(Meta.cluster(workspace));
        if (parent.isEmpty()) {
            return true;
        }
        String path = parent.get() + ":" + Meta.name(workspace);
        JsonNode placed = writer.edit(Builtin.WORKSPACES, workspace, copy -> {
            Writer.hold(copy, FINALIZER);
            ObjectNode spec =
                    copy.withObjectProperty("spec").put("cluster", cluster).put("URL", url + "/clusters/" + path);
            if (!spec.has("type")) {
                spec.putObject("type").put("name", "universal").put("path", Catalog.ROOT);
            }
        });
        open(cluster, path);
        writer.editStatus(Builtin.WORKSPACES, placed, status -> {
            status.put("phase", "Ready");
            Conditions.holds(status, "WorkspaceScheduled", "WorkspaceInitialized");
        });
        return true;
    }

    /** Makes a logical cluster unless it exists. Its LogicalCluster comes last, because that opens it to requests. */
    void open(String cluster, String path) {
        if (catalog.pathOf(cluster).isEmpty()) {
            namespaces.createIfAbsent(RealName.grantsOf(cluster));
            namespaces.createIfAbsent(RealName.of(cluster, "default"));
            ObjectNode self =
                    Json.object(Builtin.LOGICAL_CLUSTERS.apiVersion(), Builtin.LOGICAL_CLUSTERS.kind(), Catalog.SELF);
            Writer.setPath(self, path);
            writer.createIfAbsent(cluster, Builtin.LOGICAL_CLUSTERS, self);
        }
        setPhase(cluster, "Ready");
    }

    private boolean remove(JsonNode workspace, String cluster) {
        // Once the deletion is under way, waiting for bindings costs nothing, unlike asking about every resource again.
        if (catalog.isDeleting(cluster) && isWaitingForBindings(cluster)) {
            return false;
        }
        setPhase(cluster, "Deleting");
        boolean empty = true;
        for (Resource resource : DELETION_ORDER) {
            empty &= contents.purge(cluster, resource);
        }
        if (empty) {
            contents.purge(cluster, Builtin.LOGICAL_CLUSTERS);
            contents.namespaces(cluster).forEach(name -> namespaces.remove(RealName.of(cluster, name)));
            namespaces.remove(RealName.grantsOf(cluster));
            writer.edit(Builtin.WORKSPACES, workspace, copy -> Writer.release(copy, FINALIZER));
        }
        return empty;
    }

    private boolean isWaitingForBindings(String cluster) {
        List<JsonNode> bindings = catalog.mirror(Builtin.BINDINGS).in(cluster).toList();
        return !bindings.isEmpty() && bindings.stream().allMatch(Meta::isDeleting);
    }

    private void setPhase(String cluster, String phase) {
        catalog.mirror(Builtin.LOGICAL_CLUSTERS)
                .get(new Key(cluster, Catalog.SELF))
                .ifPresent(self ->
                        writer.editStatus(Builtin.LOGICAL_CLUSTERS, self, status -> status.put("phase", phase)));
    }
}
