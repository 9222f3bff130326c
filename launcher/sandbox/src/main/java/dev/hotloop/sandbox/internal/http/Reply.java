package dev.hotloop.sandbox.internal.http;

import java.util.List;

/**
 * An HTTP response, held whole.
 *
 * @param warnings the values of its {@code Warning} headers, which kubectl prints
 */
public record Reply(int status, Body body, List<String> warnings) implements Answer {

    public Reply(int status, Body body) {
        this(status, body, List.of());
    }

    public boolean ok() {
        return status / 100 == 2;
    }

    public Reply withStatus(int other) {
        return new Reply(other, body, warnings);
    }

    public Reply withBody(Body other) {
        return new Reply(status, other, warnings);
    }
}
