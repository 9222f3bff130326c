package dev.hotloop.runtime.internal.cache;

import java.io.IOException;
import java.io.InputStream;
import java.util.Arrays;
import java.util.function.Function;

/** Reads a long JSON document in steps, and holds little more of it than one step needs. */
final class JsonStream {
    private static final int USUAL = 64 << 10;
    /** Twenty times what an API server stores, so only a broken stream gets here. */
    private static final int LONGEST_STEP = 64 << 20;

    private final InputStream in;
    private byte[] buffer = new byte[USUAL];
    private int start;
    private int end;

    JsonStream(InputStream in) {
        this.in = in;
    }

    /** @param step is run again from its start if it reaches the end of what has arrived, so it must have no effects */
    <T> T read(Function<Cursor, T> step) throws IOException {
        while (true) {
            try {
                Cursor cursor = new Cursor(buffer, start, end);
                T result = step.apply(cursor);
                start = cursor.position();
                return result;
            } catch (IllegalArgumentException e) {
                if (!fill()) {
                    throw new IOException(e.getMessage(), e);
                }
            }
        }
    }

    private boolean fill() throws IOException {
        int pending = end - start;
        if (pending < buffer.length) {
            System.arraycopy(buffer, start, buffer, 0, pending);
        } else if (pending < LONGEST_STEP) {
            buffer = Arrays.copyOf(buffer, 2 * pending);
        } else {
            throw new IOException("the server sent an object of over " + (LONGEST_STEP >> 20) + " MiB");
        }
        start = 0;
        end = pending + in.readNBytes(buffer, pending, buffer.length - pending);
        return end > pending;
    }
}
