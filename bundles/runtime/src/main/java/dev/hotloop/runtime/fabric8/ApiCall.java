package dev.hotloop.runtime.fabric8;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.hotloop.runtime.ApiException;
import dev.hotloop.runtime.Client;
import dev.hotloop.runtime.Json;
import dev.hotloop.runtime.Kind;
import dev.hotloop.runtime.Meta;
import dev.hotloop.runtime.Selector;
import dev.hotloop.runtime.Untyped;
import dev.hotloop.runtime.spi.RawClient;
import io.fabric8.kubernetes.client.http.StandardHttpRequest;
import java.net.URLDecoder;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * One request of fabric8's, carried out as calls of the runtime's client. Its URL is taken apart and never sent, so it
 * cannot lead out of the workspace, and each write meets the same rights, fencing and recording as any other.
 */
final class ApiCall {
    private static final Pattern DISCOVERY = Pattern.compile("/version|/api(/v1)?|/apis(/[a-z0-9][a-z0-9.-]*){0,2}");
    /** A Namespace has two subresources, which would otherwise read as kinds within it. */
    private static final Pattern RESOURCE =
            Pattern.compile("(?<api>/api|/apis/(?<group>[a-z0-9][a-z0-9.-]*))/(?<version>[a-z0-9]+)"
                    + "(/namespaces/(?<namespace>[a-z0-9-]+)(?!/status$|/finalize$))?"
                    + "/(?<plural>[a-z0-9-]+)(/(?<name>[^/]+)(/(?<subresource>(?!proxy$)[a-z]+))?)?");

    private final StandardHttpRequest request;
    private final Map<String, String> query = new HashMap<>();
    private final ObjectNode deleteOptions;
    private final RawClient client;

    ApiCall(RawClient caller, StandardHttpRequest request) {
        this.request = request;
        for (String pair : rawQuery().split("&", -1)) {
            String[] parts = pair.split("=", 2);
            query.put(parts[0], parts.length == 1 ? "" : URLDecoder.decode(parts[1], UTF_8));
        }
        this.deleteOptions = request.method().equals("DELETE") && body().isObject() ? object() : Json.object();
        Client live = caller.live();
        live = query.containsKey("fieldManager") ? live.as(query.get("fieldManager")) : live;
        boolean dryRun =
                query.containsKey("dryRun") || !deleteOptions.path("dryRun").isEmpty();
        this.client = (RawClient) (dryRun ? live.dryRun() : live);
    }

    /** @return the body of the answer */
    byte[] perform() {
        String path = request.uri().getPath().replaceFirst("/$", "");
        if (query.containsKey("watch") || "true".equals(query.get("follow"))) {
            throw BoundHttpClient.noStreams();
        }
        if (!BoundHttpClient.HOST.equals(request.uri().getHost()) || query.containsKey("shardSelector")) {
            throw unsupported();
        }
        if (request.method().equals("GET") && DISCOVERY.matcher(path).matches()) {
            return client.discover(path);
        }
        Matcher url = RESOURCE.matcher(path);
        if (!url.matches()) {
            throw unsupported();
        }
        Kind<Untyped> kind = kindAt(url);
        String namespace = part(url, "namespace");
        String name = part(url, "name");
        String subresource = part(url, "subresource");
        Untyped target = Untyped.of(kind, Meta.named(name).withNamespace(namespace.isEmpty() ? null : namespace));
        boolean review = request.method().equals("POST") && kind.group().matches("auth(entic|oriz)ation\\.k8s\\.io");
        if (review || !(subresource.isEmpty() || subresource.equals("status"))) {
            if (request.method().equals("PATCH") && !Patches.isJsonPatch(request.getContentType())) {
                throw new UnsupportedOperationException(
                        "Use a JSON patch or an update for the subresource " + subresource + ".");
            }
            return client.send(request.method(), target, subresource, rawQuery(), body());
        }
        return Json.bytes(name.isEmpty() ? onCollection(target) : onObject(target, !subresource.isEmpty()));
    }

    private Object onCollection(Untyped target) {
        Kind<Untyped> kind = target.kind();
        return switch (request.method()) {
            case "GET" -> listOf(kind.apiVersion(), kind.name() + "List", list(target));
            case "POST" -> {
                Untyped object = sentFor(target);
                object.json().withObjectProperty("metadata").remove("uid");
                yield client.create(object);
            }
            case "DELETE" ->
                listOf(
                        "v1",
                        "List",
                        list(target).stream()
                                .filter(object -> client.delete(object, deleteOptions))
                                .toList());
            default -> throw unsupported();
        };
    }

    private Untyped onObject(Untyped target, boolean status) {
        return switch (request.method()) {
            case "GET" -> get(target);
            case "PUT" -> edit(target, status, stored -> object());
            case "PATCH" ->
                Patches.isApply(request.getContentType())
                        ? apply(sentFor(target), status)
                        : edit(target, status, stored -> Patches.apply(request.getContentType(), body(), stored));
            case "DELETE" -> {
                if (status) {
                    throw unsupported();
                }
                Untyped object = get(target);
                if (!client.delete(object, deleteOptions)) {
                    throw notFound(target);
                }
                yield object;
            }
            default -> throw unsupported();
        };
    }

    private Untyped get(Untyped target) {
        Meta meta = target.metadata();
        return client.get(target.kind(), Objects.requireNonNullElse(meta.namespace(), ""), meta.name())
                .orElseThrow(() -> notFound(target));
    }

    /** All at once, since a server may ignore {@code limit}. */
    private List<Untyped> list(Untyped target) {
        Selector selector = Selector.labels(query.getOrDefault("labelSelector", ""))
                .and(Selector.fields(query.getOrDefault("fieldSelector", "")));
        String namespace = target.metadata().namespace();
        return client.list(target.kind(), namespace == null ? selector : selector.and(Selector.namespace(namespace)));
    }

    /** A UID or resource version in the changed object is a precondition, as it is for the server. */
    private Untyped edit(Untyped target, boolean status, UnaryOperator<ObjectNode> change) {
        UnaryOperator<Untyped> checked = stored -> {
            ObjectNode changed = change.apply(stored.json().deepCopy());
            for (String field : List.of("uid", "resourceVersion")) {
                JsonNode expected = changed.path("metadata").path(field);
                if (!expected.asString("").isEmpty()
                        && !expected.equals(stored.json().path("metadata").path(field))) {
                    throw new ApiException.Conflict(
                            describe(target) + " has changed since it was read. Read it again.", List.of());
                }
            }
            return new Untyped(stored.kind(), changed);
        };
        return status ? client.editStatus(target, checked) : client.edit(target, checked);
    }

    private Untyped apply(Untyped desired, boolean status) {
        if (desired.json().path("metadata").hasNonNull("resourceVersion")) {
            throw new UnsupportedOperationException(
                    "An apply cannot have a resourceVersion. Leave it out, or use update or edit.");
        }
        if (status) {
            return client.applyStatus(desired, desired.json().withObjectProperty("status"));
        }
        return "true".equals(query.get("force")) ? client.forceApply(desired) : client.apply(desired);
    }

    /** The object in the request, in the place that the URL names. */
    private Untyped sentFor(Untyped target) {
        ObjectNode object = object();
        ObjectNode metadata = object.withObjectProperty("metadata");
        Meta place = target.metadata();
        if (place.namespace() != null) {
            metadata.put("namespace", place.namespace());
        }
        if (!place.name().isEmpty()) {
            metadata.put("name", place.name());
        }
        return new Untyped(target.kind(), object);
    }

    /** The controller's own kinds come first, since only they know their export. */
    private Kind<Untyped> kindAt(Matcher url) {
        String group = part(url, "group");
        String version = url.group("version");
        String plural = url.group("plural");
        return Stream.concat(client.kinds().stream(), Models.KINDS.stream())
                .filter(kind -> kind.group().equals(group)
                        && kind.version().equals(version)
                        && kind.plural().equals(plural))
                .map(Kind::untyped)
                .findFirst()
                .orElseGet(() -> discovered(url.group("api") + "/" + version, group, version, plural));
    }

    private Kind<Untyped> discovered(String path, String group, String version, String plural) {
        // Not a 404, which fabric8 would report as an object that is absent.
        ApiException unknown = new ApiException.Invalid(client.workspace() + " does not serve " + plural + " at " + path
                + " to this client. Claim the kind, or watch it if another export serves it.");
        JsonNode served;
        try {
            served = Json.parse(client.discover(path)).path("resources");
        } catch (ApiException.NotFound e) {
            throw unknown;
        }
        JsonNode found = served.valueStream()
                .filter(resource -> resource.path("name").asString("").equals(plural))
                .findFirst()
                .orElseThrow(() -> unknown);
        boolean namespaced = found.path("namespaced").asBoolean(false);
        return new Kind<>(group, version, found.path("kind").asString(""), plural, namespaced, "", Untyped.class);
    }

    private static ObjectNode listOf(String apiVersion, String kind, List<Untyped> items) {
        ObjectNode list = Json.object().put("apiVersion", apiVersion).put("kind", kind);
        list.putObject("metadata");
        return list.set("items", Json.tree(items));
    }

    /** A missing node if there is none. */
    private JsonNode body() {
        if (request.body() != null && request.bodyString() == null) {
            throw new UnsupportedOperationException("The body of a request must be JSON text.");
        }
        return Json.parse(Objects.requireNonNullElse(request.bodyString(), ""));
    }

    private ObjectNode object() {
        if (body() instanceof ObjectNode object) {
            return object;
        }
        throw new ApiException.Invalid("The body of the request must be a JSON object.");
    }

    private String rawQuery() {
        return Objects.requireNonNullElse(request.uri().getRawQuery(), "");
    }

    private static String part(Matcher url, String name) {
        return Objects.requireNonNullElse(url.group(name), "");
    }

    private String describe(Untyped target) {
        return target.kind().name() + " " + target.metadata().name() + " in " + client.workspace();
    }

    private ApiException notFound(Untyped target) {
        return new ApiException.NotFound(describe(target) + " does not exist.");
    }

    private UnsupportedOperationException unsupported() {
        return new UnsupportedOperationException(request.method() + " " + request.uri() + " is not supported. This"
                + " client reaches only the objects of " + client.workspace() + ", their subresources and discovery.");
    }
}
