package dev.hotloop.contracts.guest;

import org.jspecify.annotations.Nullable;

/** Why a call to a hub failed. No accepted event is lost by any of these. */
public abstract sealed class HubException extends RuntimeException {
    private HubException(String message, @Nullable Throwable cause) {
        super(message, cause);
    }

    /** The plane has not opened its hub, or has closed it. Try again later. */
    public static final class NotOpen extends HubException {
        public NotOpen(String message) {
            super(message, null);
        }
    }

    /** Too many events wait for the guest's acknowledgement. Try again later. */
    public static final class Full extends HubException {
        public Full(String message) {
            super(message, null);
        }
    }

    /** No event has had that number yet. */
    public static final class FutureCursor extends HubException {
        public FutureCursor(String message) {
            super(message, null);
        }
    }

    /** The VM, and so its queue, is gone; or the stream has ended. */
    public static final class Gone extends HubException {
        public Gone(String message) {
            super(message, null);
        }
    }

    /** No {@link EventPublisher} serves the plane. Try again later. */
    public static final class NoPublisher extends HubException {
        public NoPublisher(String message) {
            super(message, null);
        }
    }

    /** The directory belongs to another plane, or another process has it open. */
    public static final class InUse extends HubException {
        public InUse(String message) {
            super(message, null);
        }
    }

    /** There are several hosts, and they would not all see the same queues. */
    public static final class Split extends HubException {
        public Split(String message) {
            super(message, null);
        }
    }

    /** A file could not be read or written, or is in a format that this release does not know. */
    public static final class Storage extends HubException {
        public Storage(String message, @Nullable Throwable cause) {
            super(message, cause);
        }
    }
}
