package dev.hotloop.webhooks.internal;

import dev.hotloop.connection.Detached;
import java.net.Socket;
import java.time.Duration;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.function.Predicate;
import org.apache.hc.core5.io.Closer;

/**
 * Keeps the open connections within the limits. Where one is reached, the connection that has waited longest for its
 * caller is dropped, so slow callers take nothing from the others. Thread-safe.
 */
final class Connections implements AutoCloseable {
    /** Smaller bodies are always taken, so that large conversions keep out no ordinary review. */
    private static final int SMALL = 64 << 10;

    private final ScheduledThreadPoolExecutor timer =
            new ScheduledThreadPoolExecutor(1, job -> Detached.thread("hotloop-webhooks-timer", job));
    private final Listener.Limits limits;

    /** All, with the bytes of their bodies. */
    private final Map<Socket, Long> open = new HashMap<>();

    /** Those that wait for their callers, oldest first, with their deadlines. */
    private final Map<Socket, Future<?>> waiting = new LinkedHashMap<>();

    private long held;

    Connections(Listener.Limits limits) {
        this.limits = limits;
        timer.setRemoveOnCancelPolicy(true);
    }

    /** False if all places are taken by calls that are being answered. */
    synchronized boolean add(Socket socket) {
        if (open.size() >= limits.connections() && !dropOldest(any -> true)) {
            return false;
        }
        open.put(socket, 0L);
        awaitCaller(socket);
        return true;
    }

    /** Counts more bytes of its body, unless there is no room for them. */
    synchronized boolean hold(Socket socket, int bytes) {
        Long before = open.get(socket);
        if (before == null) {
            return false;
        }
        while (before + bytes > SMALL && held + bytes > limits.bodies()) {
            if (!dropOldest(other -> !other.equals(socket) && open.getOrDefault(other, 0L) > SMALL)) {
                return false;
            }
        }
        open.put(socket, before + bytes);
        held += bytes;
        return true;
    }

    /** Whether none should stay open for another call, since it might then have to be dropped just as that call comes. */
    synchronized boolean areScarce() {
        return open.size() > limits.connections() / 2;
    }

    /** It holds no body any more, and may be idle. */
    synchronized void awaitCall(Socket socket) {
        held -= Optional.ofNullable(open.replace(socket, 0L)).orElse(0L);
        await(socket, limits.idle().plus(limits.transfer()));
    }

    /** Starts the time that the caller has to send, or to receive. */
    synchronized void awaitCaller(Socket socket) {
        await(socket, limits.transfer());
    }

    synchronized void awaitAnswer(Socket socket) {
        Optional.ofNullable(waiting.remove(socket)).ifPresent(deadline -> deadline.cancel(false));
    }

    /** Also closes it. */
    synchronized void remove(Socket socket) {
        awaitAnswer(socket);
        held -= Optional.ofNullable(open.remove(socket)).orElse(0L);
        Closer.closeQuietly(socket);
    }

    @Override
    public synchronized void close() {
        List.copyOf(open.keySet()).forEach(this::remove);
        timer.shutdownNow();
    }

    private void await(Socket socket, Duration limit) {
        awaitAnswer(socket);
        if (open.containsKey(socket)) {
            waiting.put(socket, timer.schedule(() -> remove(socket), limit.toMillis(), TimeUnit.MILLISECONDS));
        }
    }

    private boolean dropOldest(Predicate<Socket> which) {
        Optional<Socket> oldest = waiting.keySet().stream().filter(which).findFirst();
        oldest.ifPresent(this::remove);
        return oldest.isPresent();
    }
}
