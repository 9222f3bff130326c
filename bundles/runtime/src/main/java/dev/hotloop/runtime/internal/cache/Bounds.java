package dev.hotloop.runtime.internal.cache;

import dev.hotloop.runtime.internal.support.RuntimeConfig;

/**
 * What an object may be like if its content is to be kept.
 *
 * @param depth the levels of objects and lists, the object itself included and its metadata left aside
 */
public record Bounds(int bytes, int depth) {
    public static final Bounds NONE = new Bounds(Integer.MAX_VALUE, Integer.MAX_VALUE);
    /** Keeps no object's content. */
    public static final Bounds IDENTITY = new Bounds(0, 0);

    public static Bounds of(RuntimeConfig settings) {
        return new Bounds(settings.objectBytes(), settings.objectDepth());
    }
}
