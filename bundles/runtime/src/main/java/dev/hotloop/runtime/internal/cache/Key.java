package dev.hotloop.runtime.internal.cache;

import dev.hotloop.runtime.Request;

/** Where an object is. The namespace is empty for a cluster-scoped one. */
public record Key(String cluster, String namespace, String name) {
    public Request request(String workspace) {
        return new Request(cluster, workspace, namespace, name);
    }

    @Override
    public String toString() {
        return namespace.isEmpty() ? name : namespace + "/" + name;
    }
}
