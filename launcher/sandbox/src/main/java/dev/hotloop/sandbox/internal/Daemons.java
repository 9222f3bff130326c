package dev.hotloop.sandbox.internal;

import java.util.concurrent.ThreadFactory;

/** The sandbox's threads, which never keep a JVM alive. */
public final class Daemons {
    private Daemons() {}

    public static ThreadFactory named(String name) {
        return task -> {
            Thread thread = new Thread(task, name);
            thread.setDaemon(true);
            thread.setContextClassLoader(Daemons.class.getClassLoader());
            return thread;
        };
    }
}
