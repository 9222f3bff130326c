package dev.hotloop.runtime.internal.cache;

import org.jspecify.annotations.Nullable;

/**
 * What happened to one object. A successor of the same name is a deletion followed by an addition.
 *
 * @param object its new state, or its last one
 * @param before set only for {@link Type#CHANGED}
 */
public record Change(Type type, Stored object, @Nullable Stored before) {
    public enum Type {
        /** It was cached before the listener subscribed. */
        KNOWN,
        /** The first list found it. */
        LISTED,
        CREATED,
        CHANGED,
        DELETED
    }

    /** Equal to the stamp that the client notes for the write which caused this. */
    public long stamp() {
        return type == Type.DELETED ? object.uid() : object.stamp();
    }
}
