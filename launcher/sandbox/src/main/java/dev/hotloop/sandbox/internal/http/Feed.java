package dev.hotloop.sandbox.internal.http;

import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** A successful response that goes on, one JSON document to a line. */
public non-sealed interface Feed extends Answer, AutoCloseable {
    /** Waits for the next line, which comes without its line break. Null at the end. */
    @Nullable
    String next() throws IOException;

    /** May be called from any thread, and makes a waiting {@link #next} fail. */
    @Override
    void close();
}
