package dev.hotloop.marketintents.internal;

import dev.hotloop.contracts.market.Subscription;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentMap;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The mailboxes of the subscribers that are present, by service id. Thread-safe. */
final class Mailboxes implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Mailboxes.class);

    /** Nothing tells a version that it has begun to serve a topic without objects, so it looks this often. */
    private static final Duration CATCH_UP = Duration.ofMillis(250);

    private final ConcurrentMap<String, String> memory;
    private final Source source;
    private final Tuning tuning;
    private final ScheduledThreadPoolExecutor timer;
    private final Map<Long, Mailbox> byId = new ConcurrentHashMap<>();
    private final Map<Topic, List<Mailbox>> byTopic = new ConcurrentHashMap<>();

    @SuppressWarnings("FutureReturnValueIgnored") // It runs until close().
    Mailboxes(ConcurrentMap<String, String> memory, Source source, Tuning tuning) {
        this.memory = memory;
        this.source = source;
        this.tuning = tuning;
        timer = new ScheduledThreadPoolExecutor(1, work -> {
            Thread thread = new Thread(work, "marketintents-timer");
            thread.setDaemon(true);
            return thread;
        });
        timer.setRemoveOnCancelPolicy(true);
        timer.scheduleWithFixedDelay(this::catchUp, CATCH_UP.toMillis(), CATCH_UP.toMillis(), TimeUnit.MILLISECONDS);
    }

    List<Mailbox> of(Topic topic) {
        return byTopic.getOrDefault(topic, List.of());
    }

    List<Mailbox> all() {
        return List.copyOf(byId.values());
    }

    synchronized void add(long id, String name, Subscription subscription) {
        if (timer.isShutdown()) {
            return;
        }
        Recipient recipient = Recipient.of(name, subscription, tuning.scope());
        warnOfSilence(recipient);
        Courier courier = new Courier(id, tuning.threads(), timer);
        Mailbox mailbox = new Mailbox(recipient, new Ledger(memory, id), source, courier, tuning.backoff());
        byId.put(id, mailbox);
        for (Topic topic : recipient.topics()) {
            byTopic.put(
                    topic, Stream.concat(of(topic).stream(), Stream.of(mailbox)).toList());
        }
        mailbox.replay();
    }

    /** Blocks until the subscriber's calls have ended or been interrupted. */
    void remove(long id) {
        Mailbox mailbox = byId.remove(id);
        if (mailbox == null) {
            return;
        }
        // It keeps its say on contracts for as long as its calls may still write to them.
        mailbox.cancel(tuning.grace());
        unlist(mailbox);
        if (mailbox.recipient().subscription().responsible()) {
            mailbox.replay();
        }
    }

    /** Leaves the ledgers to the next version. */
    @Override
    public synchronized void close() {
        byId.values().forEach(Mailbox::close);
        byId.clear();
        timer.shutdownNow();
    }

    private synchronized void unlist(Mailbox mailbox) {
        for (Topic topic : mailbox.recipient().topics()) {
            byTopic.computeIfPresent(topic, (same, all) -> {
                List<Mailbox> rest =
                        all.stream().filter(other -> !other.equals(mailbox)).toList();
                return rest.isEmpty() ? null : rest;
            });
        }
    }

    private void catchUp() {
        try {
            byId.values().forEach(Mailbox::catchUp);
        } catch (RuntimeException e) {
            // A periodic task that throws is never run again.
            LOG.warn("Could not look for undelivered changes", e);
        }
    }

    private void warnOfSilence(Recipient recipient) {
        Subscription subscription = recipient.subscription();
        if (subscription.observers().isEmpty()) {
            LOG.warn("{} names no kind and will hear nothing. Add on(...) or onEveryKind(...).", recipient);
        }
        subscription.observers().keySet().stream()
                .filter(kind -> !Subscription.KINDS.contains(kind))
                .forEach(kind -> LOG.warn(
                        "{} will never hear of {}, which is not a market kind. Watch it with a controller.",
                        recipient,
                        kind.getSimpleName()));
        subscription.workspaces().stream()
                .filter(tuning.scope().negate())
                .forEach(path -> LOG.warn(
                        "{} will hear nothing of {}. Add it to the workspaces of hotloop.marketintents.",
                        recipient,
                        path));
    }
}
