package dev.hotloop.runtime.internal.queue;

/**
 * A reason to run a key.
 *
 * @param cause for people to read. Code decides on the type.
 * @param fresh false for replays and refreshes, which go behind changes
 * @param stamp identifies the write behind it, or 0
 */
public record Wake(Type type, String cause, boolean fresh, long stamp) {
    public static final Wake HANDED_OVER = new Wake(Type.HANDED_OVER, "replayed after a hand-over", false, 0);

    /** What has happened to the key's own object. */
    public enum Type {
        CREATED,
        /** It has gone, or its deletion has begun. */
        DELETED,
        HANDED_OVER,
        OTHER
    }

    public Wake(String cause, boolean fresh, long stamp) {
        this(Type.OTHER, cause, fresh, stamp);
    }

    public static Wake created(long stamp) {
        return new Wake(Type.CREATED, "created", true, stamp);
    }

    public static Wake fresh(String cause) {
        return new Wake(cause, true, 0);
    }

    public static Wake replay(String cause) {
        return new Wake(cause, false, 0);
    }

    /** For a run that was cut short, and is to be made again soon. */
    public Wake again() {
        return new Wake(type, cause, true, 0);
    }
}
