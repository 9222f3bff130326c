package dev.hotloop.runtime.internal.support;

import dev.hotloop.connection.Detached;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.ThreadFactory;
import org.jspecify.annotations.Nullable;

/** Makes daemon threads that inherit nothing from their maker: see {@link Detached}. */
public final class Threads {
    private Threads() {}

    public static Thread start(String name, Runnable body) {
        return start(name, Threads.class.getClassLoader(), body);
    }

    public static Thread start(String name, @Nullable ClassLoader context, Runnable body) {
        Thread thread = make(name, context, body);
        thread.start();
        return thread;
    }

    public static ThreadFactory factory(String name) {
        return body -> make(name, Threads.class.getClassLoader(), body);
    }

    /** One thread for short timed jobs. Jobs given to it after its shutdown are dropped. */
    public static ScheduledThreadPoolExecutor scheduler(String name) {
        ScheduledThreadPoolExecutor scheduler = new ScheduledThreadPoolExecutor(1, factory(name), (job, full) -> {});
        scheduler.setRemoveOnCancelPolicy(true);
        return scheduler;
    }

    public static Thread make(String name, @Nullable ClassLoader context, Runnable body) {
        Thread thread = Detached.thread("hotloop-" + name, body);
        thread.setContextClassLoader(context);
        return thread;
    }
}
