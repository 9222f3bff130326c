package dev.hotloop.sandbox.internal.front.storage;

import java.util.List;

/**
 * A resource that workspaces can serve.
 *
 * @param versions those that are served, the preferred one first
 */
public record Resource(
        GroupResource id,
        List<String> versions,
        String kind,
        Placement placement,
        List<String> subresources,
        List<String> shortNames,
        List<String> categories) {

    /** Where the real server keeps a workspace's objects of one resource. */
    public enum Placement {
        /** In the real namespace that stands for theirs. */
        NAMESPACED,
        /** Cluster-scoped to clients, but kept with {@code default}, since an owner must be in its children's namespace. */
        WITH_DEFAULT,
        /** Cluster-scoped on the real server too, with the logical cluster in front of the name. */
        PREFIXED,
        /** ClusterRoleBindings: kept as RoleBindings in a namespace of their own, so that they hold in one workspace. */
        GRANTS
    }

    public boolean namespaced() {
        return placement == Placement.NAMESPACED;
    }

    public String apiVersion() {
        return id.group().isEmpty() ? versions.get(0) : id.group() + "/" + versions.get(0);
    }
}
