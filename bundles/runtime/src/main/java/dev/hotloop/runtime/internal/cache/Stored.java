package dev.hotloop.runtime.internal.cache;

import dev.hotloop.runtime.ApiException;
import dev.hotloop.runtime.Json;
import dev.hotloop.runtime.Kind;
import dev.hotloop.runtime.Resource;
import dev.hotloop.runtime.Selector;
import dev.hotloop.runtime.Selector.Subject;
import dev.hotloop.runtime.Selector.Term;
import dev.hotloop.runtime.Untyped;
import dev.hotloop.runtime.internal.conversion.Conversions;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.core.exc.StreamConstraintsException;
import tools.jackson.databind.node.ObjectNode;

/**
 * One state of one object: its JSON, and the little that the runtime needs without decoding it. Immutable.
 *
 * <p>A store may keep the JSON packed by a {@link Dictionary}. Each use of it then unpacks a copy.
 *
 * <p>It has no JSON in two cases. An object that is held by identity has an {@link Outline}, and can be read from the
 * server. One that is out of {@link Bounds} has neither, and cannot be read at all.
 */
public final class Stored {
    /**
     * The order in which a workspace's objects are replayed. Those that changed while no controller ran were written after
     * the settled ones, and so come first.
     */
    public static final Comparator<Stored> NEWEST_FIRST = (one, other) -> Long.compare(other.version, one.version);

    /** The heap of an instance, its key and its place in a store, roughly. */
    private static final int OVERHEAD = 200;

    private static final byte[] UID = Cursor.name("uid");
    private static final byte[] CONTROLLER = Cursor.name("controller");

    private final Key key;
    private final long uid;
    private final long version;
    private final long generation;
    private final boolean deleting;
    private final Owners owners;
    private final byte @Nullable [] json;
    /** Null unless the JSON is packed. */
    private final @Nullable Dictionary dictionary;

    private final @Nullable Outline outline;

    Stored(Key key, long uid, long version, long generation, boolean deleting, Owners owners, byte @Nullable [] json) {
        this.key = key;
        this.uid = uid;
        this.version = version;
        this.generation = generation;
        this.deleting = deleting;
        this.owners = json == null ? Owners.NONE : owners;
        this.json = json;
        this.dictionary = null;
        this.outline = null;
    }

    private Stored(Stored state, Key key, Owners owners, byte @Nullable [] json, @Nullable Outline outline) {
        this(state, key, owners, json, null, outline);
    }

    private Stored(
            Stored state,
            Key key,
            Owners owners,
            byte @Nullable [] json,
            @Nullable Dictionary dictionary,
            @Nullable Outline outline) {
        this.key = key;
        this.uid = state.uid;
        this.version = state.version;
        this.generation = state.generation;
        this.deleting = state.deleting;
        this.owners = owners;
        this.json = json;
        this.dictionary = dictionary;
        this.outline = outline;
    }

    public Key key() {
        return key;
    }

    /** A 64-bit digest of the UID, which tells an object from its successor. */
    public long uid() {
        return uid;
    }

    public boolean hasUid(String other) {
        return digestOfUid(other) == uid;
    }

    /** See {@link #uid}. */
    public static long digestOfUid(String uid) {
        byte[] quoted = Json.bytes(uid);
        return new Cursor(quoted, 0, quoted.length).digest();
    }

    /** Null if it has none, or that was not kept. */
    public @Nullable String label(String name) {
        return metadata(Subject.LABEL, name);
    }

    /** Null if it has none, or is not whole. */
    public @Nullable String annotation(String name) {
        Cursor cursor = inMetadata("annotations");
        return cursor != null && cursor.find(name) ? cursor.string() : null;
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

    /** @throws ApiException.Invalid if it has no JSON */
    public Owners owners() {
        if (json == null) {
            throw withoutJson();
        }
        return owners;
    }

    /** False if it is held by identity. */
    public boolean isWhole() {
        return outline == null;
    }

    /** The same state, held by identity. */
    public Stored withoutContent() {
        return json == null ? this : new Stored(this, key, Owners.NONE, null, new Outline(bytes()));
    }

    /** Itself if it is whole, and else an object that has only its name, UID, versions, labels and owners. */
    public Stored orOutline() {
        return outline == null ? this : new Stored(this, key, Owners.NONE, outline.json, null);
    }

    /** The length of its whole JSON, whether or not that is held. */
    public int size() {
        if (json == null) {
            return outline == null ? 0 : outline.size;
        }
        return dictionary == null ? json.length : Dictionary.lengthOf(json);
    }

    /** The heap that it keeps in use, roughly, with {@code managedFields} that others may share. */
    public int weight() {
        return identityBytes() + (json == null ? 0 : json.length + owners.weight());
    }

    /** What its JSON takes of the heap. */
    int contentBytes() {
        return json == null ? 0 : json.length;
    }

    int identityBytes() {
        return OVERHEAD + (outline == null ? 0 : outline.json.length);
    }

    /** Identifies this state, so that the event for a write can be told from other events. */
    public long stamp() {
        return uid * 31 + version;
    }

    /** A term about something that was not kept may hold, so that no list leaves the object out. */
    public boolean mayMatch(Selector selector) {
        if (json == null || selector.terms().stream().allMatch(Stored::isAboutMetadata)) {
            return mayMatchMetadata(selector);
        }
        try {
            return selector.matches(tree());
        } catch (ApiException.Invalid unreadable) {
            return mayMatchMetadata(selector);
        }
    }

    /** Like {@link #mayMatch}, but leaves aside the terms about other fields than name and namespace. */
    boolean mayMatchMetadata(Selector selector) {
        for (Term term : selector.terms()) {
            if (isAboutMetadata(term)
                    && knows(term.subject())
                    && !term.holdsFor(metadata(term.subject(), term.key()))) {
                return false;
            }
        }
        return true;
    }

    /** Whether {@link #metadata} has the term's value. */
    static boolean isAboutMetadata(Term term) {
        return term.subject() != Subject.FIELD
                || term.key().equals("metadata.name")
                || term.key().equals("metadata.namespace");
    }

    /** Null if it has none, or that was not kept. */
    @Nullable
    String metadata(Subject subject, String name) {
        if (subject == Subject.FIELD) {
            return name.equals("metadata.name") ? key.name() : key.namespace();
        }
        Cursor cursor = inMetadata(subject == Subject.LABEL ? "labels" : "ownerReferences");
        if (cursor == null) {
            return null;
        }
        return subject == Subject.CONTROLLER ? controllerAmong(cursor) : cursor.find(name) ? cursor.string() : null;
    }

    public boolean hasSameController(Stored other) {
        return Objects.equals(metadata(Subject.CONTROLLER, ""), other.metadata(Subject.CONTROLLER, ""));
    }

    boolean knows(Subject subject) {
        return subject == Subject.FIELD
                || (outline == null ? json != null : subject == Subject.CONTROLLER || outline.labelsKnown);
    }

    boolean hasFinalizer(String finalizer) {
        Cursor cursor = inMetadata("finalizers");
        boolean any = cursor != null && cursor.enter('[');
        while (cursor != null && any && cursor.nextItem()) {
            if (cursor.string().equals(finalizer)) {
                return true;
            }
        }
        // If the finalizers were not kept, it may have any.
        return json == null;
    }

    /** Also without {@code managedFields}, and without the annotation in which kubectl keeps a copy of the rest. */
    Stored metadataOnly() {
        try {
            ObjectNode object = tree().retain("metadata");
            if (object.at("/metadata/annotations") instanceof ObjectNode annotations) {
                annotations.remove("kubectl.kubernetes.io/last-applied-configuration");
            }
            return new Stored(this, key, Owners.NONE, Json.bytes(object), null);
        } catch (ApiException.Invalid unreadable) {
            return withoutContent();
        }
    }

    /** At the value of that field. Null if there is none. */
    private @Nullable Cursor inMetadata(String field) {
        byte[] known = json != null ? bytes() : outline != null ? outline.json : null;
        Cursor cursor = known == null ? null : new Cursor(known, 0, known.length);
        return cursor != null && cursor.find("metadata") && cursor.find(field) ? cursor : null;
    }

    private static @Nullable String controllerAmong(Cursor owners) {
        boolean any = owners.enter('[');
        while (any && owners.nextItem()) {
            String uid = "";
            boolean controls = false;
            boolean owner = owners.enter('{');
            while (owner && owners.nextField()) {
                if (owners.named(UID)) {
                    uid = owners.string();
                } else {
                    controls |= owners.named(CONTROLLER) && owners.peek() == 't';
                    owners.skip();
                }
            }
            if (controls) {
                return uid;
            }
        }
        return null;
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
            T object = Json.read(bytes(), kind.type());
            if (object instanceof Resource resource) {
                Conversions.requireConverted(resource.metadata());
            }
            return object;
        } catch (JacksonException e) {
            throw unreadable(kind.type().getSimpleName(), e);
        }
    }

    /** Leaves aside the apiVersion and kind, which a built-in kind's events have and the items of its lists lack. */
    boolean sameContent(Stored other) {
        if (outline != null || other.outline != null) {
            return digest() == other.digest();
        }
        if (json == null || other.json == null) {
            return json == null && other.json == null;
        }
        if (equals(other) || Arrays.equals(bytes(), other.bytes())) {
            return true;
        }
        try {
            List<String> type = List.of("apiVersion", "kind");
            return tree().remove(type).equals(other.tree().remove(type));
        } catch (ApiException.Invalid e) {
            return false;
        }
    }

    /** Another state of this object, which no server has stored. It has this one's {@code managedFields}. */
    public Stored changedTo(byte[] changed) {
        return new Stored(Scanner.scan(changed, key.cluster()), key, owners, changed, null);
    }

    /** The same state under an equal key, so that both share one. */
    Stored at(Key same) {
        return new Stored(this, same, owners, json, dictionary, outline);
    }

    /** The same state with its JSON packed, or itself if that saves nothing. */
    Stored packedBy(Dictionary samples) {
        byte[] packed = samples.pack(bytes());
        return packed.length < contentBytes() ? new Stored(this, key, owners, packed, samples, null) : this;
    }

    private long digest() {
        return outline != null ? outline.digest : json != null ? Outline.digest(bytes()) : 0;
    }

    /** Its JSON, which must not be changed. */
    byte[] bytes() {
        if (json == null) {
            throw withoutJson();
        }
        return dictionary == null ? json : dictionary.unpack(json);
    }

    private ApiException withoutJson() {
        return new ApiException.Invalid(
                outline != null
                        ? "This state of " + key
                                + " was not kept, because its workspace is past its budget in the cache."
                        : key + " is larger than the setting objectBytes allows, or nested deeper than objectDepth."
                                + " Shrink the object, or raise the setting and restart.");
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
