package dev.hotloop.runtime.internal.http;

import dev.hotloop.runtime.Registration;
import java.io.IOException;
import java.io.InputStream;
import java.io.InterruptedIOException;
import java.net.http.HttpResponse;
import java.net.http.HttpTimeoutException;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Flow;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * A response body, for one reading thread. Unlike the JDK's own stream, a read can time out and be interrupted, which
 * is how a silent connection is noticed.
 */
final class Body extends InputStream implements HttpResponse.BodySubscriber<Body> {
    private static final int READ_AHEAD = 4;

    private sealed interface Piece {}

    private record Data(List<ByteBuffer> buffers) implements Piece {}

    private record End(@Nullable Throwable failure) implements Piece {}

    private final BlockingQueue<Piece> pieces = new LinkedBlockingQueue<>();
    private final CompletableFuture<Flow.Subscription> subscription = new CompletableFuture<>();
    private final long silenceNanos;
    private final long deadline;
    private final Registration client;
    private Iterator<ByteBuffer> buffers = Collections.emptyIterator();
    private ByteBuffer buffer = ByteBuffer.allocate(0);
    private boolean ended;

    /**
     * @param silence the longest wait for the next bytes
     * @param lifetime after which any wait for more bytes fails
     * @param client is let go with this body
     */
    Body(Duration silence, Duration lifetime, Registration client) {
        this.client = client;
        this.silenceNanos = silence.toNanos();
        this.deadline = System.nanoTime() + lifetime.toNanos();
    }

    @Override
    public int read(byte[] into, int offset, int length) throws IOException {
        while (length > 0 && !buffer.hasRemaining()) {
            if (buffers.hasNext()) {
                buffer = buffers.next();
            } else if (ended) {
                return -1;
            } else {
                take();
            }
        }
        int count = Math.min(length, buffer.remaining());
        buffer.get(into, offset, count);
        return count;
    }

    @Override
    public int read() throws IOException {
        byte[] one = new byte[1];
        return read(one, 0, 1) < 0 ? -1 : one[0] & 0xff;
    }

    private void take() throws IOException {
        Piece piece;
        try {
            piece = pieces.poll(Math.min(silenceNanos, deadline - System.nanoTime()), TimeUnit.NANOSECONDS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new InterruptedIOException("interrupted");
        }
        if (piece instanceof Data data) {
            buffers = data.buffers().iterator();
            subscription.join().request(1);
        } else if (piece instanceof End end) {
            ended = true;
            if (end.failure() != null) {
                throw new IOException("the connection broke", end.failure());
            }
        } else {
            throw new HttpTimeoutException("the connection went silent");
        }
    }

    /** Drops the connection unless the body was read to its end. */
    @Override
    public void close() {
        if (!ended) {
            ended = true;
            var unused = subscription.thenAccept(Flow.Subscription::cancel);
        }
        client.close();
    }

    @Override
    public CompletionStage<Body> getBody() {
        return CompletableFuture.completedFuture(this);
    }

    @Override
    public void onSubscribe(Flow.Subscription given) {
        subscription.complete(given);
        given.request(READ_AHEAD);
    }

    @Override
    public void onNext(List<ByteBuffer> item) {
        pieces.add(new Data(item));
    }

    @Override
    public void onError(Throwable failure) {
        pieces.add(new End(failure));
    }

    @Override
    public void onComplete() {
        pieces.add(new End(null));
    }
}
