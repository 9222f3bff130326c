package dev.hotloop.runtime.internal.client;

import dev.hotloop.runtime.Json;
import dev.hotloop.runtime.internal.support.Recent;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.Arrays;
import tools.jackson.databind.JsonNode;

/**
 * Remembers the applies whose result differed from what was sent, because the server filled in defaults or dropped
 * nulls. The server books those defaults to the sender, so the next apply would try to remove them, for ever. What is
 * forgotten here, as at a restart, costs one update that changes nothing. Thread-safe.
 */
final class Residues {
    private static final int REMEMBERED = 100_000;

    record Write(long uid, String manager, Part part) {}

    private final Recent<Write, byte[]> digests = new Recent<>(() -> REMEMBERED);

    void note(Write write, JsonNode desired, JsonNode stored) {
        digests.put(write, digest(desired, stored));
    }

    /** Whether {@code current} is what the server made of this very document before. */
    boolean explains(Write write, JsonNode desired, JsonNode current) {
        byte[] known = digests.get(write);
        return known != null && Arrays.equals(known, digest(desired, current));
    }

    private static byte[] digest(JsonNode desired, JsonNode stored) {
        try {
            MessageDigest sha = MessageDigest.getInstance("SHA-256");
            sha.update(Json.bytes(desired));
            return sha.digest(Json.bytes(stored));
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException("Every Java platform has SHA-256", e);
        }
    }
}
