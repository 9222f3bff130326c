package dev.hotloop.marketintents.internal;

import java.time.Duration;
import java.util.concurrent.Future;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;

/** The threads of one subscriber. They end when idle. Work that arrives after {@link #stop} is dropped. */
final class Courier {
    private static final Duration IDLE = Duration.ofSeconds(30);

    private final ThreadPoolExecutor pool;
    private final ScheduledExecutorService timer;

    /** @param timer shared by all subscribers, so it never runs their code */
    Courier(long subscriber, int threads, ScheduledExecutorService timer) {
        this.timer = timer;
        AtomicInteger count = new AtomicInteger();
        pool = new ThreadPoolExecutor(
                threads,
                threads,
                IDLE.toSeconds(),
                TimeUnit.SECONDS,
                new LinkedBlockingQueue<>(),
                work -> new Runner(this, work, "marketintents-" + subscriber + "-" + count.incrementAndGet()),
                new ThreadPoolExecutor.DiscardPolicy());
        pool.allowCoreThreadTimeOut(true);
    }

    void run(Runnable work) {
        pool.execute(work);
    }

    /** Runs {@code wake} on the shared timer's thread, so it must not block. */
    Future<?> after(Duration delay, Runnable wake) {
        return timer.schedule(wake, TimeUnit.MILLISECONDS.convert(delay), TimeUnit.MILLISECONDS);
    }

    /** Starts nothing more. Running work goes on. */
    void stop() {
        pool.shutdown();
        pool.getQueue().clear();
    }

    /** Gives running work the time, then interrupts it. A subscriber that leaves from within a call is not waited for. */
    void drain(Duration grace) {
        if (Thread.currentThread() instanceof Runner runner && runner.courier.equals(this)) {
            return;
        }
        try {
            pool.awaitTermination(grace.toMillis(), TimeUnit.MILLISECONDS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
        pool.shutdownNow();
    }

    private static final class Runner extends Thread {
        private final Courier courier;

        Runner(Courier courier, Runnable work, String name) {
            super(work, name);
            this.courier = courier;
            setDaemon(true);
            // The thread that made this one may carry the loader of a bundle that is later replaced.
            setContextClassLoader(Runner.class.getClassLoader());
        }
    }
}
