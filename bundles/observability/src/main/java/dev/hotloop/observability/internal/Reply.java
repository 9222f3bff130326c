package dev.hotloop.observability.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

/** An answer to an HTTP request. */
@SuppressWarnings("ArrayRecordComponent") // Written once, and never compared.
record Reply(int status, String type, byte[] body) {
    static Reply text(int status, String text) {
        return new Reply(status, "text/plain; charset=utf-8", (text + "\n").getBytes(UTF_8));
    }
}
