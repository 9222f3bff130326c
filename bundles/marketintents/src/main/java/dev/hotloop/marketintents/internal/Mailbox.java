package dev.hotloop.marketintents.internal;

import dev.hotloop.runtime.Dispatcher;
import dev.hotloop.runtime.Registration;
import dev.hotloop.runtime.Request;
import dev.hotloop.runtime.Result;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * What has yet to be delivered to one subscriber: the latest state of each key, and its deletions. A {@link Dispatcher}
 * of its own makes the calls. Thread-safe. The monitor covers all mutable state and is never held during a call.
 */
final class Mailbox {
    /** The answer while a call that an earlier version began has not ended. */
    static final Result LOCKED = Result.waiting("another version's call is running", Duration.ofMillis(100));

    private static final Result WITHHELD = Result.waiting("too many deletions wait", Duration.ofSeconds(5));

    private final Recipient recipient;
    private final Ledger ledger;
    private final TopicSource source;
    private final SyncBarrier barrier;
    private final Dispatcher<Key> calls;

    /** The keys that wait, run, have a timer, or hold an answer about a deleted contract. */
    private final Map<Key, Entry> entries = new HashMap<>();

    private boolean closed;

    Mailbox(
            Recipient recipient,
            Ledger ledger,
            TopicSource source,
            Dispatcher.Factory dispatchers,
            Dispatcher.Options options) {
        this.recipient = recipient;
        this.ledger = ledger;
        this.source = source;
        this.barrier = new SyncBarrier(recipient, ledger, source, dispatchers, options);
        this.calls = dispatchers.create(recipient.name(), options, this::deliver);
    }

    Recipient recipient() {
        return recipient;
    }

    void replay() {
        recipient.topics().forEach(topic -> source.requeue(topic, Request.ALL));
    }

    /** Delivers this state, in place of any older one that still waits. */
    synchronized void offer(Key key, Snapshot snapshot) {
        Entry entry = entries.computeIfAbsent(key, same -> new Entry());
        // Only a new generation ends a back-off: a failing observer that writes a status would otherwise spin.
        boolean backingOff = entry.failing
                && entry.latest != null
                && entry.latest.generation().equals(snapshot.generation());
        entry.latest = snapshot;
        entry.changed = true;
        if (!backingOff) {
            wake(key);
        }
    }

    /**
     * Delivers this state of a deleted contract unless the subscriber has answered for it, and has the contract
     * reconciled once it has.
     *
     * @return why the subscriber keeps the contract, or empty if it is done with this very state
     */
    synchronized Optional<String> objection(Key key, Snapshot snapshot) {
        Entry entry = entries.computeIfAbsent(key, same -> new Entry());
        boolean synced = barrier.synced(key.workspace());
        if (!entry.asked || entry.askedWhenSynced != synced || !snapshot.equals(entry.latest)) {
            entry.asked = true;
            entry.askedWhenSynced = synced;
            offer(key, snapshot);
        }
        if (snapshot.version().equals(entry.letGo)) {
            return Optional.empty();
        }
        return Optional.of(recipient + (synced ? entry.answer : " is not synced"));
    }

    synchronized void gone(Key key, Snapshot last) {
        if (closed) {
            return;
        }
        ledger.addGone(key, last);
        Entry entry = entries.computeIfAbsent(key, same -> new Entry());
        entry.latest = null;
        entry.asked = false;
        entry.changed = true;
        wake(key);
    }

    /** The object cannot be delivered, so the subscriber's {@code synced} must not wait for it. */
    void skip(Topic topic, String uid) {
        barrier.accepted(topic, uid);
    }

    /** Continues what another version left undone in those of these topics that this one serves. Never blocks. */
    synchronized void takeOver(Predicate<Topic> topics) {
        for (Topic topic : recipient.topics().stream().filter(topics).toList()) {
            if (source.serves(topic)) {
                for (Key key : ledger.gone(topic)) {
                    if (entries.putIfAbsent(key, new Entry()) == null) {
                        wake(key);
                    }
                }
            }
        }
        barrier.resume(topics);
    }

    /** Gives unfinished keys back to the runtime, which keeps them for whoever serves those topics next. */
    synchronized void handOver(Predicate<Topic> topics) {
        for (Key key : List.copyOf(entries.keySet())) {
            if (topics.test(key.topic())) {
                entries.remove(key);
                // It finds no entry, which ends its timer.
                wake(key);
                source.requeue(key.topic(), key.name());
            }
        }
    }

    /** Begins no more calls. Those that run may finish; their locks keep the next version off their keys. */
    synchronized void close() {
        closed = true;
        entries.clear();
        calls.close();
        barrier.close();
    }

    /** For a subscriber that has left: ends its calls, and drops what was still to be delivered. */
    void cancel(Duration grace) {
        close();
        long start = System.nanoTime();
        calls.cancel(grace);
        barrier.cancel(grace.minusNanos(System.nanoTime() - start));
        ledger.forget(recipient.subscription().workspaces());
    }

    private void wake(Key key) {
        calls.add(key.workspace(), key);
    }

    private Result deliver(Key key) throws Exception {
        Optional<Registration> lock = ledger.tryLock(key);
        if (lock.isEmpty()) {
            return LOCKED;
        }
        try (Registration held = lock.get()) {
            Call call = begin(key);
            if (call == null) {
                return Result.done();
            }
            return !call.gone() && ledger.withholds(key.topic(), call.snapshot()) ? WITHHELD : make(call);
        }
    }

    /** Chooses what to deliver: deletions first, so that an object goes before its successor comes. */
    private synchronized @Nullable Call begin(Key key) {
        Entry entry = entries.get(key);
        if (entry == null) {
            return null;
        }
        entry.changed = false;
        Optional<Snapshot> gone = ledger.oldestGone(key);
        Snapshot next = gone.orElse(entry.latest);
        if (next == null || (gone.isEmpty() && barrier.holdsBack(key.topic(), next.uid()))) {
            entry.failing = false;
            if (!entry.asked) {
                entries.remove(key);
            }
            return null;
        }
        return new Call(key, entry, next, gone.isPresent(), barrier.synced(key.workspace()));
    }

    private Result make(Call call) throws Exception {
        Topic topic = call.key().topic();
        barrier.attempted(topic, call.snapshot().uid());
        Result result;
        try {
            result = recipient.tell(topic, call.snapshot(), call.gone());
        } catch (Throwable failure) {
            failed(call.key(), call.entry(), failure);
            throw failure;
        }
        if (call.gone()) {
            ledger.removeOldestGone(call.key());
        }
        barrier.accepted(topic, call.snapshot().uid());
        return answered(call, call.gone() ? Result.done() : result);
    }

    private synchronized void failed(Key key, Entry entry, Throwable failure) {
        entry.failing = true;
        entry.letGo = "";
        keep(key, entry, " failed: " + failure);
    }

    /** Has a deleted contract reconciled when the reason for keeping it changes, so that {@code why} shows the new one. */
    private void keep(Key key, Entry entry, String reason) {
        boolean changed = !reason.equals(entry.answer);
        entry.answer = reason;
        if (entry.asked && changed) {
            source.requeue(key.topic(), key.name());
        }
    }

    private synchronized Result answered(Call call, Result result) {
        Key key = call.key();
        Entry entry = call.entry();
        if (!entry.equals(entries.get(key))) {
            return Result.done();
        }
        entry.failing = false;
        entry.letGo = "";
        if (result instanceof Result.Waiting waiting) {
            keep(key, entry, " waits: " + waiting.reason());
        } else if (result instanceof Result.Refresh) {
            keep(key, entry, " wants to look again");
        } else if (entry.asked && call.synced() && !call.gone()) {
            entry.answer = Entry.NO_ANSWER;
            entry.letGo = call.snapshot().version();
            source.requeue(key.topic(), key.name());
        }
        if (entry.changed || call.gone()) {
            wake(key);
        } else if (result instanceof Result.Done && !entry.asked) {
            entries.remove(key);
        }
        return result;
    }

    /** @param synced whether the call began after its workspace's first pass */
    private record Call(Key key, Entry entry, Snapshot snapshot, boolean gone, boolean synced) {}

    private static final class Entry {
        static final String NO_ANSWER = " has not answered yet";

        /** Null if there are only deletions to report. */
        @Nullable
        Snapshot latest;

        /** A state or a deletion has come since the last call began. */
        boolean changed;

        /** The last call threw. */
        boolean failing;

        /** It is a deleted contract whose removal waits for this subscriber. */
        boolean asked;

        boolean askedWhenSynced;

        /** The version that the subscriber is done with, or empty. */
        String letGo = "";

        String answer = NO_ANSWER;
    }
}
