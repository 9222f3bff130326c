package dev.hotloop.runtime.internal.http;

import java.net.URI;
import java.time.Instant;

/** Credentials as they were at one time, and the sockets that go with them. */
record Connection(Access access, Wires wires, Instant read) {
    static Connection open(Access access, Instant now) {
        return new Connection(access, new Wires(Tls.context(access)), now);
    }

    /** Keeps the open sockets unless a certificate changed. */
    Connection renewed(Access fresh, Instant now) {
        if (access.sameTls(fresh)) {
            return new Connection(fresh, wires, now);
        }
        Connection next = open(fresh, now);
        wires.retire();
        return next;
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
