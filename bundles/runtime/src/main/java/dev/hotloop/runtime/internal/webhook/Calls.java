package dev.hotloop.runtime.internal.webhook;

import dev.hotloop.runtime.Dispatcher;
import dev.hotloop.runtime.Result;
import dev.hotloop.runtime.internal.queue.PooledDispatcher;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executor;
import java.util.concurrent.FutureTask;
import java.util.concurrent.Semaphore;
import org.jspecify.annotations.Nullable;

/** Runs the work for reviews, with tenants taking turns. Work that passes the deadline is interrupted. Thread-safe. */
final class Calls implements AutoCloseable {
    static final int RUNNING_PER_TENANT = 16;
    /** Each holds a review in memory, even if the tenant's calls ahead of it never end. */
    static final int HELD_PER_TENANT = 256;

    private static final class Job {
        final String tenant;
        final Runnable work;

        Job(String tenant, Runnable work) {
            this.tenant = tenant;
            this.work = work;
        }

        @Override
        public String toString() {
            return "a review for '" + tenant + "'";
        }
    }

    private final Dispatcher<Job> dispatcher;
    private final Map<String, Integer> held = new HashMap<>();

    Calls(Duration deadline) {
        dispatcher = new PooledDispatcher<>(
                "webhooks", new Dispatcher.Options(RUNNING_PER_TENANT, deadline, deadline, deadline), this::run);
    }

    /**
     * @param work must not throw
     * @return false if the tenant has too much waiting
     */
    boolean add(String tenant, Runnable work) {
        synchronized (held) {
            if (held.getOrDefault(tenant, 0) >= HELD_PER_TENANT) {
                return false;
            }
            held.merge(tenant, 1, Integer::sum);
        }
        dispatcher.add(tenant, new Job(tenant, work));
        return true;
    }

    /**
     * Runs a bundle's code on that version's own threads, since a thread-local value on a shared one would keep a replaced
     * version in memory. An interrupt is passed on, and code that ignores it keeps its caller's place in the pool.
     *
     * @return what it threw
     */
    static @Nullable Throwable isolated(Executor threads, Callable<?> code) {
        FutureTask<?> task = new FutureTask<>(code);
        Semaphore ended = new Semaphore(0);
        threads.execute(() -> {
            task.run();
            ended.release();
        });
        try {
            task.get();
            return null;
        } catch (ExecutionException e) {
            return e.getCause();
        } catch (InterruptedException e) {
            task.cancel(true);
            ended.acquireUninterruptibly();
            Thread.currentThread().interrupt();
            return e;
        }
    }

    @Override
    public void close() {
        dispatcher.cancel(Duration.ZERO);
    }

    private Result run(Job job) {
        job.work.run();
        synchronized (held) {
            held.computeIfPresent(job.tenant, (same, count) -> count == 1 ? null : count - 1);
        }
        return Result.done();
    }
}
