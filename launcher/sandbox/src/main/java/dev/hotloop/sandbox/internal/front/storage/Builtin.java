package dev.hotloop.sandbox.internal.front.storage;

import static dev.hotloop.sandbox.internal.front.storage.Resource.Placement.GRANTS;
import static dev.hotloop.sandbox.internal.front.storage.Resource.Placement.NAMESPACED;
import static dev.hotloop.sandbox.internal.front.storage.Resource.Placement.PREFIXED;
import static dev.hotloop.sandbox.internal.front.storage.Resource.Placement.WITH_DEFAULT;

import dev.hotloop.sandbox.internal.front.storage.Resource.Placement;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;

/** The resources that every workspace serves without a binding. */
public final class Builtin {
    private static final String RBAC = "rbac.authorization.k8s.io";

    public static final Resource NAMESPACES =
            kubernetes("", "Namespace", PREFIXED, List.of("status", "finalize"), "ns");
    public static final Resource EVENTS = kubernetes("", "Event", NAMESPACED, List.of(), "ev");
    public static final Resource NEW_EVENTS = kubernetes("events.k8s.io", "Event", NAMESPACED, List.of(), "ev");
    public static final Resource ROLE_BINDINGS = kubernetes(RBAC, "RoleBinding", NAMESPACED, List.of());
    public static final Resource CLUSTER_ROLE_BINDINGS = kubernetes(RBAC, "ClusterRoleBinding", GRANTS, List.of());

    public static final Resource WORKSPACES = kcp("tenancy.kcp.io", "v1alpha1", "Workspace", "ws");
    public static final Resource LOGICAL_CLUSTERS = kcp("core.kcp.io", "v1alpha1", "LogicalCluster");
    public static final Resource SCHEMAS = kcp("apis.kcp.io", "v1alpha1", "APIResourceSchema");
    public static final Resource EXPORTS = kcp("apis.kcp.io", "v1alpha2", "APIExport");
    public static final Resource BINDINGS = kcp("apis.kcp.io", "v1alpha2", "APIBinding");
    public static final Resource SLICES = kcp("apis.kcp.io", "v1alpha1", "APIExportEndpointSlice");

    static final List<Resource> WEBHOOKS = Stream.of("Mutating", "Validating")
            .map(type -> kubernetes("admissionregistration.k8s.io", type + "WebhookConfiguration", PREFIXED, List.of()))
            .toList();

    /** Those that the real server has by itself. */
    public static final List<Resource> KUBERNETES = List.of(
            kubernetes("", "ConfigMap", NAMESPACED, List.of(), "cm"),
            kubernetes("", "Secret", NAMESPACED, List.of()),
            kubernetes("", "ServiceAccount", NAMESPACED, List.of("token"), "sa"),
            EVENTS,
            NEW_EVENTS,
            kubernetes("coordination.k8s.io", "Lease", NAMESPACED, List.of()),
            kubernetes(RBAC, "Role", NAMESPACED, List.of()),
            ROLE_BINDINGS,
            kubernetes(RBAC, "ClusterRole", PREFIXED, List.of()),
            CLUSTER_ROLE_BINDINGS,
            NAMESPACES);

    /** kcp's own, which the real server holds as custom resources. */
    public static final List<Resource> KCP = List.of(WORKSPACES, LOGICAL_CLUSTERS, EXPORTS, BINDINGS, SCHEMAS, SLICES);

    public static final List<Resource> ALL =
            Stream.of(WEBHOOKS, KUBERNETES, KCP).flatMap(List::stream).toList();

    private Builtin() {}

    public static Optional<Resource> find(GroupResource id) {
        return ALL.stream().filter(resource -> resource.id().equals(id)).findFirst();
    }

    private static Resource kubernetes(
            String group, String kind, Placement placement, List<String> subresources, String... shortNames) {
        return new Resource(
                id(group, kind), List.of("v1"), kind, placement, subresources, List.of(shortNames), List.of());
    }

    private static Resource kcp(String group, String version, String kind, String... shortNames) {
        return new Resource(
                id(group, kind),
                List.of(version),
                kind,
                WITH_DEFAULT,
                List.of("status"),
                List.of(shortNames),
                List.of("kcp"));
    }

    private static GroupResource id(String group, String kind) {
        return new GroupResource(group, kind.toLowerCase(Locale.ROOT) + "s");
    }
}
