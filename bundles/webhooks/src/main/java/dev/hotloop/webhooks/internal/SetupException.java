package dev.hotloop.webhooks.internal;

/** A setting, file or Secret cannot be used. The message names the remedy, and quotes no key. */
final class SetupException extends Exception {
    private static final long serialVersionUID = 1;

    SetupException(String message) {
        super(message);
    }
}
