package dev.hotloop.marketintents.internal;

import dev.hotloop.runtime.ApiException;
import dev.hotloop.runtime.Request;
import dev.hotloop.runtime.Result;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Future;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * What one subscriber has yet to hear. It keeps the latest state per key, never calls for one key twice at once, and
 * has its own timers, so that a slow or failing subscriber delays only itself. Thread-safe. The monitor covers all
 * mutable state and is never held during a call into the subscriber.
 */
final class Mailbox {
    private static final Logger LOG = LoggerFactory.getLogger(Mailbox.class);
    private static final Duration CLAIM_RETRY = Duration.ofMillis(100);

    private final Recipient recipient;
    private final Ledger ledger;
    private final Source source;
    private final Courier courier;
    private final Backoff backoff;
    private final @Nullable Barrier barrier;

    /** The keys that wait, run, have a timer, or hold an answer about a deleted contract. */
    private final Map<Key, Entry> entries = new HashMap<>();

    /** Whether the first pass is over, so that the subscriber's answers count. */
    private boolean acting;

    private boolean advancing;
    private boolean closed;

    Mailbox(Recipient recipient, Ledger ledger, Source source, Courier courier, Backoff backoff) {
        this.recipient = recipient;
        this.ledger = ledger;
        this.source = source;
        this.courier = courier;
        this.backoff = backoff;
        this.barrier = recipient
                .subscription()
                .synced()
                .map(task -> new Barrier(recipient, task, ledger, source, backoff))
                .orElse(null);
        this.acting = barrier == null || ledger.synced();
    }

    Recipient recipient() {
        return recipient;
    }

    void replay() {
        recipient.topics().forEach(topic -> source.requeue(topic, Request.ALL));
    }

    /** Delivers this state, in place of any older one that still waits. */
    synchronized void offer(Key key, Snapshot snapshot) {
        Entry entry = entries.computeIfAbsent(key, Entry::new);
        // Only a new generation ends a back-off: a failing observer that writes a status would otherwise spin.
        boolean backingOff = entry.failures > 0
                && entry.latest != null
                && entry.latest.generation().equals(snapshot.generation());
        entry.latest = snapshot;
        if (backingOff) {
            entry.deferred = true;
        } else {
            wake(entry);
        }
    }

    /**
     * Delivers this state of a deleted contract unless the subscriber has answered for it, and has the contract
     * reconciled once it has.
     *
     * @return why the subscriber keeps the contract, or empty if it lets this very state go
     */
    synchronized Optional<String> objection(Key key, Snapshot snapshot) {
        Entry entry = entries.computeIfAbsent(key, Entry::new);
        if (!entry.asked || !snapshot.equals(entry.latest)) {
            entry.asked = true;
            offer(key, snapshot);
        }
        if (snapshot.version().equals(entry.letGo)) {
            return Optional.empty();
        }
        return Optional.of(recipient + (acting ? entry.answer : " is not synced"));
    }

    synchronized void gone(Key key, Snapshot last) {
        if (closed) {
            return;
        }
        ledger.addGone(key, last);
        Entry entry = entries.computeIfAbsent(key, Entry::new);
        entry.latest = null;
        entry.asked = false;
        wake(entry);
    }

    /** The object cannot be delivered, so the subscriber's {@code synced} must not wait for it. */
    void skip(String uid) {
        if (barrier != null) {
            barrier.delivered(uid);
        }
    }

    /** Picks up what another version left in the ledger. Never blocks. */
    synchronized void catchUp() {
        for (Key key : ledger.gone(recipient.topics())) {
            if (!entries.containsKey(key) && source.serves(key.topic())) {
                wake(entries.computeIfAbsent(key, Entry::new));
            }
        }
        advanceBarrier();
    }

    /** Gives unfinished keys back to the runtime, which keeps them for whoever serves those workspaces next. */
    synchronized void handOver(MarketKind kind, Predicate<String> workspaces) {
        for (Entry entry : List.copyOf(entries.values())) {
            Key key = entry.key;
            if (key.topic().kind() == kind && workspaces.test(key.topic().workspace())) {
                entries.remove(key);
                entry.cancelTimer();
                source.requeue(key.topic(), key.name());
            }
        }
    }

    /** Begins no more calls. Those that run may finish; their claims keep the next version off their keys. */
    synchronized void close() {
        closed = true;
        entries.values().forEach(Entry::cancelTimer);
        entries.clear();
        courier.stop();
    }

    /** For a subscriber that has left: ends its calls, and drops what it was still to hear. */
    void cancel(Duration grace) {
        close();
        courier.drain(grace);
        ledger.forget();
    }

    private synchronized void wake(Entry entry) {
        if (!isCurrent(entry)) {
            return;
        }
        entry.cancelTimer();
        entry.due = true;
        if (!entry.dispatched) {
            entry.dispatched = true;
            courier.run(() -> deliver(entry));
        }
    }

    private boolean isCurrent(Entry entry) {
        return !closed && entry.equals(entries.get(entry.key));
    }

    private void deliver(Entry entry) {
        Optional<Ledger.Claim> claim = ledger.claim(entry.key);
        if (claim.isEmpty()) {
            awaitClaim(entry);
            return;
        }
        try (Ledger.Claim held = claim.get()) {
            begin(entry).ifPresent(call -> {
                Outcome outcome = recipient.tell(entry.key.topic(), call.snapshot(), call.gone());
                if (outcome instanceof Outcome.Answered) {
                    if (call.gone()) {
                        ledger.removeOldestGone(entry.key);
                    }
                    skip(call.snapshot().uid());
                }
                finish(entry, call, outcome);
            });
        }
        redispatch(entry);
    }

    private synchronized void awaitClaim(Entry entry) {
        entry.dispatched = false;
        wakeAfter(entry, CLAIM_RETRY);
    }

    /** Chooses what to tell: deletions first, so that an object goes before its successor comes. */
    private synchronized Optional<Call> begin(Entry entry) {
        entry.due = false;
        entry.deferred = false;
        if (!isCurrent(entry)) {
            return Optional.empty();
        }
        return ledger.oldestGone(entry.key)
                .map(last -> new Call(last, true, acting))
                .or(() -> Optional.ofNullable(entry.latest).map(latest -> new Call(latest, false, acting)));
    }

    private synchronized void finish(Entry entry, Call call, Outcome outcome) {
        if (!isCurrent(entry)) {
            return;
        }
        entry.letGo = "";
        if (outcome instanceof Outcome.Failed failed) {
            retry(entry, failed.cause());
        } else if (outcome instanceof Outcome.Answered answered) {
            entry.failures = 0;
            entry.due |= call.gone() || entry.deferred;
            if (!call.gone()) {
                accept(entry, call, answered.result());
            }
            advanceBarrier();
        }
    }

    private void retry(Entry entry, Throwable cause) {
        Duration wait = backoff.after(++entry.failures);
        entry.answer = " failed: " + cause;
        wakeAfter(entry, wait);
        String message = "{} failed on {}; trying again in {} ms: {}";
        if (entry.failures == 1 && !(cause instanceof ApiException)) {
            LOG.warn(message, recipient, entry.key, wait.toMillis(), cause.toString(), cause);
        } else {
            LOG.warn(message, recipient, entry.key, wait.toMillis(), cause.toString());
        }
    }

    private void accept(Entry entry, Call call, Result result) {
        if (result instanceof Result.Waiting waiting) {
            entry.answer = " waits: " + waiting.reason();
            wakeAfter(entry, waiting.recheck());
        } else if (result instanceof Result.Refresh refresh) {
            entry.answer = " wants to look again";
            wakeAfter(entry, refresh.after());
        } else if (entry.asked && call.counts()) {
            entry.answer = Entry.NO_ANSWER;
            entry.letGo = call.snapshot().version();
            source.requeue(entry.key.topic(), entry.key.name());
        }
    }

    private synchronized void redispatch(Entry entry) {
        entry.dispatched = false;
        if (entry.due) {
            wake(entry);
        } else if (entry.timer == null && !entry.asked) {
            entries.remove(entry.key, entry);
        }
    }

    private void wakeAfter(Entry entry, Duration delay) {
        if (isCurrent(entry)) {
            entry.cancelTimer();
            entry.timer = courier.after(delay, () -> wake(entry));
        }
    }

    private void advanceBarrier() {
        Barrier open = barrier;
        if (open == null || acting || advancing || closed) {
            return;
        }
        advancing = true;
        courier.run(() -> {
            if (!ledger.synced()) {
                open.advance();
            }
            advanced();
        });
    }

    /** Every version begins the second pass for itself, whichever of them ran the task. */
    private synchronized void advanced() {
        advancing = false;
        if (ledger.synced() && !closed) {
            acting = true;
            entries.values().stream().filter(entry -> entry.asked).toList().forEach(this::wake);
            replay();
        }
    }

    /** @param counts whether the call began after the first pass */
    private record Call(Snapshot snapshot, boolean gone, boolean counts) {}

    private static final class Entry {
        static final String NO_ANSWER = " has not answered yet";

        final Key key;

        /** Null if there are only deletions to report. */
        @Nullable
        Snapshot latest;

        @Nullable
        Future<?> timer;

        /** A call is wanted that has not begun. */
        boolean due;

        /** A state came during the back-off, and no call has begun since. */
        boolean deferred;

        /** It is with the courier, waiting or running. */
        boolean dispatched;

        int failures;

        /** It is a deleted contract on which this subscriber has a say. */
        boolean asked;

        /** The version that the subscriber is done with, or empty. */
        String letGo = "";

        String answer = NO_ANSWER;

        Entry(Key key) {
            this.key = key;
        }

        void cancelTimer() {
            if (timer != null) {
                timer.cancel(false);
                timer = null;
            }
        }
    }
}
