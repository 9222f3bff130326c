package dev.hotloop.connection;

/** The connection's settings cannot be used. The message names the remedy, and never quotes a file's content. */
public final class KubeconfigException extends RuntimeException {
    KubeconfigException(String message) {
        super(message);
    }
}
