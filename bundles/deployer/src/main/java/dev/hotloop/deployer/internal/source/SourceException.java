package dev.hotloop.deployer.internal.source;

/** A jar cannot be had. The message is one or more sentences, and holds no credential. */
public final class SourceException extends RuntimeException {
    private final boolean permanent;

    private SourceException(String message, boolean permanent) {
        super(message);
        this.permanent = permanent;
    }

    /** The address, or what it holds, is wrong. */
    static SourceException wrong(String message) {
        return new SourceException(message, true);
    }

    /** The server did not deliver, and may do so later. */
    static SourceException unavailable(String message) {
        return new SourceException(message, false);
    }

    /** Whether trying again is pointless. */
    public boolean permanent() {
        return permanent;
    }

    SourceException prefixed(String start) {
        return new SourceException(start + getMessage(), permanent);
    }
}
