package dev.hotloop.manifests;

/** Manifests cannot be read or generated. The message names the cause and the remedy, and is all that a user needs. */
public final class ManifestException extends RuntimeException {
    public ManifestException(String message) {
        super(message, null, false, false);
    }
}
