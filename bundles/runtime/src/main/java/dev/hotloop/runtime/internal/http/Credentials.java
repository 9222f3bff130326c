package dev.hotloop.runtime.internal.http;

import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The current connection. The kubeconfig is read again each minute and after a refusal, so rotated tokens and
 * certificates are picked up. If it has become unreadable, the last good one stays. Thread-safe.
 */
public final class Credentials implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Credentials.class);
    private static final Duration FRESH = Duration.ofMinutes(1);
    private static final Duration BETWEEN_FUTILE_READS = Duration.ofSeconds(1);

    private final Kubeconfig kubeconfig;
    private final Clock clock;
    private volatile @Nullable Connection connection;
    private Instant futileAt = Instant.EPOCH;
    private String complaint = "";

    public Credentials(Kubeconfig kubeconfig, Clock clock) {
        this.kubeconfig = kubeconfig;
        this.clock = clock;
    }

    /** @throws KubeconfigException if the kubeconfig has never been usable */
    public Access access() {
        return current().access();
    }

    /** Closes each socket as soon as it is idle. */
    @Override
    public synchronized void close() {
        Connection known = connection;
        if (known != null) {
            known.wires().retire();
        }
    }

    Connection current() {
        Connection known = connection;
        Instant now = clock.instant();
        boolean good = known != null
                && now.isBefore(known.read().plus(FRESH))
                && now.isBefore(known.access().expires());
        return known != null && good ? known : renew(known, false);
    }

    /** A connection with other credentials than the refused one, if there are any. */
    @Nullable
    Connection insteadOf(Connection refused) {
        Connection next = renew(refused, true);
        return next.access().token().equals(refused.access().token())
                        && next.access().sameTls(refused.access())
                ? null
                : next;
    }

    private synchronized Connection renew(@Nullable Connection stale, boolean refused) {
        Connection known = connection;
        Instant now = clock.instant();
        if (known == null) {
            known = Connection.open(kubeconfig.read(false), now);
        } else if (known.equals(stale) && now.isAfter(futileAt.plus(BETWEEN_FUTILE_READS))) {
            Access before = known.access();
            try {
                known = known.renewed(kubeconfig.read(refused), now);
                complaint = "";
            } catch (KubeconfigException e) {
                if (!complaint.equals(e.getMessage())) {
                    complaint = String.valueOf(e.getMessage());
                    LOG.warn("{} The last good credentials stay in use.", complaint);
                }
            }
            futileAt = known.access().equals(before) ? now : Instant.EPOCH;
        }
        connection = known;
        return known;
    }
}
