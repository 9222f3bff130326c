package dev.hotloop.runtime.internal.queue;

/**
 * A reason to run a key.
 *
 * @param fresh false for replays and refreshes, which go behind changes
 * @param stamp identifies the write behind it, or 0
 */
public record Wake(String cause, boolean fresh, long stamp) {
    public static final Wake HANDED_OVER = replay("replayed after a hand-over");

    public static Wake fresh(String cause) {
        return new Wake(cause, true, 0);
    }

    public static Wake replay(String cause) {
        return new Wake(cause, false, 0);
    }
}
