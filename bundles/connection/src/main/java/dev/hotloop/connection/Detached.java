package dev.hotloop.connection;

import java.security.AccessController;
import java.security.PrivilegedAction;
import java.util.function.Supplier;

/**
 * Makes long-lived things, such as threads and TLS sockets, so that they keep nothing of the caller. Made plainly, they
 * keep its context class loader and, on Java 17, the protection domain of every class on its stack. Either would keep a
 * replaced bundle in memory.
 */
public final class Detached {
    private Detached() {}

    @SuppressWarnings("removal") // Java 17 has no other way to cut off the caller's protection domains.
    public static <T> T make(Supplier<T> work) {
        Thread current = Thread.currentThread();
        ClassLoader before = current.getContextClassLoader();
        current.setContextClassLoader(Detached.class.getClassLoader());
        try {
            return AccessController.doPrivileged((PrivilegedAction<T>) work::get);
        } finally {
            current.setContextClassLoader(before);
        }
    }

    /** A daemon thread that is not yet started, and has no inheritable locals. */
    public static Thread thread(String name, Runnable body) {
        Runnable leavingNothing = () -> {
            try {
                body.run();
            } finally {
                // When threads race to load a class, Felix can keep one of them for good, long after it has ended.
                Thread.currentThread().setContextClassLoader(null);
            }
        };
        Thread thread = make(() -> new Thread(null, leavingNothing, name, 0, false));
        thread.setDaemon(true);
        return thread;
    }
}
