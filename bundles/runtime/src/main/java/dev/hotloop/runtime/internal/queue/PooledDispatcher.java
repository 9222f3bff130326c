package dev.hotloop.runtime.internal.queue;

import dev.hotloop.runtime.ApiException;
import dev.hotloop.runtime.Dispatcher;
import dev.hotloop.runtime.Result;
import dev.hotloop.runtime.internal.queue.CallQueue.Call;
import dev.hotloop.runtime.internal.support.Backoff;
import dev.hotloop.runtime.internal.support.Failures;
import dev.hotloop.runtime.internal.support.Threads;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Set;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.ScheduledFuture;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Runs the calls of a {@link CallQueue} on a pool of threads of its own. It holds none while no call runs. */
public final class PooledDispatcher<K> implements Dispatcher<K> {
    private static final Logger LOG = LoggerFactory.getLogger(PooledDispatcher.class);
    /** For all dispatchers. It only starts their own threads, since a key's methods are a bundle's code. */
    private static final ScheduledThreadPoolExecutor TIMER = Threads.scheduler("dispatchers");

    static {
        // Nothing shuts it down, so its thread must end by itself once the runtime has been replaced.
        TIMER.setKeepAliveTime(5, TimeUnit.SECONDS);
        TIMER.allowCoreThreadTimeOut(true);
    }

    private final String name;
    private final Options options;
    private final Handler<K> handler;
    private final ExecutorService workers;

    /** Guards the fields below. It is never held during a call. */
    private final Object lock = new Object();

    private final CallQueue<K> queue;
    /** The calls that have been taken. A call's thread is null until it has begun. */
    private final Map<Call<K>, @Nullable Thread> running = new HashMap<>();

    private @Nullable ScheduledFuture<?> alarm;
    private volatile boolean closed;

    public PooledDispatcher(String name, Options options, Handler<K> handler) {
        this.name = name;
        this.options = options;
        this.handler = handler;
        queue = new CallQueue<>(options.perWorkspace(), options.deadline(), System::nanoTime);
        workers = Threads.onDemand(Threads.factory(name));
    }

    @Override
    public void add(String workspace, K key) {
        synchronized (lock) {
            queue.add(workspace, key);
            dispatch();
        }
    }

    @Override
    public void close() {
        synchronized (lock) {
            queue.close();
            closed = true;
            running.values().removeIf(thread -> thread == null);
            dispatch();
        }
    }

    @Override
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
        OptionalLong dueIn = closed && running.isEmpty() ? OptionalLong.empty() : queue.nextDueIn();
        if (alarm != null && (dueIn.isEmpty() || dueIn.getAsLong() < alarm.getDelay(TimeUnit.NANOSECONDS))) {
            alarm.cancel(false);
            alarm = null;
        }
        if (alarm == null && dueIn.isPresent()) {
            alarm = TIMER.schedule(() -> workers.execute(this::onAlarm), dueIn.getAsLong(), TimeUnit.NANOSECONDS);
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
            if (Integer.bitCount(failures) == 1 && !closed) {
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
