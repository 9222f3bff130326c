package dev.hotloop.sandbox.internal.front.storage;

import java.util.ArrayList;
import java.util.List;
import tools.jackson.databind.JsonNode;

/**
 * What a request is about, as its client sees it. The namespace, name and subresource are empty where there is none.
 *
 * @param cluster the name of a logical cluster, or {@link #EVERYWHERE}
 */
public record Target(
        String cluster, Resource resource, String version, String namespace, String name, String subresource) {
    public static final String EVERYWHERE = "*";

    public static Target collection(String cluster, Resource resource) {
        return new Target(cluster, resource, resource.versions().get(0), "", "", "");
    }

    public static Target of(Resource resource, JsonNode object) {
        return collection(Meta.cluster(object), resource)
                .inNamespace(Json.text(object, "metadata", "namespace"))
                .named(Meta.name(object));
    }

    public Target inNamespace(String other) {
        return new Target(cluster, resource, version, other, name, subresource);
    }

    /** The object of that name itself, not a subresource. */
    public Target named(String other) {
        return new Target(cluster, resource, version, namespace, other, "");
    }

    public Target part(String other) {
        return new Target(cluster, resource, version, namespace, name, other);
    }

    public boolean everywhere() {
        return cluster.equals(EVERYWHERE);
    }

    public boolean is(Resource other) {
        return resource.id().equals(other.id());
    }

    /** Empty if the real server has to be asked across its namespaces. */
    String realNamespace() {
        if (everywhere()) {
            return "";
        }
        return switch (resource.placement()) {
            case NAMESPACED -> namespace.isEmpty() ? "" : RealName.of(cluster, namespace);
            case WITH_DEFAULT -> RealName.of(cluster, "default");
            case PREFIXED -> "";
            case GRANTS -> RealName.grantsOf(cluster);
        };
    }

    public List<String> realPath() {
        String group = resource.id().group();
        List<String> path =
                new ArrayList<>(group.isEmpty() ? List.of("api", version) : List.of("apis", group, version));
        if (!realNamespace().isEmpty()) {
            path.addAll(List.of("namespaces", realNamespace()));
        }
        path.add((is(Builtin.CLUSTER_ROLE_BINDINGS) ? Builtin.ROLE_BINDINGS : resource)
                .id()
                .plural());
        if (!name.isEmpty()) {
            path.add(resource.placement() == Resource.Placement.PREFIXED ? RealName.of(cluster, name) : name);
        }
        if (!subresource.isEmpty()) {
            path.add(subresource);
        }
        return path;
    }
}
