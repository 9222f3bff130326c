package dev.hotloop.runtime;

/**
 * Names one object of a controller's kind. The requests that a controller is given are complete. One that it makes, in
 * a {@link Mapper} or for a {@link Queue}, needs either cluster or workspace; the cluster wins.
 *
 * @param cluster the workspace's opaque id. Key any state by this: a workspace that is made again keeps its path.
 * @param workspace the workspace's path, such as {@code root:shop}
 * @param namespace empty for a cluster-scoped kind
 */
public record Request(String cluster, String workspace, String namespace, String name) {
    /** The name that stands for every object of the controller's kind in a workspace. */
    public static final String ALL = "*";

    /** A cluster-scoped object in the workspace with that path. */
    public static Request at(String workspace, String name) {
        return new Request("", workspace, "", name);
    }

    /** A cluster-scoped object in the workspace with that id. */
    public static Request inCluster(String cluster, String name) {
        return new Request(cluster, "", "", name);
    }

    /** A cluster-scoped object in the same workspace as this one. */
    public Request sibling(String otherName) {
        return sibling("", otherName);
    }

    public Request sibling(String otherNamespace, String otherName) {
        return new Request(cluster, workspace, otherNamespace, otherName);
    }

    /** Every object of the controller's kind in this workspace. */
    public Request all() {
        return sibling(ALL);
    }

    @Override
    public String toString() {
        return (workspace.isEmpty() ? cluster : workspace) + " "
                + (namespace.isEmpty() ? name : namespace + "/" + name);
    }
}
