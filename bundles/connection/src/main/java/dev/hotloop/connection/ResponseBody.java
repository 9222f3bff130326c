package dev.hotloop.connection;

import java.io.IOException;
import java.io.InputStream;
import java.io.InterruptedIOException;
import java.net.SocketTimeoutException;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;

/** A response body, for one reading thread. A read can time out, which is how a silent connection is noticed. */
final class ResponseBody extends InputStream {
    private final HttpConnection connection;
    private final InputStream content;
    private final Consumer<Boolean> release;
    private final long silenceNanos;
    private final long deadline;
    private final AtomicBoolean ended = new AtomicBoolean();

    /**
     * @param release called once, with whether the body was read to its end
     * @param silence the longest wait for the next bytes
     * @param lifetime after which any wait for more bytes fails
     */
    ResponseBody(
            HttpConnection connection,
            InputStream content,
            Consumer<Boolean> release,
            Duration silence,
            Duration lifetime) {
        this.connection = connection;
        this.content = content;
        this.release = release;
        this.silenceNanos = silence.toNanos();
        this.deadline = System.nanoTime() + lifetime.toNanos();
    }

    @Override
    public int read(byte[] into, int offset, int length) throws IOException {
        if (ended.get()) {
            return -1;
        }
        int count;
        try {
            connection.waitAtMost(Math.min(silenceNanos, deadline - System.nanoTime()));
            count = content.read(into, offset, length);
        } catch (SocketTimeoutException e) {
            throw new IOException("the connection went silent", e);
        } catch (IOException e) {
            throw Thread.currentThread().isInterrupted()
                    ? new InterruptedIOException("interrupted")
                    : new IOException("the connection broke", e);
        }
        if (count < 0 && ended.compareAndSet(false, true)) {
            release.accept(true);
        }
        return count;
    }

    @Override
    public int read() throws IOException {
        byte[] one = new byte[1];
        return read(one, 0, 1) < 0 ? -1 : one[0] & 0xff;
    }

    /** Drops the connection unless the body was read to its end. Any thread may call it. */
    @Override
    public void close() {
        if (ended.compareAndSet(false, true)) {
            release.accept(false);
        }
    }
}
