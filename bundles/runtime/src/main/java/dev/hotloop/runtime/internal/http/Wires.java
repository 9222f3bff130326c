package dev.hotloop.runtime.internal.http;

import java.io.IOException;
import java.net.URI;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Iterator;
import javax.net.ssl.SSLContext;
import org.jspecify.annotations.Nullable;

/** The idle connections that were made with one set of certificates. Thread-safe. */
final class Wires {
    /** Shorter than the time after which API servers and load balancers drop a connection. */
    private static final Duration LONGEST_IDLE = Duration.ofSeconds(50);

    private record Idle(String server, Wire wire, long since) {}

    private final SSLContext tls;
    /** The latest comes first, so that those which a burst opened grow old and are closed. */
    private final Deque<Idle> idle = new ArrayDeque<>();

    private boolean retired;

    Wires(SSLContext tls) {
        this.tls = tls;
    }

    /** The caller must close the wire, or give it back. */
    Wire take(URI uri, Duration patience) throws IOException {
        for (Wire wire = poll(uri); wire != null; wire = poll(uri)) {
            if (wire.isQuiet()) {
                return wire;
            }
            wire.close();
        }
        return Wire.open(uri, tls, patience);
    }

    /** Takes back a wire whose answer has been read to its end. */
    synchronized void give(URI uri, Wire wire) {
        if (retired) {
            wire.close();
        } else {
            idle.addFirst(new Idle(server(uri), wire, System.nanoTime()));
        }
    }

    /** Closes the idle wires now, and the others as their requests end. */
    synchronized void retire() {
        retired = true;
        idle.forEach(each -> each.wire.close());
        idle.clear();
    }

    private synchronized @Nullable Wire poll(URI uri) {
        while (!idle.isEmpty() && System.nanoTime() - idle.getLast().since > LONGEST_IDLE.toNanos()) {
            idle.removeLast().wire.close();
        }
        String server = server(uri);
        for (Iterator<Idle> all = idle.iterator(); all.hasNext(); ) {
            Idle next = all.next();
            if (next.server.equals(server)) {
                all.remove();
                return next.wire;
            }
        }
        return null;
    }

    private static String server(URI uri) {
        return uri.getScheme() + "://" + uri.getRawAuthority();
    }
}
