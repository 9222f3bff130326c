package dev.hotloop.runtime.internal.http;

import java.io.IOException;
import java.io.InputStream;
import java.io.InterruptedIOException;
import java.net.SocketTimeoutException;
import java.time.Duration;

/** A response body, for one reading thread. A read can time out, which is how a silent connection is noticed. */
final class Body extends InputStream {
    private final Wire wire;
    private final InputStream content;
    private final Runnable atEnd;
    private final long silenceNanos;
    private final long deadline;
    private boolean ended;

    /**
     * @param atEnd takes the wire over once all has been read
     * @param silence the longest wait for the next bytes
     * @param lifetime after which any wait for more bytes fails
     */
    Body(Wire wire, InputStream content, Runnable atEnd, Duration silence, Duration lifetime) {
        this.wire = wire;
        this.content = content;
        this.atEnd = atEnd;
        this.silenceNanos = silence.toNanos();
        this.deadline = System.nanoTime() + lifetime.toNanos();
    }

    @Override
    public int read(byte[] into, int offset, int length) throws IOException {
        if (ended) {
            return -1;
        }
        int count;
        try {
            wire.waitAtMost(Math.min(silenceNanos, deadline - System.nanoTime()));
            count = content.read(into, offset, length);
        } catch (SocketTimeoutException e) {
            throw new IOException("the connection went silent", e);
        } catch (IOException e) {
            throw Thread.currentThread().isInterrupted()
                    ? new InterruptedIOException("interrupted")
                    : new IOException("the connection broke", e);
        }
        if (count < 0) {
            ended = true;
            atEnd.run();
        }
        return count;
    }

    @Override
    public int read() throws IOException {
        byte[] one = new byte[1];
        return read(one, 0, 1) < 0 ? -1 : one[0] & 0xff;
    }

    /** Drops the connection unless the body was read to its end. */
    @Override
    public void close() {
        if (!ended) {
            ended = true;
            wire.close();
        }
    }
}
