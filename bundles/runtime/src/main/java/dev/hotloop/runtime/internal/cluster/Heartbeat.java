package dev.hotloop.runtime.internal.cluster;

import dev.hotloop.runtime.internal.support.Threads;
import dev.hotloop.runtime.internal.transport.Server;
import java.io.IOException;
import java.time.Duration;

/**
 * Notices a server that has fallen silent. A watch takes minutes to, and meanwhile every reconcile would wait out its
 * request. Any answer counts, even a refusal. Thread-safe.
 */
final class Heartbeat implements AutoCloseable {
    /** The most that one question should wait. */
    static final Duration TIMEOUT = Duration.ofSeconds(10);

    static final Duration PERIOD = Duration.ofSeconds(5);

    /** After a failure it asks this many times as often. */
    private static final int HASTE = 5;

    private final Thread thread;
    private volatile boolean closed;
    private volatile String silence = "";

    Heartbeat(String name, Server server, String url, Duration period) {
        thread = Threads.make("heartbeat-" + name, Heartbeat.class.getClassLoader(), () -> run(server, url, period));
    }

    void start() {
        thread.start();
    }

    /** Why the server has not answered twice in a row, or empty. */
    String silence() {
        return silence;
    }

    @Override
    public void close() {
        closed = true;
        thread.interrupt();
    }

    private void run(Server server, String url, Duration period) {
        boolean failed = false;
        try {
            while (!closed) {
                Thread.sleep(period.toMillis() / (failed ? HASTE : 1));
                try {
                    server.sendOnce("GET", url + "/api", null, () -> {});
                    silence = "";
                    failed = false;
                } catch (IOException e) {
                    silence = failed ? String.valueOf(e.getMessage()) : "";
                    failed = true;
                }
            }
        } catch (InterruptedException e) {
            // That is how close() ends this thread.
        }
    }
}
