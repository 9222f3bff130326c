package dev.hotloop.sandbox.internal.http;

import java.io.IOException;
import org.jspecify.annotations.Nullable;

/**
 * A successful response that goes on, one JSON document to a line.
 *
 * @param onClose may be called from any thread, and must make a waiting {@link Lines#next} fail
 */
public record Feed(Lines lines, Runnable onClose) implements Answer, AutoCloseable {
    @FunctionalInterface
    public interface Lines {
        /** Waits for the next line, which comes without its line break. Null at the end. */
        @Nullable
        String next() throws IOException;
    }

    public @Nullable String next() throws IOException {
        return lines.next();
    }

    @Override
    public void close() {
        onClose.run();
    }
}
