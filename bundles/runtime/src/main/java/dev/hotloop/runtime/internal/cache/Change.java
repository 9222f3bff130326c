package dev.hotloop.runtime.internal.cache;

import org.jspecify.annotations.Nullable;

/**
 * What happened to one object. A successor of the same name is a deletion followed by an addition.
 *
 * @param object its new state, or its last one
 * @param before set only for {@link Type#CHANGED}
 * @param late whether work may have been done without knowing it although the generation is the same: it was found
 *     after a take-over, a schema change or a restore
 */
public record Change(Type type, Stored object, @Nullable Stored before, boolean late) {
    public Change(Type type, Stored object) {
        this(type, object, null, false);
    }

    public enum Type {
        /** It was cached before the listener subscribed. */
        KNOWN,
        /** The first list found it. */
        LISTED,
        CREATED,
        CHANGED,
        /** It may only have left its claim or the selector of the watch; {@code Topology.whyGone} tells. */
        DELETED,
        /** Its workspace no longer binds the export. The object itself may still exist. */
        UNBOUND
    }

    /** Equal to the stamp that the client notes for the write which caused this. */
    public long stamp() {
        return type == Type.DELETED ? object.uid() : object.stamp();
    }
}
