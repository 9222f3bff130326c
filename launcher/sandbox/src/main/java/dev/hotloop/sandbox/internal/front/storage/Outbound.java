package dev.hotloop.sandbox.internal.front.storage;

import dev.hotloop.sandbox.internal.front.storage.Resource.Placement;
import dev.hotloop.sandbox.internal.http.Reply;
import java.util.Optional;
import java.util.function.UnaryOperator;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** Turns the real server's answers to one request into a workspace's, leaving out what belongs elsewhere. */
record Outbound(Target target, View view, Definitions definitions) {

    Reply reply(Reply real) {
        if (!real.body().is("json") || !(Json.parse(real.body()) instanceof ObjectNode document)) {
            return real;
        }
        String kind = Json.text(document, "kind");
        if (kind.equals("Status") && Json.text(document, "apiVersion").equals("v1")) {
            return real.withBody(Json.body(status(document)));
        }
        boolean shown = true;
        if (isTable(document)) {
            shown = keepRows(document) || target.name().isEmpty();
        } else if (kind.endsWith("List") && Meta.name(document).isEmpty()) {
            keepItems(document);
        } else {
            shown = translate(document) && view.shows(document);
        }
        if (!shown) {
            throw Refusal.notFound(target.resource().id() + " \"" + target.name() + "\" not found");
        }
        return real.withBody(Json.body(real.body().contentType(), document));
    }

    /** One line of a watch; empty if it is not for this client. */
    Optional<String> event(String line) {
        if (!(Json.parse(line) instanceof ObjectNode event) || !(event.path("object") instanceof ObjectNode object)) {
            return Optional.empty();
        }
        String type = Json.text(event, "type");
        if (type.equals("ERROR") || type.equals("BOOKMARK")) {
            restoreKind(object);
        } else if (isTable(object) ? !keepRows(object) : !translate(object)) {
            return Optional.empty();
        } else if (!isTable(object) && !view.shows(object)) {
            if (!view.hasLeft(object, type.equals("DELETED"))) {
                return Optional.empty();
            }
            event.put("type", "DELETED");
        }
        return Optional.of(event.toString());
    }

    private JsonNode status(ObjectNode status) {
        String text = RealName.hide(target.cluster(), status.toString());
        return Json.parse(
                target.is(Builtin.CLUSTER_ROLE_BINDINGS) ? text.replace("rolebindings", "clusterrolebindings") : text);
    }

    private static boolean isTable(JsonNode document) {
        return Json.text(document, "kind").equals("Table")
                && Json.text(document, "apiVersion").startsWith("meta.k8s.io/");
    }

    private void keepItems(ObjectNode list) {
        restoreKind(list);
        list.withArrayProperty("items").removeIf(item -> !translate(item) || !view.shows(item));
        list.withObjectProperty("metadata").remove("remainingItemCount");
    }

    /** Tells whether any row is left. */
    private boolean keepRows(ObjectNode table) {
        ArrayNode kept = table.arrayNode();
        for (JsonNode row : table.path("rows")) {
            JsonNode object = row.path("object");
            if (translate(object) && view.shows(object)) {
                ((ObjectNode) row)
                        .set(
                                "cells",
                                Json.parse(RealName.hide(
                                        Meta.cluster(object), row.path("cells").toString())));
                kept.add(row);
            }
        }
        table.set("rows", kept);
        table.withObjectProperty("metadata").remove("remainingItemCount");
        return !kept.isEmpty();
    }

    /** Translates an object in place, and tells whether it belongs to the logical cluster that was asked about. */
    boolean translate(JsonNode object) {
        String cluster = clusterOf(object.path("metadata")).orElse("");
        if (cluster.isEmpty() || !(target.everywhere() || target.cluster().equals(cluster))) {
            return false;
        }
        String prefix = RealName.of(cluster, "");
        UnaryOperator<String> shown = name -> name.startsWith(prefix) ? name.substring(prefix.length()) : name;
        ObjectNode metadata = (ObjectNode) object.path("metadata");
        metadata.withObjectProperty("annotations").put(Meta.CLUSTER, cluster);
        if (target.resource().namespaced()) {
            Json.edit(metadata, "namespace", shown);
        } else {
            metadata.remove("namespace");
        }
        if (target.resource().placement() == Placement.PREFIXED) {
            Json.edit(metadata, "name", shown);
            Json.edit(metadata, "generateName", shown);
            Json.edit(metadata.path("labels"), "kubernetes.io/metadata.name", shown);
        }
        restoreKind(object);
        References.rename(target.resource(), object, shown);
        WebhookTargets.restore(target.resource(), object);
        if (References.subjectOfEvent(target.resource(), object) instanceof ObjectNode subject
                && definitions.isClusterScoped(subject)) {
            subject.remove("namespace");
        }
        return true;
    }

    private Optional<String> clusterOf(JsonNode metadata) {
        return switch (target.resource().placement()) {
            case NAMESPACED, WITH_DEFAULT -> RealName.clusterOf(Json.text(metadata, "namespace"));
            case PREFIXED -> RealName.clusterOf(Json.text(metadata, "name"));
            case GRANTS -> RealName.clusterOfGrants(Json.text(metadata, "namespace"));
        };
    }

    private void restoreKind(JsonNode object) {
        if (target.is(Builtin.CLUSTER_ROLE_BINDINGS)) {
            Json.edit(object, "kind", kind -> kind.startsWith("RoleBinding") ? "Cluster" + kind : kind);
        }
    }
}
