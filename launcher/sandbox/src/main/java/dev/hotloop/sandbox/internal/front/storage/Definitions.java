package dev.hotloop.sandbox.internal.front.storage;

import dev.hotloop.sandbox.internal.front.storage.Resource.Placement;
import dev.hotloop.sandbox.internal.http.Reply;
import dev.hotloop.sandbox.internal.http.Request;
import dev.hotloop.sandbox.internal.http.Upstream;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * The CustomResourceDefinitions behind kcp's own kinds and the exported ones: one for each group and plural, shared by
 * all exports, always namespaced, and never removed. Read by any thread, changed by one at a time.
 */
public final class Definitions {
    private static final String LABEL = "sandbox.hotloop.dev/scope";
    private static final String SOURCE = "sandbox.hotloop.dev/source";
    private static final List<String> PATH = List.of("apis", "apiextensions.k8s.io", "v1", "customresourcedefinitions");

    private final Map<GroupResource, Resource> established = new ConcurrentHashMap<>();
    private final Map<GroupResource, JsonNode> following = new HashMap<>();
    private final Upstream upstream;
    private final Runnable onNewKind;

    /** Finds again those that an earlier start made. */
    public Definitions(Upstream upstream, Runnable onNewKind) {
        this.upstream = upstream;
        this.onNewKind = onNewKind;
        JsonNode all = call(Request.of("GET").withPath(PATH).withParameter("labelSelector", LABEL));
        all.path("items").forEach(this::noteIfEstablished);
    }

    public Optional<Resource> find(GroupResource id) {
        return Optional.ofNullable(established.get(id));
    }

    /**
     * Takes one step towards serving a resource by this schema, and tells whether it is served now.
     *
     * @param schema the {@code spec} of an APIResourceSchema
     * @throws Refusal if the real server rejects it
     */
    public synchronized boolean define(JsonNode schema) {
        GroupResource id = idOf(schema);
        if (schema.equals(following.get(id))) {
            return true;
        }
        following.remove(id);
        String source = Digest.of(schema.toString());
        List<String> path =
                Stream.concat(PATH.stream(), Stream.of(id.toString())).toList();
        Reply reply = upstream.send(Request.of("GET").withPath(path));
        if (reply.status() == 404) {
            call(Request.of("POST").withPath(PATH).withBody(Json.body(definition(schema, source))));
            onNewKind.run();
            return false;
        }
        JsonNode live = Json.parseOk(reply);
        if (Json.text(live, "metadata", "labels", LABEL).isEmpty()) {
            throw Refusal.conflict(id + " is already defined on the sandbox's plain API server; use another group");
        }
        if (!Json.text(live, "metadata", "annotations", SOURCE).equals(source)) {
            live = call(
                    Request.of("PUT").withPath(path).withBody(Json.body(replacing(live, definition(schema, source)))));
        }
        boolean served = noteIfEstablished(live);
        if (served) {
            following.put(id, schema);
        }
        return served;
    }

    /** Whether a reference, with its {@code apiVersion} and {@code kind}, is to a kind that has no namespaces. */
    boolean isClusterScoped(JsonNode reference) {
        return resolve(reference).filter(resource -> !resource.namespaced()).isPresent();
    }

    boolean isKeptWithDefault(JsonNode reference) {
        return resolve(reference)
                .filter(resource -> resource.placement() == Placement.WITH_DEFAULT)
                .isPresent();
    }

    private Optional<Resource> resolve(JsonNode reference) {
        String apiVersion = Json.text(reference, "apiVersion");
        String group = apiVersion.substring(0, Math.max(0, apiVersion.indexOf('/')));
        String kind = Json.text(reference, "kind");
        return Stream.concat(Builtin.KUBERNETES.stream(), established.values().stream())
                .filter(resource -> resource.kind().equals(kind)
                        && (apiVersion.isEmpty() || resource.id().group().equals(group)))
                .findFirst();
    }

    public static GroupResource idOf(JsonNode spec) {
        return new GroupResource(Json.text(spec, "group"), Json.text(spec, "names", "plural"));
    }

    private static ObjectNode definition(JsonNode schema, String source) {
        ObjectNode definition = Json.object(
                "apiextensions.k8s.io/v1",
                "CustomResourceDefinition",
                idOf(schema).toString());
        definition.withObject("/metadata/labels").put(LABEL, Json.text(schema, "scope"));
        definition.withObject("/metadata/annotations").put(SOURCE, source);
        ObjectNode spec = definition
                .putObject("spec")
                .put("group", Json.text(schema, "group"))
                .put("scope", "Namespaced");
        spec.set("names", schema.path("names"));
        if (schema.has("conversion")) {
            spec.set("conversion", schema.path("conversion"));
        }
        ArrayNode versions = spec.putArray("versions");
        for (JsonNode version : schema.path("versions")) {
            ObjectNode copy = versions.addObject().setAll((ObjectNode) version);
            copy.putObject("schema").set("openAPIV3Schema", version.path("schema"));
        }
        return definition;
    }

    /** The server refuses to forget a version that it has stored, so dropped versions stay, unserved. */
    private static ObjectNode replacing(JsonNode live, ObjectNode definition) {
        definition
                .withObjectProperty("metadata")
                .put("resourceVersion", Json.text(live, "metadata", "resourceVersion"));
        ArrayNode versions = definition.withArray("/spec/versions");
        for (JsonNode old : live.at("/spec/versions")) {
            if (versions.valueStream().noneMatch(version -> version.path("name").equals(old.path("name")))) {
                versions.add(((ObjectNode) old).put("served", false).put("storage", false));
            }
        }
        return definition;
    }

    private boolean noteIfEstablished(JsonNode definition) {
        boolean ready = definition
                .at("/status/conditions")
                .valueStream()
                .anyMatch(c -> Json.text(c, "type").equals("Established")
                        && Json.text(c, "status").equals("True"));
        if (ready) {
            Resource resource = resourceOf(definition);
            established.put(resource.id(), resource);
        }
        return ready;
    }

    private static Resource resourceOf(JsonNode definition) {
        JsonNode spec = definition.path("spec");
        List<JsonNode> served = spec.path("versions")
                .valueStream()
                .filter(version -> version.path("served").asBoolean(false))
                .sorted(Comparator.comparing(version -> !version.path("storage").asBoolean(false)))
                .toList();
        boolean namespaced = Json.text(definition, "metadata", "labels", LABEL).equals("Namespaced");
        boolean status =
                served.stream().anyMatch(version -> version.path("subresources").has("status"));
        return new Resource(
                idOf(spec),
                served.stream().map(version -> Json.text(version, "name")).toList(),
                Json.text(spec, "names", "kind"),
                namespaced ? Placement.NAMESPACED : Placement.WITH_DEFAULT,
                status ? List.of("status") : List.of(),
                Json.strings(spec.at("/names/shortNames")),
                Json.strings(spec.at("/names/categories")));
    }

    private JsonNode call(Request request) {
        return Json.parseOk(upstream.send(request));
    }
}
