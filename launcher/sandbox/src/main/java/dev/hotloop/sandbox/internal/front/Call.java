package dev.hotloop.sandbox.internal.front;

import dev.hotloop.sandbox.internal.front.storage.Builtin;
import dev.hotloop.sandbox.internal.front.storage.GroupResource;
import dev.hotloop.sandbox.internal.front.storage.Refusal;
import dev.hotloop.sandbox.internal.front.storage.Resource;
import dev.hotloop.sandbox.internal.front.storage.Target;
import dev.hotloop.sandbox.internal.http.Request;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * A request for a resource, as its URL and method describe it. Parts that it lacks are empty.
 *
 * @param verb as RBAC names it
 */
record Call(String verb, GroupResource id, String version, String namespace, String name, String subresource) {

    /** Empty for a path that stops short of a resource, as those of discovery do. */
    static Optional<Call> of(Request request) {
        List<String> path = request.path();
        boolean core = !path.isEmpty() && path.get(0).equals("api");
        int start = core ? 2 : 3;
        if (path.size() <= start) {
            return Optional.empty();
        }
        List<String> rest = path.subList(start, path.size());
        String namespace = "";
        if (rest.size() > 2
                && rest.get(0).equals("namespaces")
                && !(core && Builtin.NAMESPACES.subresources().contains(rest.get(2)))) {
            namespace = rest.get(1);
            rest = rest.subList(2, rest.size());
        }
        if (rest.size() > 3 || !(core || path.get(0).equals("apis"))) {
            throw Refusal.noSuchResource();
        }
        String name = rest.size() > 1 ? rest.get(1) : "";
        return Optional.of(new Call(
                verbOf(request, name),
                new GroupResource(core ? "" : path.get(1), rest.get(0)),
                path.get(start - 1),
                namespace,
                name,
                rest.size() > 2 ? rest.get(2) : ""));
    }

    private static String verbOf(Request request, String name) {
        boolean watch =
                request.query().containsKey("watch") && !Set.of("false", "0").contains(request.parameter("watch"));
        return switch (request.method()) {
            case "GET" -> !name.isEmpty() ? "get" : watch ? "watch" : "list";
            case "POST" -> "create";
            case "PUT" -> "update";
            case "PATCH" -> "patch";
            case "DELETE" -> name.isEmpty() ? "deletecollection" : "delete";
            default -> throw Refusal.notAllowed("the server does not allow the method " + request.method());
        };
    }

    boolean reads() {
        return verb.equals("get") || verb.equals("list") || verb.equals("watch");
    }

    Call withVerb(String other) {
        return new Call(other, id, version, namespace, name, subresource);
    }

    /** Refuses a call whose version, scope or subresource the resource does not have. */
    Target on(String cluster, Resource resource) {
        boolean scopeFits = resource.namespaced() ? !namespace.isEmpty() || name.isEmpty() : namespace.isEmpty();
        if (!scopeFits
                || !resource.versions().contains(version)
                || !(subresource.isEmpty() || resource.subresources().contains(subresource))) {
            throw Refusal.noSuchResource();
        }
        return new Target(cluster, resource, version, namespace, name, subresource);
    }
}
