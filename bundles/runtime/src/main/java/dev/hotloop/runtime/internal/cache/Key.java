package dev.hotloop.runtime.internal.cache;

import dev.hotloop.runtime.Request;

/** Where an object is. The namespace is empty for a cluster-scoped one. */
public record Key(String cluster, String namespace, String name) {
    /**
     * Starts the name of a cluster that stands for one tenant's namespaces on a service cluster. What is read under such
     * a name is keyed by its namespace, up to {@link #PREFIX_END}, whatever else it says.
     */
    public static final String BY_NAMESPACE = "@";

    public static final String PREFIX_END = "--";

    /** A Namespace goes by its own name. */
    static Key byNamespace(String namespace, String name) {
        String place = namespace.isEmpty() ? name : namespace;
        return new Key(BY_NAMESPACE + place.substring(0, Math.max(0, place.indexOf(PREFIX_END))), namespace, name);
    }

    public Request request(String workspace) {
        return new Request(cluster, workspace, namespace, name);
    }

    @Override
    public String toString() {
        return namespace.isEmpty() ? name : namespace + "/" + name;
    }
}
