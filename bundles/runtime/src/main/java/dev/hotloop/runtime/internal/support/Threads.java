package dev.hotloop.runtime.internal.support;

import java.security.AccessController;
import java.security.PrivilegedAction;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.ThreadFactory;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Makes daemon threads that inherit nothing from their maker. An ordinary thread keeps its maker's context class
 * loader, inheritable locals and, on Java 17, the protection domain of every class on the maker's stack. Any of these
 * would keep a replaced bundle in memory.
 */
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

    /** Makes something long-lived, such as a thread or a TLS socket, so that it keeps nothing of the caller. */
    @SuppressWarnings("removal") // Java 17 has no other way to cut off the caller's protection domains.
    public static <T> T detached(Supplier<T> work) {
        Thread current = Thread.currentThread();
        ClassLoader before = current.getContextClassLoader();
        current.setContextClassLoader(Threads.class.getClassLoader());
        try {
            return AccessController.doPrivileged((PrivilegedAction<T>) work::get);
        } finally {
            current.setContextClassLoader(before);
        }
    }

    private static Thread make(String name, @Nullable ClassLoader context, Runnable body) {
        Runnable leavingNothing = () -> {
            try {
                body.run();
            } finally {
                // When threads race to load a class, Felix can keep one of them for good, long after it has ended.
                Thread.currentThread().setContextClassLoader(null);
            }
        };
        Thread thread = detached(() -> new Thread(null, leavingNothing, "hotloop-" + name, 0, false));
        thread.setContextClassLoader(context);
        thread.setDaemon(true);
        return thread;
    }
}
