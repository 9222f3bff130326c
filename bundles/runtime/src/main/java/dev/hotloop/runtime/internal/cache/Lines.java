package dev.hotloop.runtime.internal.cache;

import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Splits a watch stream at its newline bytes, before any decoding, so a character cut by the network arrives whole. */
final class Lines {
    private static final int USUAL = 16 << 10;
    /** Twenty times what an API server stores, so only a broken stream gets here. */
    private static final int LONGEST = 64 << 20;

    private final InputStream in;
    private byte[] buffer = new byte[USUAL];
    private int start;
    private int end;

    Lines(InputStream in) {
        this.in = in;
    }

    /** The next line that is not empty, valid until the next call; null at the end. */
    @Nullable
    Cursor next() throws IOException {
        int scanned = 0;
        while (true) {
            for (int i = start + scanned; i < end; i++) {
                if (buffer[i] == '\n') {
                    int from = start;
                    start = i + 1;
                    if (i > from) {
                        return new Cursor(buffer, from, i);
                    }
                }
            }
            scanned = end - start;
            if (!fill()) {
                if (scanned > 0) {
                    throw new EOFException("the watch ended in the middle of an event");
                }
                return null;
            }
        }
    }

    private boolean fill() throws IOException {
        int pending = end - start;
        if (pending == buffer.length) {
            if (pending >= LONGEST) {
                throw new IOException("the watch sent an event of over " + (LONGEST >> 20) + " MiB");
            }
            buffer = Arrays.copyOf(buffer, 2 * pending);
        } else if (pending == 0 && buffer.length > USUAL) {
            buffer = new byte[USUAL];
        } else if (start > 0) {
            System.arraycopy(buffer, start, buffer, 0, pending);
        }
        start = 0;
        int count = in.read(buffer, pending, buffer.length - pending);
        end = pending + Math.max(0, count);
        return count >= 0;
    }
}
