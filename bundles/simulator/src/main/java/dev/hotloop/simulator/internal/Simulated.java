package dev.hotloop.simulator.internal;

import dev.hotloop.runtime.Definition;
import dev.hotloop.runtime.Kind;
import java.nio.charset.StandardCharsets;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;

/** What all stand-ins share, above all the label that keeps anyone from taking them for the real thing. */
public final class Simulated {
    private static final String BASE32 = "abcdefghijklmnopqrstuvwxyz234567";
    private static final int PLC_LENGTH = 24;

    private Simulated() {}

    /** The start of a controller named {@code simulator-<name>}. Its field manager carries that name too. */
    public static <T> Definition<T> controller(String name, Kind<T> kind) {
        return Definition.of("simulator-" + name, kind);
    }

    public static <T> Definition<T> controller(String name, Class<T> kind) {
        return controller(name, Kind.of(kind));
    }

    /** A message for a status or a condition. */
    public static String message(String text) {
        return "Simulated: " + text;
    }

    /** A well-formed {@code did:plc} that is registered nowhere. The same seed always gives the same one. */
    public static String did(String seed) {
        byte[] hash = sha256(seed);
        StringBuilder did = new StringBuilder("did:plc:");
        for (int i = 0; i < PLC_LENGTH; i++) {
            did.append(BASE32.charAt(hash[i] & (BASE32.length() - 1)));
        }
        return did.toString();
    }

    private static byte[] sha256(String text) {
        try {
            return MessageDigest.getInstance("SHA-256").digest(text.getBytes(StandardCharsets.UTF_8));
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException("Every Java platform has SHA-256", e);
        }
    }
}
