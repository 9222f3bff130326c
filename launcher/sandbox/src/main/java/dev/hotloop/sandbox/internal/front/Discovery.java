package dev.hotloop.sandbox.internal.front;

import dev.hotloop.sandbox.internal.front.storage.Json;
import dev.hotloop.sandbox.internal.front.storage.Refusal;
import dev.hotloop.sandbox.internal.front.storage.Resource;
import dev.hotloop.sandbox.internal.http.Reply;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** Describes the resources that one URL serves. Only the plain format, which every client falls back to. */
record Discovery(List<Resource> resources) {
    private static final List<String> VERBS =
            List.of("create", "delete", "deletecollection", "get", "list", "patch", "update", "watch");

    /** Answers {@code /api}, {@code /api/v1}, {@code /apis}, {@code /apis/GROUP} and {@code /apis/GROUP/VERSION}. */
    Reply answer(List<String> path) {
        String root = path.isEmpty() ? "" : path.get(0);
        ObjectNode document = switch (root + "/" + path.size()) {
            case "api/1" -> document("APIVersions").set("versions", Json.array(List.of("v1")));
            case "api/2" -> resourcesOf("", path.get(1));
            case "apis/1" ->
                document("APIGroupList")
                        .set("groups", Json.array(groups().map(this::group).toList()));
            case "apis/2" -> document("APIGroup").setAll(group(path.get(1)));
            case "apis/3" -> resourcesOf(path.get(1), path.get(2));
            default -> throw Refusal.noSuchResource();
        };
        return new Reply(200, Json.body(document));
    }

    private Stream<String> groups() {
        return resources.stream()
                .map(resource -> resource.id().group())
                .filter(group -> !group.isEmpty())
                .distinct();
    }

    private ObjectNode group(String name) {
        List<ObjectNode> versions = in(name).flatMap(resource -> resource.versions().stream())
                .distinct()
                .map(version ->
                        Json.object().put("groupVersion", name + "/" + version).put("version", version))
                .toList();
        if (versions.isEmpty()) {
            throw Refusal.noSuchResource();
        }
        return Json.object()
                .put("name", name)
                .set("versions", Json.array(versions))
                .set("preferredVersion", versions.get(0));
    }

    private ObjectNode resourcesOf(String group, String version) {
        ObjectNode list =
                document("APIResourceList").put("groupVersion", group.isEmpty() ? version : group + "/" + version);
        ArrayNode entries = list.putArray("resources");
        in(group).filter(resource -> resource.versions().contains(version)).forEach(resource -> {
            entry(entries, resource, resource.id().plural(), VERBS)
                    .put("singularName", resource.kind().toLowerCase(Locale.ROOT))
                    .set("shortNames", Json.array(resource.shortNames()))
                    .set("categories", Json.array(resource.categories()));
            if (resource.subresources().contains("status")) {
                entry(entries, resource, resource.id().plural() + "/status", List.of("get", "patch", "update"));
            }
        });
        if (entries.isEmpty() && !(group.isEmpty() && version.equals("v1"))) {
            throw Refusal.noSuchResource();
        }
        return list;
    }

    private static ObjectNode entry(ArrayNode entries, Resource resource, String name, List<String> verbs) {
        return entries.addObject()
                .put("name", name)
                .put("singularName", "")
                .put("namespaced", resource.namespaced())
                .put("kind", resource.kind())
                .set("verbs", Json.array(verbs));
    }

    private Stream<Resource> in(String group) {
        return resources.stream().filter(resource -> resource.id().group().equals(group));
    }

    private static ObjectNode document(String kind) {
        return Json.object().put("kind", kind).put("apiVersion", "v1");
    }
}
