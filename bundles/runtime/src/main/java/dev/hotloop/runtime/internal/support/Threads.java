package dev.hotloop.runtime.internal.support;

import dev.hotloop.connection.Detached;
import java.time.Duration;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/** Makes daemon threads that inherit nothing from their maker: see {@link Detached}. */
public final class Threads {
    private static final long IDLE_MILLIS = 100;

    private Threads() {}

    public static Thread start(String name, Runnable body) {
        Thread thread = factory(name).newThread(body);
        thread.start();
        return thread;
    }

    public static ThreadFactory factory(String name) {
        return body -> make(name, Threads.class.getClassLoader(), body);
    }

    /**
     * A thread for each job that runs. One that is idle soon ends: a host has many such pools, and starting a thread
     * costs far less than a request.
     */
    public static ExecutorService onDemand(ThreadFactory threads) {
        return new ThreadPoolExecutor(
                0, Integer.MAX_VALUE, IDLE_MILLIS, TimeUnit.MILLISECONDS, new SynchronousQueue<>(), threads);
    }

    /** One thread for short timed jobs. Jobs given to it after its shutdown are dropped. */
    public static ScheduledThreadPoolExecutor scheduler(String name) {
        ScheduledThreadPoolExecutor scheduler = new ScheduledThreadPoolExecutor(1, factory(name), (job, full) -> {});
        scheduler.setRemoveOnCancelPolicy(true);
        return scheduler;
    }

    /** Runs the job until the scheduler is shut down. A failure is logged, where the scheduler would silently end the job. */
    public static void repeat(ScheduledExecutorService scheduler, Duration pause, Runnable job) {
        Runnable guarded = () -> {
            try {
                job.run();
            } catch (Throwable failure) {
                LoggerFactory.getLogger(Threads.class).error("A periodic job failed, and will run again", failure);
            }
        };
        var unused = scheduler.scheduleWithFixedDelay(guarded, pause.toNanos(), pause.toNanos(), TimeUnit.NANOSECONDS);
    }

    public static Thread make(String name, @Nullable ClassLoader context, Runnable body) {
        Thread thread = Detached.thread("hotloop-" + name, body);
        thread.setContextClassLoader(context);
        return thread;
    }
}
