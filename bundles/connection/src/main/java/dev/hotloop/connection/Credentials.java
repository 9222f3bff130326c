package dev.hotloop.connection;

import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.Objects;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The current credentials, and the connections that were opened with them. Thread-safe.
 *
 * <p>The kubeconfig is read again each minute, before an exec plugin's credential expires, and after a refusal. That
 * happens on a thread of its own while requests go on with the last good credentials, so a plugin that hangs delays only
 * the requests that the server has refused.
 */
public final class Credentials implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Credentials.class);
    private static final Duration LONGEST_BETWEEN_READS = Duration.ofMinutes(1);
    private static final Duration SHORTEST_BETWEEN_READS = Duration.ofSeconds(1);

    /** The result of one reading. */
    record Snapshot(Access access, ConnectionPool pool) {}

    private final Kubeconfig kubeconfig;
    private final Clock clock;
    private volatile @Nullable Snapshot snapshot;
    private volatile Instant nextRead = Instant.MIN;
    /** A refusal before this time causes no reading, because the last one that a refusal caused found nothing new. */
    private volatile Instant nextReadAfterRefusal = Instant.MIN;

    private volatile Future<?> reading = CompletableFuture.completedFuture(null);
    private String lastWarning = "";
    private boolean closed;

    public Credentials(Kubeconfig kubeconfig, Clock clock) {
        this.kubeconfig = kubeconfig;
        this.clock = clock;
    }

    /** @throws KubeconfigException if the kubeconfig has never been usable */
    public Access access() {
        return current().access;
    }

    /** Ends a running exec plugin, and closes each connection as soon as it is idle. */
    @Override
    public synchronized void close() {
        closed = true;
        reading.cancel(true);
        Snapshot known = snapshot;
        if (known != null) {
            known.pool.retire();
        }
    }

    /** Waits only for the first reading. */
    Snapshot current() {
        Snapshot known = snapshot;
        if (known == null) {
            return first();
        }
        if (!clock.instant().isBefore(nextRead)) {
            Future<?> unused = startReading(false);
        }
        return known;
    }

    /** Other credentials than the refused ones, if there are any within that time. */
    @Nullable
    Snapshot insteadOf(Snapshot refused, Duration timeout) {
        long deadline = System.nanoTime() + timeout.toNanos();
        if (otherThan(refused) == null) {
            await(reading, deadline);
        }
        if (otherThan(refused) == null && clock.instant().isAfter(nextReadAfterRefusal)) {
            await(startReading(true), deadline);
        }
        return otherThan(refused);
    }

    private @Nullable Snapshot otherThan(Snapshot refused) {
        Snapshot known = snapshot;
        return known != null && known.access.differsFrom(refused.access) ? known : null;
    }

    private Snapshot first() {
        try {
            startReading(false).get();
            return Objects.requireNonNull(snapshot);
        } catch (ExecutionException e) {
            throw e.getCause() instanceof KubeconfigException unusable ? unusable : new IllegalStateException(e);
        } catch (InterruptedException | CancellationException e) {
            if (e instanceof InterruptedException) {
                Thread.currentThread().interrupt();
            }
            throw new KubeconfigException("Reading the kubeconfig was interrupted.");
        }
    }

    private static void await(Future<?> reading, long deadline) {
        try {
            reading.get(deadline - System.nanoTime(), TimeUnit.NANOSECONDS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        } catch (ExecutionException | TimeoutException | CancellationException e) {
            // There are no other credentials, so the caller reports the refusal.
        }
    }

    /** Returns the reading that is under way, if there is one. */
    private synchronized Future<?> startReading(boolean refused) {
        if (reading.isDone()) {
            nextRead = clock.instant().plus(LONGEST_BETWEEN_READS);
            FutureTask<?> task = new FutureTask<>(() -> read(refused), true);
            Detached.thread("hotloop-kubeconfig", task).start();
            reading = task;
        }
        return reading;
    }

    private void read(boolean refused) {
        Snapshot before = snapshot;
        try {
            Access access = kubeconfig.read(refused);
            boolean keepPool = before != null && before.access.connectsLike(access);
            Snapshot next = new Snapshot(access, before != null && keepPool ? before.pool : new ConnectionPool(access));
            publish(before, next, refused, "");
        } catch (KubeconfigException e) {
            if (before == null) {
                throw e;
            }
            publish(before, before, refused, String.valueOf(e.getMessage()));
        }
    }

    private synchronized void publish(@Nullable Snapshot before, Snapshot next, boolean refused, String warning) {
        Instant now = clock.instant();
        Instant earliest = now.plus(SHORTEST_BETWEEN_READS);
        Instant latest = now.plus(LONGEST_BETWEEN_READS);
        Instant due = next.access.credential().renewAt();
        nextRead = due.isBefore(earliest) ? earliest : due.isAfter(latest) ? latest : due;
        if (refused && before != null && !next.access.differsFrom(before.access)) {
            nextReadAfterRefusal = earliest;
        }
        snapshot = next;
        if (before != null && !before.pool.equals(next.pool)) {
            before.pool.retire();
        }
        if (closed) {
            next.pool.retire();
        } else if (!warning.isEmpty() && !warning.equals(lastWarning)) {
            LOG.warn("{} The last good credentials stay in use.", warning);
        }
        lastWarning = warning;
        next.pool.closeExpired();
    }
}
