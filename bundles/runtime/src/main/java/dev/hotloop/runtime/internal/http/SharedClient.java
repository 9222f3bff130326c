package dev.hotloop.runtime.internal.http;

import dev.hotloop.runtime.Registration;
import dev.hotloop.runtime.internal.support.Threads;
import java.io.IOException;
import java.net.ProxySelector;
import java.net.http.HttpClient;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicBoolean;
import javax.net.ssl.SSLContext;

/**
 * An HTTP client that ends, with its thread and sockets, once it is retired and its last user is done. Java 17 cannot
 * close one, and does not always collect one whose answers were cancelled. Thread-safe.
 */
final class SharedClient {
    private static final Duration CONNECT = Duration.ofSeconds(10);

    /** Loads nothing itself. The client's thread inherits it, and is found by it. */
    private final ClassLoader mark = new ClassLoader(SharedClient.class.getClassLoader()) {};

    final HttpClient http;
    private int users;
    private boolean retired;

    SharedClient(SSLContext tls) {
        // HTTP/1.1, because the JDK puts all HTTP/2 streams on one connection and fails past the server's limit.
        // The executor is direct: bodies are only queued, so handing each buffer to a pool would cost more than it
        // saves.
        http = Threads.detached(() -> {
            Thread.currentThread().setContextClassLoader(mark);
            return HttpClient.newBuilder()
                    .version(HttpClient.Version.HTTP_1_1)
                    .sslContext(tls)
                    .proxy(ProxySelector.getDefault())
                    .connectTimeout(CONNECT)
                    .executor(Runnable::run)
                    .build();
        });
    }

    /** Keeps the client alive until the result is closed, which may be done twice. */
    synchronized Registration use() throws IOException {
        if (retired) {
            throw new IOException("nothing was sent, because the connection is being replaced or closed.");
        }
        users++;
        AtomicBoolean done = new AtomicBoolean();
        return () -> {
            if (done.compareAndSet(false, true)) {
                leave();
            }
        };
    }

    synchronized void retire() {
        retired = true;
        endIfUnused();
    }

    private synchronized void leave() {
        users--;
        endIfUnused();
    }

    private void endIfUnused() {
        if (retired && users == 0) {
            Thread.getAllStackTraces().keySet().stream()
                    .filter(thread -> mark.equals(thread.getContextClassLoader()))
                    .forEach(Thread::interrupt);
        }
    }
}
