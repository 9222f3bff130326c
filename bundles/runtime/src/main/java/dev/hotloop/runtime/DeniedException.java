package dev.hotloop.runtime;

/** Thrown by a {@link Validator}, {@link DeleteValidator} or {@link Defaulter} to refuse a write. */
public class DeniedException extends RuntimeException {
    /** @param message is shown to the user who wrote, so name the field and the remedy */
    public DeniedException(String message) {
        super(message);
    }
}
