package dev.hotloop.framework;

/** A host could not start. The message is one line for the user, naming the cause and the remedy. */
public final class HostException extends RuntimeException {
    public HostException(String message) {
        super(message);
    }

    public HostException(String message, Throwable cause) {
        super(message, cause);
    }
}
