package dev.hotloop.runtime.internal.http;

import dev.hotloop.runtime.internal.support.Threads;
import java.net.ProxySelector;
import java.net.URI;
import java.net.http.HttpClient;
import java.time.Duration;
import java.time.Instant;

/** Credentials as they were at one time, and the HTTP client that goes with them. */
record Connection(Access access, HttpClient client, Instant read) {
    private static final Duration CONNECT = Duration.ofSeconds(10);

    static Connection open(Access access, Instant now) {
        // HTTP/1.1, because the JDK puts all HTTP/2 streams on one connection and fails past the server's limit.
        // The executor is direct: bodies are only queued, so handing each buffer to a pool would cost more than it
        // saves.
        HttpClient client = Threads.detached(() -> HttpClient.newBuilder()
                .version(HttpClient.Version.HTTP_1_1)
                .sslContext(Tls.context(access))
                .proxy(ProxySelector.getDefault())
                .connectTimeout(CONNECT)
                .executor(Runnable::run)
                .build());
        return new Connection(access, client, now);
    }

    /** Keeps the open sockets unless a certificate changed. A client that is dropped ends once it is collected. */
    Connection renewed(Access fresh, Instant now) {
        return access.sameTls(fresh) ? new Connection(fresh, client, now) : open(fresh, now);
    }

    /** Whether credentials may be sent there: over TLS, or to this machine. */
    static boolean safe(URI uri) {
        String host = uri.getHost();
        return host != null
                && ("https".equals(uri.getScheme())
                        || ("http".equals(uri.getScheme())
                                && (host.equals("127.0.0.1") || host.equals("localhost") || host.equals("[::1]"))));
    }
}
