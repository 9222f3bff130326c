package dev.hotloop.marketintents.internal;

import dev.hotloop.runtime.Json;
import dev.hotloop.runtime.Untyped;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentMap;
import java.util.stream.Collectors;
import tools.jackson.databind.node.ObjectNode;

/**
 * What all versions of this bundle know together about one subscriber. Thread-safe.
 *
 * <p>Two releases run side by side during a deploy, so the entries are a format: change one only under a new prefix.
 *
 * <pre>
 * v1/ID/gone/KIND/WORKSPACE/NAME    deleted objects not yet reported, oldest first, one line of JSON each
 * v1/ID/busy/KIND/WORKSPACE/NAME    a call for that name is running
 * v1/ID/busy/synced                 the synced task is running
 * v1/ID/listed/KIND/WORKSPACE       what was listed there has been delivered
 * v1/ID/synced                      the synced task has returned
 * </pre>
 */
final class Ledger {
    private static final String FORMAT = "v1/";
    private static final String SET = "";

    private final ConcurrentMap<String, String> memory;
    private final String prefix;

    /** @param subscriber its service id, which the framework never gives out twice */
    Ledger(ConcurrentMap<String, String> memory, long subscriber) {
        this.memory = memory;
        this.prefix = FORMAT + subscriber + "/";
    }

    /** The subscribers that have entries. */
    static Set<Long> subscribers(ConcurrentMap<String, String> memory) {
        return memory.keySet().stream()
                .filter(entry -> entry.startsWith(FORMAT))
                .map(entry -> Long.valueOf(entry.split("/", 3)[1]))
                .collect(Collectors.toSet());
    }

    void forget() {
        memory.keySet().removeIf(entry -> entry.startsWith(prefix));
    }

    void addGone(Key key, Snapshot last) {
        memory.merge(entry("gone", key), last.json() + "\n", String::concat);
    }

    Optional<Snapshot> oldestGone(Key key) {
        return Optional.ofNullable(memory.get(entry("gone", key)))
                .map(lines -> (ObjectNode) Json.parse(lines.substring(0, lines.indexOf('\n'))))
                .map(json -> Snapshot.of(new Untyped(key.topic().kind().kind().untyped(), json)));
    }

    /** Only for the holder of the key's claim. */
    void removeOldestGone(Key key) {
        memory.computeIfPresent(entry("gone", key), (entry, lines) -> {
            String rest = lines.substring(lines.indexOf('\n') + 1);
            return rest.isEmpty() ? null : rest;
        });
    }

    /** The keys in these topics that have a deletion to report. */
    List<Key> gone(Collection<Topic> topics) {
        List<String> entries = memory.keySet().stream()
                .filter(entry -> entry.startsWith(prefix + "gone/"))
                .toList();
        return topics.stream()
                .flatMap(topic -> {
                    String start = entry("gone", topic) + "/";
                    return entries.stream()
                            .filter(entry -> entry.startsWith(start))
                            .map(entry -> new Key(topic, entry.substring(start.length())));
                })
                .toList();
    }

    /** The right to call the subscriber for this key. Empty while another version's call is running. */
    Optional<Claim> claim(Key key) {
        return claim(entry("busy", key));
    }

    Optional<Claim> claimSynced() {
        return claim(prefix + "busy/synced");
    }

    boolean listed(Topic topic) {
        return memory.containsKey(entry("listed", topic));
    }

    void markListed(Topic topic) {
        memory.put(entry("listed", topic), SET);
    }

    boolean synced() {
        return memory.containsKey(prefix + "synced");
    }

    void markSynced() {
        memory.put(prefix + "synced", SET);
    }

    private Optional<Claim> claim(String entry) {
        return memory.putIfAbsent(entry, SET) == null ? Optional.of(new Claim(memory, entry)) : Optional.empty();
    }

    private String entry(String type, Topic topic) {
        return prefix + type + "/" + topic.kind() + "/" + topic.workspace();
    }

    private String entry(String type, Key key) {
        return entry(type, key.topic()) + "/" + key.name();
    }

    /** Closing loads no class, so it works in a call that has outlasted this bundle. */
    record Claim(ConcurrentMap<String, String> memory, String entry) implements AutoCloseable {
        @Override
        public void close() {
            memory.remove(entry);
        }
    }
}
