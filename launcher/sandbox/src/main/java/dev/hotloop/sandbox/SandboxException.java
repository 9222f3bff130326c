package dev.hotloop.sandbox;

/** A sandbox could not start. The message is one line for the user, naming the cause and the remedy. */
public final class SandboxException extends RuntimeException {
    public SandboxException(String message) {
        super(message);
    }

    public SandboxException(String message, Throwable cause) {
        super(message, cause);
    }
}
