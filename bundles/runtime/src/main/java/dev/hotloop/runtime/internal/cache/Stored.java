package dev.hotloop.runtime.internal.cache;

import dev.hotloop.runtime.ApiException;
import dev.hotloop.runtime.Json;
import dev.hotloop.runtime.Kind;
import dev.hotloop.runtime.Untyped;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.core.exc.StreamConstraintsException;
import tools.jackson.databind.node.ObjectNode;

/** One state of one object: its JSON, and the little that the runtime needs without decoding it. Immutable. */
public final class Stored {
    private final Key key;
    private final long uid;
    private final long version;
    private final long generation;
    private final boolean deleting;
    private final Owners owners;
    private final byte @Nullable [] json;

    Stored(Key key, long uid, long version, long generation, boolean deleting, Owners owners, byte @Nullable [] json) {
        this.key = key;
        this.uid = uid;
        this.version = version;
        this.generation = generation;
        this.deleting = deleting;
        this.owners = owners;
        this.json = json;
    }

    public Key key() {
        return key;
    }

    /** A 64-bit digest of the UID, which tells an object from its successor. */
    public long uid() {
        return uid;
    }

    public boolean hasUid(String other) {
        byte[] quoted = Json.bytes(other);
        return new Cursor(quoted, 0, quoted.length).digest() == uid;
    }

    /** The resourceVersion, comparable within one kind at one endpoint; 0 if the server's is no number. */
    public long version() {
        return version;
    }

    public long generation() {
        return generation;
    }

    public boolean deleting() {
        return deleting;
    }

    /** The bytes of JSON that it keeps in memory. */
    public int weight() {
        return json == null ? 0 : json.length;
    }

    public Owners owners() {
        return owners;
    }

    /** Identifies this state, so that the event for a write can be told from other events. */
    public long stamp() {
        return uid * 31 + version;
    }

    /** Whether it may have all these labels. An object too large to keep may have any, so no list leaves it out. */
    public boolean mayHaveLabels(Map<String, String> labels) {
        return json == null
                || labels.entrySet().stream().allMatch(label -> label.getValue().equals(label(label.getKey())));
    }

    @Nullable
    String label(String name) {
        if (json == null) {
            return null;
        }
        Cursor cursor = new Cursor(json, 0, json.length);
        return cursor.find("metadata") && cursor.find("labels") && cursor.find(name) ? cursor.string() : null;
    }

    boolean hasContent() {
        return json != null;
    }

    /** A fresh tree, without {@code managedFields}. */
    public ObjectNode tree() {
        try {
            return (ObjectNode) Json.parse(bytes());
        } catch (JacksonException e) {
            throw unreadable("JSON", e);
        }
    }

    /** @throws ApiException.Invalid if the object does not fit the kind's class */
    public <T> T decode(Kind<T> kind) {
        if (kind.type() == Untyped.class) {
            // The items of a built-in kind's list come without these two.
            return kind.decode(tree().put("apiVersion", kind.apiVersion()).put("kind", kind.name()));
        }
        try {
            return Json.read(bytes(), kind.type());
        } catch (JacksonException e) {
            throw unreadable(kind.type().getSimpleName(), e);
        }
    }

    /** Leaves aside the apiVersion and kind, which a built-in kind's events have and the items of its lists lack. */
    boolean sameContent(Stored other) {
        if (Arrays.equals(json, other.json)) {
            return true;
        }
        try {
            List<String> type = List.of("apiVersion", "kind");
            return tree().remove(type).equals(other.tree().remove(type));
        } catch (ApiException.Invalid e) {
            return false;
        }
    }

    /** The same state under an equal key, so that both share one. */
    Stored at(Key same) {
        return new Stored(same, uid, version, generation, deleting, owners, json);
    }

    private byte[] bytes() {
        if (json == null) {
            throw new ApiException.Invalid(
                    key
                            + " is larger than the setting objectBytes allows, or nested deeper than objectDepth. Shrink the object, or raise the setting and restart.");
        }
        return json;
    }

    /** Says where the fault is but not what stands there, which may be a secret. */
    private ApiException unreadable(String as, JacksonException failure) {
        if (failure instanceof StreamConstraintsException) {
            return new ApiException.Invalid(
                    key + " is nested over 500 levels deep, or has an overlong name or number. Simplify it.");
        }
        String field = failure.getPath().stream()
                .map(step -> step.getPropertyName() != null ? step.getPropertyName() : String.valueOf(step.getIndex()))
                .collect(Collectors.joining("."));
        Throwable cause = failure.getCause();
        return new ApiException.Invalid(key + " cannot be read as " + as + ": "
                + (field.isEmpty() ? "it" : field) + " does not fit"
                + (cause == null ? "" : " (" + cause.getClass().getSimpleName() + ")")
                + ". Correct the object or the class.");
    }
}
