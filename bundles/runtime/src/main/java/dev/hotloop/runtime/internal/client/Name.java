package dev.hotloop.runtime.internal.client;

import dev.hotloop.runtime.ApiException;
import dev.hotloop.runtime.Json;
import dev.hotloop.runtime.Kind;
import dev.hotloop.runtime.Meta;
import dev.hotloop.runtime.internal.cache.Key;
import java.nio.charset.StandardCharsets;
import java.util.Base64;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * Which object a call means. Names often come from what tenants wrote, so one that would lead out of its place in a URL
 * is never sent.
 *
 * @param namespace empty for a cluster-scoped kind, whatever the caller said
 */
record Name(
        Kind<?> kind,
        String namespace,
        String name,
        @Nullable String uid) {
    private static final Pattern NAMESPACE = Pattern.compile("[a-z0-9-]*");

    Name {
        if (kind.namespaced() && namespace.isEmpty()) {
            throw new ApiException.Invalid(kind.name() + " " + name + " needs a namespace, such as default.");
        }
        namespace = kind.namespaced() ? namespace : "";
    }

    static Name of(Kind<?> kind, String namespace, String name) {
        return new Name(kind, namespace, name, null);
    }

    static Name of(Kind<?> kind, Meta meta) {
        return new Name(
                kind, meta.namespace() == null ? "" : meta.namespace(), String.valueOf(meta.name()), meta.uid());
    }

    static Name of(Kind<?> kind, JsonNode object) {
        JsonNode meta = object.path("metadata");
        String uid = meta.path("uid").asString("");
        return new Name(
                kind, meta.path("namespace").asString(""), meta.path("name").asString(""), uid.isEmpty() ? null : uid);
    }

    /** Whether an object could have this name. */
    boolean possible() {
        return !name.isEmpty()
                && !name.equals(".")
                && !name.equals("..")
                && name.indexOf('/') < 0
                && name.indexOf('%') < 0
                && NAMESPACE.matcher(namespace).matches();
    }

    Name checked() {
        if (!possible()) {
            throw new ApiException.Invalid("'" + new Key("", namespace, name) + "' cannot name a " + kind.name()
                    + ". Use lower-case letters, digits and hyphens.");
        }
        return this;
    }

    Key in(Remote remote) {
        return remote.key(namespace, name);
    }

    /** The object as it would be created: with these labels, without status, and without the server's metadata. */
    ObjectNode document(JsonNode object, Map<String, String> labels) {
        ObjectNode bare = Json.object().put("apiVersion", kind.apiVersion()).put("kind", kind.name());
        ObjectNode metadata = bare.putObject("metadata").put("name", name);
        if (!namespace.isEmpty()) {
            metadata.put("namespace", namespace);
        }
        ObjectNode document = Part.MAIN.into(bare, Part.MAIN.of(object));
        labels.forEach((key, value) -> document.withObject("/metadata/labels").putIfAbsent(key, Json.tree(value)));
        encodeStringData(kind, document);
        return document;
    }

    /** The server stores a Secret's {@code stringData} as {@code data}, so only there can it be compared and owned. */
    static void encodeStringData(Kind<?> kind, ObjectNode secret) {
        if (!kind.group().isEmpty() || !kind.plural().equals("secrets")) {
            return;
        }
        JsonNode plain = secret.remove("stringData");
        if (plain != null && !plain.isEmpty()) {
            ObjectNode data = Json.object().setAll(secret.withObjectProperty("data"));
            for (Map.Entry<String, JsonNode> entry : plain.properties()) {
                byte[] bytes = entry.getValue().asString("").getBytes(StandardCharsets.UTF_8);
                data.put(entry.getKey(), Base64.getEncoder().encodeToString(bytes));
            }
            secret.set("data", data);
        }
    }
}
