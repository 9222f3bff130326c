package dev.hotloop.runtime.internal.http;

import java.time.Instant;

/**
 * Where the server is and how to prove who we are. What is absent is empty.
 *
 * @param server as written, without a trailing slash
 * @param authority PEM, like {@code certificate} and {@code key}
 * @param expires when this must be read again
 */
public record Access(
        String server,
        String namespace,
        String authority,
        String certificate,
        String key,
        String token,
        Instant expires) {

    /** The server without a workspace. */
    public String base() {
        int workspace = server.indexOf("/clusters/");
        return workspace < 0 ? server : server.substring(0, workspace);
    }

    boolean sameTls(Access other) {
        return authority.equals(other.authority) && certificate.equals(other.certificate) && key.equals(other.key);
    }

    /** Leaves the secrets out. */
    @Override
    public String toString() {
        return server;
    }
}
