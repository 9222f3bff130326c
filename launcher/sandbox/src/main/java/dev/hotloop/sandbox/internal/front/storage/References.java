package dev.hotloop.sandbox.internal.front.storage;

import java.util.function.UnaryOperator;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.MissingNode;

/** The places where one object names a namespace or a ClusterRole, both of which the real server calls otherwise. */
final class References {
    /** The one ClusterRole that workspaces share with the real server. */
    private static final String CLUSTER_ADMIN = "cluster-admin";

    private References() {}

    /** Passes each such name through the function, in either direction. */
    static void rename(Resource resource, JsonNode object, UnaryOperator<String> change) {
        for (JsonNode owner : object.path("metadata").path("ownerReferences")) {
            String type = Json.text(owner, "apiVersion") + " " + Json.text(owner, "kind");
            if (type.equals("v1 Namespace") || type.equals("rbac.authorization.k8s.io/v1 ClusterRole")) {
                Json.edit(owner, "name", change);
            }
        }
        if (isBinding(resource)) {
            object.path("subjects").forEach(subject -> Json.edit(subject, "namespace", change));
            if (Json.text(object, "roleRef", "kind").equals("ClusterRole")) {
                Json.edit(
                        object.path("roleRef"), "name", name -> name.equals(CLUSTER_ADMIN) ? name : change.apply(name));
            }
        }
        Json.edit(subjectOfEvent(resource, object), "namespace", change);
    }

    /** The same for the namespaces of a binding's subjects in one step of a JSON patch. */
    static void renameSubjects(Resource resource, JsonNode step, UnaryOperator<String> change) {
        String path = Json.text(step, "path");
        if (isBinding(resource) && path.startsWith("/subjects")) {
            step.findParents("namespace").forEach(subject -> Json.edit(subject, "namespace", change));
            if (path.endsWith("/namespace")) {
                Json.edit(step, "value", change);
            }
        }
    }

    private static boolean isBinding(Resource resource) {
        return resource.equals(Builtin.ROLE_BINDINGS) || resource.equals(Builtin.CLUSTER_ROLE_BINDINGS);
    }

    /** A missing node if the object is no Event. */
    static JsonNode subjectOfEvent(Resource resource, JsonNode object) {
        if (resource.equals(Builtin.EVENTS)) {
            return object.path("involvedObject");
        }
        return resource.equals(Builtin.NEW_EVENTS) ? object.path("regarding") : MissingNode.getInstance();
    }
}
