package dev.hotloop.contracts.guest;

import java.nio.file.Path;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;

/**
 * Reads one guest's queue in order, without acknowledging. The position is kept here and not in the provider, so a stream
 * goes on after a swap, and after any call that failed. One thread may read; any may close.
 */
public final class EventStream implements AutoCloseable {
    private final Hub hub;
    private final Path stateDir;
    private final VmId vm;
    private long position;
    private volatile boolean closed;
    private volatile CompletableFuture<Optional<QueuedEvent>> polling = new CompletableFuture<>();

    EventStream(Hub hub, Path stateDir, VmId vm, long position) {
        this.hub = hub;
        this.stateDir = stateDir;
        this.vm = vm;
        this.position = position;
    }

    /**
     * Waits for the next event that is not acknowledged.
     *
     * @throws HubException.Gone if none can come: the queue was dropped, the hub has moved, or this stream is closed
     */
    public QueuedEvent next() throws InterruptedException {
        return nextWithin(Long.MAX_VALUE).orElseThrow();
    }

    /** Like {@link #next()}, but empty if no event comes in time. */
    public Optional<QueuedEvent> next(Duration timeout) throws InterruptedException {
        return nextWithin(Math.max(0, TimeUnit.NANOSECONDS.convert(timeout)));
    }

    /** Ends any wait. Events that are queued already can still be read. */
    @Override
    public void close() {
        closed = true;
        polling.complete(Optional.empty());
    }

    private Optional<QueuedEvent> nextWithin(long nanos) throws InterruptedException {
        long start = System.nanoTime();
        while (true) {
            CompletableFuture<Optional<QueuedEvent>> answer = hub.poll(stateDir, vm, position);
            polling = answer;
            try {
                if (closed && !answer.isDone()) {
                    throw new HubException.Gone("This stream of ComputeVM " + vm.name() + " is closed.");
                }
                Optional<QueuedEvent> event = answer.get(nanos - (System.nanoTime() - start), TimeUnit.NANOSECONDS);
                if (event.isPresent()) {
                    position = event.get().seq();
                    return event;
                }
            } catch (TimeoutException e) {
                return Optional.empty();
            } catch (ExecutionException e) {
                throw new IllegalStateException("A poll fails at once or not at all", e);
            } finally {
                answer.cancel(false);
            }
        }
    }
}
