package dev.hotloop.marketintents.internal;

import dev.hotloop.runtime.Registration;
import dev.hotloop.runtime.SharedState;
import dev.hotloop.runtime.Table;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.LongPredicate;
import java.util.stream.Stream;

/** What all versions of this bundle know together about one subscriber. Thread-safe. */
final class Ledger {
    /** Stands for the workspace in what concerns them all. */
    private static final String EVERYWHERE = "";

    /** The key of every row. Kind and name are empty where the row is not about one. */
    record Row(long subscriber, String kind, String name) {}

    record CallLock(String workspace, Row row) {}

    /** The deleted objects of one name that have not been reported, oldest first. */
    record Deletions(List<Snapshot> objects) {}

    /**
     * The first pass over a topic is complete, or has stalled.
     *
     * @param missing the UIDs that the subscriber has not accepted; empty too if the topic could not be listed
     */
    record Progress(boolean complete, Set<String> missing) {}

    private final SharedState state;
    private final long subscriber;
    private final Table<Row, Deletions> deletions;
    private final Table<Row, Progress> progress;
    private final Table<Row, Boolean> synced;

    /** @param subscriber its service id, which the framework never gives out twice */
    Ledger(SharedState state, long subscriber) {
        this.state = state;
        this.subscriber = subscriber;
        deletions = state.table("deletions", Row.class, Deletions.class);
        progress = state.table("progress", Row.class, Progress.class);
        synced = state.table("synced", Row.class, Boolean.class);
    }

    /** The subscribers that have rows. Reads every workspace. */
    static Set<Long> subscribers(SharedState state) {
        Set<Long> found = new HashSet<>();
        for (Table<Row, ?> table : tables(state)) {
            table.workspaces().forEach(path -> table.in(path).keySet().forEach(row -> found.add(row.subscriber())));
        }
        return found;
    }

    /** Drops the rows of these subscribers in every workspace. */
    static void forgetAll(SharedState state, LongPredicate subscribers) {
        for (Table<Row, ?> table : tables(state)) {
            table.workspaces().forEach(workspace -> forget(table, workspace, subscribers));
        }
    }

    void forget(Collection<String> workspaces) {
        for (String workspace : workspaces) {
            forget(deletions, workspace, id -> id == subscriber);
            forget(progress, workspace, id -> id == subscriber);
        }
        synced.remove(EVERYWHERE, ownRow());
    }

    void addGone(Key key, Snapshot last) {
        deletions.update(
                key.workspace(),
                rowOf(key),
                before -> Optional.of(new Deletions(
                        Stream.concat(objectsOf(before), Stream.of(last)).toList())));
    }

    Optional<Snapshot> oldestGone(Key key) {
        return objectsOf(deletions.get(key.workspace(), rowOf(key))).findFirst();
    }

    /** Only for the holder of the key's lock. */
    void removeOldestGone(Key key) {
        deletions.update(key.workspace(), rowOf(key), before -> {
            List<Snapshot> rest = objectsOf(before).skip(1).toList();
            return rest.isEmpty() ? Optional.empty() : Optional.of(new Deletions(rest));
        });
    }

    /** The keys that have a deletion to report. */
    List<Key> gone(Topic topic) {
        return deletions.in(topic.workspace()).keySet().stream()
                .filter(row -> row.equals(rowOf(new Key(topic, row.name()))))
                .map(row -> new Key(topic, row.name()))
                .toList();
    }

    /** The right to call the subscriber for this key. Empty while another version's call is running. */
    Optional<Registration> tryLock(Key key) {
        return state.tryLock("call", new CallLock(key.workspace(), rowOf(key)));
    }

    Optional<Registration> tryLockSyncedTask() {
        return state.tryLock("synced", subscriber);
    }

    /** Empty while the first pass is under way and has not stalled. */
    Optional<Progress> progress(Topic topic) {
        return progress.get(topic.workspace(), rowOf(new Key(topic, "")));
    }

    void setProgress(Topic topic, Progress reached) {
        progress.put(topic.workspace(), rowOf(new Key(topic, "")), reached);
    }

    /** Whether the subscriber's {@code whenSynced} task has returned. */
    boolean synced() {
        return synced.get(EVERYWHERE, ownRow()).isPresent();
    }

    void markSynced() {
        synced.put(EVERYWHERE, ownRow(), true);
    }

    private Row rowOf(Key key) {
        return new Row(subscriber, key.topic().kind().toString(), key.name());
    }

    private Row ownRow() {
        return new Row(subscriber, "", "");
    }

    private static List<Table<Row, ?>> tables(SharedState state) {
        Ledger any = new Ledger(state, 0);
        return List.of(any.deletions, any.progress, any.synced);
    }

    private static Stream<Snapshot> objectsOf(Optional<Deletions> row) {
        return row.stream().flatMap(found -> found.objects().stream());
    }

    private static void forget(Table<Row, ?> table, String workspace, LongPredicate subscribers) {
        table.in(workspace).keySet().stream()
                .filter(row -> subscribers.test(row.subscriber()))
                .forEach(row -> table.remove(workspace, row));
    }
}
