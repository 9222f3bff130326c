package dev.hotloop.runtime;

import dev.hotloop.runtime.internal.queue.CallQueue;
import dev.hotloop.runtime.internal.queue.CallQueue.Call;
import dev.hotloop.runtime.internal.queue.Next;
import dev.hotloop.runtime.internal.queue.Wake;
import dev.hotloop.runtime.internal.support.Backoff;
import dev.hotloop.runtime.internal.support.Failures;
import dev.hotloop.runtime.internal.support.Threads;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Set;
import java.util.concurrent.ScheduledFuture;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.osgi.annotation.versioning.ConsumerType;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The runtime's work queue, for work other than a reconcile, such as calls into another bundle's listener. Thread-safe.
 *
 * <ul>
 *   <li>A key waits at most once and never runs twice at once. Added during its call, it runs once more.
 *   <li>Workspaces take turns, and each has a limit of its own. Calls that are slow or hang delay only their workspace.
 *   <li>A call that throws is repeated with back-off. One that passes the deadline is interrupted.
 *   <li>Threads start when needed and end after five idle seconds. There are at most 256 more than one workspace may use.
 * </ul>
 *
 * <p>Close it when its component is deactivated. Its keys do not outlive it: keep what must in {@link Manager#state}.
 *
 * @param <K> compared by {@code equals}, and named in the log by {@code toString}
 */
public final class Dispatcher<K> implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Dispatcher.class);
    private static final long IDLE_SECONDS = 5;

    /** The work for one key. It runs with its own class loader as the thread's context class loader. */
    @ConsumerType
    @FunctionalInterface
    public interface Handler<K> {
        /** The result and an exception mean what they do for a reconcile. */
        Result handle(K key) throws Exception;
    }

    /**
     * How the calls are run.
     *
     * @param perWorkspace how many calls run at once in one workspace
     * @param deadline how long a call may run before it is interrupted
     * @param backoffBase the wait after a first failure. It doubles up to {@code backoffMax}, less up to a fifth.
     */
    public record Options(int perWorkspace, Duration deadline, Duration backoffBase, Duration backoffMax) {
        public Options {
            if (perWorkspace < 1 || deadline.isNegative() || deadline.isZero()) {
                throw new IllegalArgumentException("A Dispatcher needs at least one call per workspace and a deadline"
                        + " above zero, not " + perWorkspace + " and " + deadline + ".");
            }
        }
    }

    private final String name;
    private final Options options;
    private final Handler<K> handler;
    private final ThreadPoolExecutor workers;
    private final ScheduledThreadPoolExecutor timer;

    /** Guards the fields below. It is never held during a call. */
    private final Object lock = new Object();

    private final CallQueue<K> queue;
    /** The calls that have been taken. A call's thread is null until it has begun. */
    private final Map<Call<K>, @Nullable Thread> running = new HashMap<>();

    private @Nullable ScheduledFuture<?> alarm;

    /** Starts no thread yet. The name is for its threads and the log. */
    public Dispatcher(String name, Options options, Handler<K> handler) {
        this.name = name;
        this.options = options;
        this.handler = handler;
        queue = new CallQueue<>(options.perWorkspace(), options.deadline(), System::nanoTime);
        workers = new ThreadPoolExecutor(
                0, Integer.MAX_VALUE, IDLE_SECONDS, TimeUnit.SECONDS, new SynchronousQueue<>(), Threads.factory(name));
        timer = Threads.scheduler(name + "-timer");
        timer.setKeepAliveTime(IDLE_SECONDS, TimeUnit.SECONDS);
        timer.allowCoreThreadTimeOut(true);
    }

    /** Has the key handled soon, ending any back-off or timer. Never blocks. Does nothing after {@link #close}. */
    public void add(String workspace, K key) {
        synchronized (lock) {
            queue.add(workspace, key);
            dispatch();
        }
    }

    /** Begins no more calls, and returns at once. A running call goes on until it ends or passes its deadline. */
    @Override
    public void close() {
        synchronized (lock) {
            queue.close();
            workers.shutdown();
            running.values().removeIf(thread -> thread == null);
            dispatch();
        }
    }

    /** Closes, gives the running calls this long, and interrupts the rest. A call that asks for this is left alone. */
    public void cancel(Duration grace) {
        close();
        long end = System.nanoTime() + grace.toNanos();
        synchronized (lock) {
            try {
                while (!otherThreads().isEmpty() && end - System.nanoTime() > 0) {
                    TimeUnit.NANOSECONDS.timedWait(lock, end - System.nanoTime());
                }
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
            }
            otherThreads().forEach(Thread::interrupt);
        }
    }

    private List<Thread> otherThreads() {
        return running.values().stream()
                .filter(thread -> !Thread.currentThread().equals(thread))
                .toList();
    }

    /** Starts what may start, and sets the timer. Needs the lock. */
    private void dispatch() {
        for (Call<K> call = take(); call != null; call = take()) {
            Call<K> first = call;
            workers.execute(() -> work(first));
        }
        OptionalLong dueIn = queue.nextDueIn();
        if (alarm != null && (dueIn.isEmpty() || dueIn.getAsLong() < alarm.getDelay(TimeUnit.NANOSECONDS))) {
            alarm.cancel(false);
            alarm = null;
        }
        if (workers.isShutdown() && running.isEmpty()) {
            timer.shutdownNow();
        } else if (alarm == null && dueIn.isPresent()) {
            alarm = timer.schedule(this::onAlarm, dueIn.getAsLong(), TimeUnit.NANOSECONDS);
        }
    }

    private @Nullable Call<K> take() {
        Call<K> call = queue.take();
        if (call != null) {
            running.put(call, null);
        }
        return call;
    }

    private void onAlarm() {
        synchronized (lock) {
            if (alarm != null) {
                alarm.cancel(false);
                alarm = null;
            }
            for (Call<K> call : queue.overdue()) {
                Thread thread = running.get(call);
                if (thread != null) {
                    LOG.warn(
                            "{} has worked on {} for over {} s, and is interrupted.",
                            name,
                            call.key(),
                            options.deadline().toSeconds());
                    thread.interrupt();
                }
            }
            dispatch();
        }
    }

    private void work(Call<K> first) {
        for (Call<K> call = first; call != null && begin(call); ) {
            Next next = run(call);
            synchronized (lock) {
                running.remove(call);
                // An interrupt was meant for the call that has ended.
                Thread.interrupted();
                queue.finish(call, next);
                call = take();
                dispatch();
                lock.notifyAll();
            }
        }
    }

    /** False if the dispatcher was closed after the call had been taken. */
    private boolean begin(Call<K> call) {
        synchronized (lock) {
            if (!running.containsKey(call)) {
                return false;
            }
            running.put(call, Thread.currentThread());
            return true;
        }
    }

    private Next run(Call<K> call) {
        Thread.currentThread().setContextClassLoader(handler.getClass().getClassLoader());
        try {
            Result result = handler.handle(call.key());
            if (result instanceof Result.Waiting waiting) {
                return new Next.Later(waiting.recheck(), Wake.fresh("recheck"));
            }
            return result instanceof Result.Refresh refresh
                    ? new Next.Later(refresh.after(), Wake.replay("refresh"))
                    : new Next.Rest();
        } catch (Throwable failure) {
            int failures = call.failures() + 1;
            Duration delay = new Backoff(options.backoffBase(), options.backoffMax()).after(failures);
            // Only the 1st, 2nd, 4th, 8th... failure is logged, so that one key cannot fill the log.
            if (Integer.bitCount(failures) == 1 && !workers.isShutdown()) {
                LOG.warn(
                        "{} failed on {}; trying again in {} ms: {}",
                        name,
                        call.key(),
                        delay.toMillis(),
                        Failures.describe(failure),
                        failures == 1 && !(failure instanceof ApiException) ? failure : null);
            }
            return new Next.Retry(delay, Duration.ZERO, Set.of());
        }
    }
}
