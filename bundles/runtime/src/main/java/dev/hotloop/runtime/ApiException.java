package dev.hotloop.runtime;

import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Why a call failed. The message names the action, the object and its workspace. */
public abstract sealed class ApiException extends RuntimeException {
    private ApiException(String message, @Nullable Throwable cause) {
        super(message, cause);
    }

    /** The object does not exist, or the one that was meant has been replaced by another of the same name. */
    public static final class NotFound extends ApiException {
        public NotFound(String message) {
            super(message, null);
        }
    }

    /** An object of that name exists already. */
    public static final class Exists extends ApiException {
        public Exists(String message) {
            super(message, null);
        }
    }

    /** Another manager owns a field that the write would change, or the object kept changing meanwhile. */
    public static final class Conflict extends ApiException {
        private final List<String> fields;

        public Conflict(String message, List<String> fields) {
            super(message, null);
            this.fields = List.copyOf(fields);
        }

        /** The contested fields, such as {@code spec.size}. Empty if the object only kept changing. */
        public List<String> fields() {
            return fields;
        }
    }

    /** The server refuses the document, or a stored object cannot be read as the type asked for. */
    public static final class Invalid extends ApiException {
        public Invalid(String message) {
            super(message, null);
        }
    }

    /** The credential was refused or lacks a permission or claim. On kcp this is often over in a moment. */
    public static final class Forbidden extends ApiException {
        public Forbidden(String message) {
            super(message, null);
        }
    }

    /** The workspace has no binding to the kind's export, so it holds no object of the kind. */
    public static final class NotBound extends ApiException {
        public NotBound(String message) {
            super(message, null);
        }
    }

    /** The server, or the provider behind a handle, cannot answer now. Try again. A write to a server may have landed. */
    public static final class Unavailable extends ApiException {
        private final Duration retryAfter;

        public Unavailable(String message) {
            this(message, Duration.ZERO, null);
        }

        public Unavailable(String message, Duration retryAfter, @Nullable Throwable cause) {
            super(message, cause);
            this.retryAfter = retryAfter;
        }

        /** How long the server asked to be left alone, or zero. */
        public Duration retryAfter() {
            return retryAfter;
        }
    }

    /** The code that holds this client has been replaced, disabled or timed out, and may write no more. */
    public static final class Fenced extends ApiException {
        public Fenced(String message) {
            super(message, null);
        }
    }
}
