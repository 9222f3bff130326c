package dev.hotloop.marketintents.internal;

import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Which listed objects of one workspace a subscriber has yet to accept, as this version has seen it. Thread-safe. */
final class FirstPass {
    private final List<Topic> topics;

    /** The UIDs that were accepted before their topic was listed. */
    private final Map<Topic, Set<String>> early = new HashMap<>();

    private final Map<Topic, Set<String>> missing = new HashMap<>();

    /** The UIDs with which the subscriber has been called and which it has not accepted, and since when. */
    private final Map<String, Long> attempts = new HashMap<>();

    private long progressAt = System.nanoTime();

    FirstPass(List<Topic> topics) {
        this.topics = topics;
    }

    List<Topic> topics() {
        return topics;
    }

    /** The first list says which objects to wait for. A later one only ends the wait for those that it lacks. */
    synchronized void listed(Topic topic, Set<String> uids) {
        if (!missing.containsKey(topic)) {
            progressAt = System.nanoTime();
        }
        Set<String> waiting = missing.computeIfAbsent(topic, same -> new HashSet<>(uids));
        waiting.retainAll(uids);
        waiting.removeAll(early.getOrDefault(topic, Set.of()));
        early.remove(topic);
    }

    /** Empty until the topic has been listed. */
    synchronized Optional<Set<String>> missing(Topic topic) {
        return Optional.ofNullable(missing.get(topic)).map(Set::copyOf);
    }

    synchronized boolean awaits(Topic topic, String uid) {
        return missing.getOrDefault(topic, Set.of()).contains(uid);
    }

    synchronized void attempted(String uid) {
        attempts.putIfAbsent(uid, System.nanoTime());
    }

    /** @return whether that was the last missing object of the topic */
    synchronized boolean accepted(Topic topic, String uid) {
        attempts.remove(uid);
        Set<String> waiting = missing.get(topic);
        if (waiting == null) {
            early.computeIfAbsent(topic, same -> new HashSet<>()).add(uid);
        } else if (waiting.remove(uid)) {
            progressAt = System.nanoTime();
            return waiting.isEmpty();
        }
        return false;
    }

    /** Whether no missing object has been accepted for that long. */
    synchronized boolean idleFor(Duration time) {
        return System.nanoTime() - progressAt >= time.toNanos();
    }

    /** Whether a call has failed or hung for that long, and no missing object has been accepted meanwhile. */
    synchronized boolean stalledFor(Duration time) {
        long limit = System.nanoTime() - time.toNanos();
        return progressAt - limit <= 0 && attempts.values().stream().anyMatch(since -> since - limit <= 0);
    }
}
