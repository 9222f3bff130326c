package dev.hotloop.marketintents.internal;

import dev.hotloop.contracts.market.Subscription;
import dev.hotloop.runtime.Dispatcher;
import dev.hotloop.runtime.SharedState;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The mailboxes of the subscribers that are present, by service id. Thread-safe. */
final class Mailboxes implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Mailboxes.class);

    private final SharedState state;
    private final TopicSource source;
    private final Dispatcher.Factory dispatchers;
    private final DeliveryOptions options;
    private final Map<Long, Mailbox> byId = new ConcurrentHashMap<>();
    private final Map<Topic, List<Mailbox>> byTopic = new ConcurrentHashMap<>();
    private boolean closed;

    Mailboxes(SharedState state, TopicSource source, Dispatcher.Factory dispatchers, DeliveryOptions options) {
        this.dispatchers = dispatchers;
        this.state = state;
        this.source = source;
        this.options = options;
    }

    List<Mailbox> of(Topic topic) {
        return byTopic.getOrDefault(topic, List.of());
    }

    List<Mailbox> all() {
        return List.copyOf(byId.values());
    }

    synchronized void add(long id, String name, Subscription subscription) {
        if (closed) {
            return;
        }
        Recipient recipient = Recipient.of(name, subscription, options.scope());
        warnOfUndeliverable(recipient);
        Mailbox mailbox = new Mailbox(recipient, new Ledger(state, id), source, dispatchers, options.calls());
        byId.put(id, mailbox);
        for (Topic topic : recipient.topics()) {
            byTopic.put(
                    topic, Stream.concat(of(topic).stream(), Stream.of(mailbox)).toList());
        }
        mailbox.replay();
        mailbox.takeOver(topic -> true);
    }

    /** Blocks until the subscriber's calls have ended or been interrupted. */
    void remove(long id) {
        Mailbox mailbox = byId.remove(id);
        if (mailbox == null) {
            return;
        }
        // Deleted contracts wait for it for as long as its calls may still write to them.
        mailbox.cancel(options.grace());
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
        closed = true;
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

    private void warnOfUndeliverable(Recipient recipient) {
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
                .filter(options.scope().negate())
                .forEach(path -> LOG.warn(
                        "{} will hear nothing of {}. Add it to the workspaces of hotloop.marketintents.",
                        recipient,
                        path));
    }
}
