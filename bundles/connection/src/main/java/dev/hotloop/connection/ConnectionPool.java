package dev.hotloop.connection;

import java.io.IOException;
import java.io.InterruptedIOException;
import java.net.URI;
import java.time.Duration;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ExecutionException;
import javax.net.ssl.SSLContext;
import org.apache.hc.core5.io.CloseMode;
import org.apache.hc.core5.pool.PoolEntry;
import org.apache.hc.core5.pool.StrictConnPool;
import org.apache.hc.core5.util.TimeValue;

/** HttpCore's pool, for the connections of one set of certificates. It has no limit, so nobody waits. Thread-safe. */
final class ConnectionPool {
    /** Shorter than the time after which API servers and load balancers drop a connection. */
    private static final TimeValue LONGEST_IDLE = TimeValue.ofSeconds(50);

    private final StrictConnPool<String, HttpConnection> pool =
            new StrictConnPool<>(Integer.MAX_VALUE, Integer.MAX_VALUE);
    private final Access access;
    private final SSLContext tls;
    private volatile boolean retired;

    /** @throws KubeconfigException if a certificate or the key cannot be used */
    ConnectionPool(Access access) {
        this.access = access;
        this.tls = Tls.context(access);
    }

    /** An entry with an open connection, which the caller must release once. */
    PoolEntry<String, HttpConnection> lease(URI uri, Duration timeout) throws IOException {
        PoolEntry<String, HttpConnection> entry;
        try {
            entry = pool.lease(uri.getScheme() + "://" + uri.getRawAuthority(), null)
                    .get();
        } catch (InterruptedException | CancellationException e) {
            Thread.currentThread().interrupt();
            throw new InterruptedIOException();
        } catch (ExecutionException e) {
            throw new IOException(e);
        }
        try {
            // A write on a connection that the server has closed would have no known outcome.
            if (entry.hasConnection() && entry.getConnection().isStale()) {
                entry.discardConnection(CloseMode.IMMEDIATE);
            }
            if (!entry.hasConnection()) {
                entry.assignConnection(HttpConnection.open(uri, access, tls, timeout));
            }
            return entry;
        } catch (IOException | RuntimeException | Error e) {
            release(entry, false);
            throw e;
        }
    }

    /** @param reusable whether the response was read to its end, and the server keeps the connection open */
    void release(PoolEntry<String, HttpConnection> entry, boolean reusable) {
        entry.updateExpiry(LONGEST_IDLE);
        pool.release(entry, reusable);
        if (retired) {
            retire();
        }
    }

    void closeExpired() {
        pool.closeExpired();
    }

    /** Closes the idle connections now, and the others as their requests end. */
    void retire() {
        retired = true;
        pool.enumAvailable(entry -> entry.discardConnection(CloseMode.IMMEDIATE));
    }
}
