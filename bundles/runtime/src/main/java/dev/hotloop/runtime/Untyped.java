package dev.hotloop.runtime;

import com.fasterxml.jackson.annotation.JsonValue;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * An API object as plain JSON, for code that handles many kinds alike or writes part of an object. The tree is
 * mutable; each read gives the reader a copy of its own.
 */
public record Untyped(Kind<Untyped> kind, @JsonValue ObjectNode json) implements Resource {

    /** A document with only metadata. */
    public static Untyped of(Kind<?> kind, Meta metadata) {
        ObjectNode json = Json.object().put("apiVersion", kind.apiVersion()).put("kind", kind.name());
        return new Untyped(kind.untyped(), json).with("metadata", metadata);
    }

    /** A copy of any API object. */
    public static <T> Untyped of(T object) {
        Kind<T> kind = Kind.ofObject(object);
        return new Untyped(kind.untyped(), kind.encode(object));
    }

    @Override
    public Meta metadata() {
        return Json.read(json.path("metadata"), Meta.class);
    }

    /** The spec, or a missing node. */
    public JsonNode spec() {
        return json.path("spec");
    }

    /** The status, or a missing node. */
    public JsonNode status() {
        return json.path("status");
    }

    /** A copy with one top-level field, such as {@code spec} or {@code metadata}, replaced. */
    public Untyped with(String field, Object value) {
        return new Untyped(kind, json.deepCopy().set(field, Json.tree(value)));
    }
}
