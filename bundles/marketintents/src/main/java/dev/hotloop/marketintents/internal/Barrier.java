package dev.hotloop.marketintents.internal;

import dev.hotloop.runtime.Request;
import dev.hotloop.runtime.Task;
import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Decides when a subscriber is synced, and runs its task once.
 *
 * <p>The version that serves a topic lists it on the server, and marks it in the ledger when every listed object has
 * been delivered. An object stops counting only if it was delivered or a later list lacks it; time alone never opens
 * the barrier. Whichever version finds all topics marked runs the task.
 */
final class Barrier {
    private static final Logger LOG = LoggerFactory.getLogger(Barrier.class);

    private final Recipient recipient;
    private final Task task;
    private final Ledger ledger;
    private final Source source;
    private final Backoff backoff;
    private final Set<String> delivered = ConcurrentHashMap.newKeySet();

    // Only advance() touches these, and its calls never overlap.
    private final Map<Topic, Set<String>> pending = new HashMap<>();
    private int failures;
    private int relists;
    private long retryAt = System.nanoTime();
    private long relistAt;

    Barrier(Recipient recipient, Task task, Ledger ledger, Source source, Backoff backoff) {
        this.recipient = recipient;
        this.task = task;
        this.ledger = ledger;
        this.source = source;
        this.backoff = backoff;
        this.relistAt = System.nanoTime() + backoff.first().multipliedBy(4).toNanos();
    }

    /** Stops waiting for the object with this UID. Safe from any thread. */
    void delivered(String uid) {
        if (!ledger.synced()) {
            delivered.add(uid);
        } else if (!delivered.isEmpty()) {
            delivered.clear();
        }
    }

    /** Does what can be done now. It blocks, for lists and for the task. */
    void advance() {
        if (System.nanoTime() - retryAt < 0) {
            return;
        }
        try {
            if (allListed()) {
                fire();
            }
        } catch (Throwable e) {
            Duration wait = backoff.after(++failures);
            retryAt = System.nanoTime() + wait.toNanos();
            LOG.warn("{} is not synced yet; trying again in {} ms: {}", recipient, wait.toMillis(), e.toString());
        }
    }

    private boolean allListed() {
        boolean relist = System.nanoTime() - relistAt >= 0;
        if (relist) {
            relistAt = System.nanoTime() + backoff.after(++relists + 3).toNanos();
        }
        List<Topic> open = recipient.topics().stream()
                .filter(topic -> !ledger.listed(topic))
                .toList();
        for (Topic topic : open) {
            if (source.serves(topic) && missing(topic, relist).isEmpty()) {
                ledger.markListed(topic);
            } else if (relist) {
                LOG.info("{} is not synced yet: {}", recipient, waitingFor(topic, pending.get(topic)));
            }
        }
        return open.stream().allMatch(ledger::listed);
    }

    private Set<String> missing(Topic topic, boolean relist) {
        Set<String> missing = pending.get(topic);
        if (missing == null) {
            missing = new HashSet<>(source.list(topic));
            pending.put(topic, missing);
        } else if (relist && !delivered.containsAll(missing)) {
            missing.retainAll(source.list(topic));
            source.requeue(topic, Request.ALL);
        }
        missing.removeAll(delivered);
        return missing;
    }

    private String waitingFor(Topic topic, @Nullable Set<String> missing) {
        return missing != null && source.serves(topic)
                ? "it has not accepted " + missing.size() + " of the objects of kind " + topic
                : "this version does not serve " + topic;
    }

    private void fire() throws Exception {
        Optional<Ledger.Claim> claim = ledger.claimSynced();
        if (claim.isEmpty()) {
            return;
        }
        try (Ledger.Claim held = claim.get()) {
            if (!ledger.synced()) {
                task.run();
                ledger.markSynced();
            }
        }
    }
}
