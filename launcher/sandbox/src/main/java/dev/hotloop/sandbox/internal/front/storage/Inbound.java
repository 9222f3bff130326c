package dev.hotloop.sandbox.internal.front.storage;

import dev.hotloop.sandbox.internal.front.storage.Resource.Placement;
import dev.hotloop.sandbox.internal.http.Body;
import dev.hotloop.sandbox.internal.http.Request;
import java.util.Arrays;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Turns a workspace's request into one for the real server. {@link Outbound} is the way back. */
record Inbound(Definitions definitions) {
    private static final Pattern SELECTOR_TERM = Pattern.compile("(?<=^|,)([\\w.]+)(!=|==|=)([^,]*)");

    Request request(Target target, Request request) {
        Request real = request.withPath(target.realPath())
                .withHeader("accept", jsonOnly(request.header("accept")))
                .withParameter("fieldSelector", fieldSelector(target, request.parameter("fieldSelector")))
                // A table's rows are told apart by their objects' metadata.
                .withParameter(
                        "includeObject", request.parameter("includeObject").replace("None", ""));
        Body body = request.body();
        if (body.isEmpty() || request.method().equals("DELETE") || body.is("protobuf")) {
            return real;
        }
        JsonNode document = Json.parse(body);
        if (document instanceof ObjectNode object) {
            translate(target, object);
        } else if (body.is("json-patch")) {
            document.forEach(step ->
                    References.renameSubjects(target.resource(), step, name -> RealName.of(target.cluster(), name)));
        }
        return real.withBody(Json.body(body.contentType(), document));
    }

    /** Protobuf and YAML cannot be translated. A client that takes nothing else gets the real server's 406. */
    private static String jsonOnly(String accept) {
        String kept = Arrays.stream(accept.split(","))
                .filter(type -> type.contains("application/json") || type.contains("*/*"))
                .collect(Collectors.joining(","));
        if (kept.isEmpty() && !accept.isBlank()) {
            throw new Refusal(406, "NotAcceptable", "only application/json is served, not " + accept);
        }
        return kept;
    }

    private static String fieldSelector(Target target, String selector) {
        if (selector.isEmpty() || target.everywhere()) {
            return selector;
        }
        return SELECTOR_TERM.matcher(selector).replaceAll(term -> {
            String field = term.group(1);
            String value = term.group(3);
            if (field.endsWith(".namespace") && target.resource().namespaced()) {
                value = RealName.of(target.cluster(), value.isEmpty() ? "default" : value);
            } else if (field.equals("metadata.name") && target.resource().placement() == Placement.PREFIXED) {
                value = RealName.of(target.cluster(), value);
            }
            return Matcher.quoteReplacement(field + term.group(2) + value);
        });
    }

    /** Touches only the fields that are there, because the object may be a patch. */
    private void translate(Target target, ObjectNode object) {
        UnaryOperator<String> real = name -> RealName.of(target.cluster(), name);
        if (object.path("metadata") instanceof ObjectNode metadata) {
            translateMetadata(target, metadata, real);
        }
        if (target.is(Builtin.CLUSTER_ROLE_BINDINGS)) {
            Json.edit(object, "kind", kind -> kind.replace("ClusterRoleBinding", "RoleBinding"));
        }
        References.rename(target.resource(), object, real);
        // The server wants an Event in the namespace of its subject, and cluster-scoped subjects are really in
        // `default`.
        if (References.subjectOfEvent(target.resource(), object) instanceof ObjectNode subject
                && subject.has("kind")
                && Json.text(subject, "namespace").isEmpty()) {
            subject.put("namespace", real.apply("default"));
        }
    }

    private void translateMetadata(Target target, ObjectNode metadata, UnaryOperator<String> real) {
        if (metadata.path("annotations") instanceof ObjectNode annotations
                && annotations.remove(Meta.CLUSTER) != null
                && annotations.isEmpty()) {
            metadata.remove("annotations");
        }
        if (target.resource().namespaced()) {
            Json.edit(metadata, "namespace", real);
            refuseUnreachableOwners(target, metadata);
        } else {
            metadata.remove("namespace");
        }
        if (target.resource().placement() == Placement.PREFIXED) {
            Json.edit(metadata, "name", real);
            Json.edit(metadata, "generateName", real);
        }
    }

    /** The real collector would not find such an owner, and would delete the child at once. */
    private void refuseUnreachableOwners(Target target, ObjectNode metadata) {
        if (!target.namespace().equals("default")
                && metadata.path("ownerReferences").valueStream().anyMatch(definitions::isKeptWithDefault)) {
            throw Refusal.lacking("a cluster-scoped owner for an object outside the namespace default");
        }
    }
}
