package dev.hotloop.runtime.internal.cache;

import dev.hotloop.runtime.Kind;

/** A kind as the server knows it, without the class that some bundle reads it as. */
public record ApiResource(String group, String version, String kind, String plural) {
    public static ApiResource of(Kind<?> kind) {
        return new ApiResource(kind.group(), kind.version(), kind.name(), kind.plural());
    }

    public String apiVersion() {
        return group.isEmpty() ? version : group + "/" + version;
    }

    /** Whether it is one of Kubernetes' own, which an export reaches by a claim. */
    public boolean builtIn() {
        return !group.contains(".") || group.endsWith(".k8s.io");
    }

    /** The URL path of the collection. An empty namespace means all, or none. */
    public String path(String namespace) {
        return (group.isEmpty() ? "/api/" : "/apis/" + group + "/")
                + version
                + (namespace.isEmpty() ? "" : "/namespaces/" + namespace)
                + "/"
                + plural;
    }

    @Override
    public String toString() {
        return group.isEmpty() ? plural : plural + "." + group;
    }
}
