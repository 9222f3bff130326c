package dev.hotloop.marketintents.internal;

import dev.hotloop.runtime.Registration;
import dev.hotloop.runtime.SharedState;
import dev.hotloop.runtime.Table;
import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.LongPredicate;
import java.util.stream.Stream;

/** What all versions of this bundle know together about one subscriber. Thread-safe. */
final class Ledger {
    /** Past this many waiting deletions in one topic, new objects are withheld. */
    static final int MOST_DELETIONS = 10_000;

    /** Past this much waiting JSON in one topic, last states are trimmed. */
    private static final long MOST_CHARS = 8L << 20;

    /** How far the server's clock may be ahead of this host's. */
    private static final Duration CLOCK_SKEW = Duration.ofMinutes(1);

    /** Stands for the workspace in what concerns them all. */
    private static final String EVERYWHERE = "";

    /** The key of every row. Kind and name are empty where the row is not about one. */
    record Row(long subscriber, String kind, String name) {}

    record CallLock(String workspace, Row row) {}

    /** The UIDs of the deleted objects of one name that have not been reported, oldest first. */
    record Deletions(List<String> uids) {}

    /**
     * The deletions that wait in one topic.
     *
     * @param fullSince in epoch milliseconds; meaningful only while the count is at its limit or above
     */
    record Backlog(int count, long chars, long fullSince) {
        static final Backlog EMPTY = new Backlog(0, 0, 0);
    }

    /**
     * The first pass over a topic is complete, or has stalled.
     *
     * @param missing the UIDs that the subscriber has not accepted; empty too if the topic could not be listed
     */
    record Progress(boolean complete, Set<String> missing) {}

    private final SharedState state;
    private final long subscriber;
    private final Table<Row, Deletions> deletions;
    /** Its rows have a UID for a name. */
    private final Table<Row, Snapshot> lastStates;

    private final Table<Row, Backlog> backlogs;
    private final Table<Row, Progress> progress;
    private final Table<Row, Boolean> synced;

    /** @param subscriber its service id, which the framework never gives out twice */
    Ledger(SharedState state, long subscriber) {
        this.state = state;
        this.subscriber = subscriber;
        deletions = state.table("deletions", Row.class, Deletions.class);
        lastStates = state.table("lastStates", Row.class, Snapshot.class);
        backlogs = state.table("backlogs", Row.class, Backlog.class);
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
        for (Table<Row, ?> table : tables(state)) {
            workspaces.forEach(workspace -> forget(table, workspace, id -> id == subscriber));
        }
        synced.remove(EVERYWHERE, ownRow());
    }

    /** Keeps the deletion, unless the object was {@linkplain #withholds withheld} from the subscriber. */
    void addGone(Key key, Snapshot last) {
        Row row = rowOf(new Key(key.topic(), last.uid()));
        if (withholds(key.topic(), last) || lastStates.get(key.workspace(), row).isPresent()) {
            return;
        }
        Snapshot kept = backlog(key.topic()).chars() + last.json().length() > MOST_CHARS ? last.trimmed() : last;
        lastStates.put(key.workspace(), row, kept);
        count(key.topic(), 1, kept);
        deletions.update(
                key.workspace(),
                rowOf(key),
                before -> Optional.of(new Deletions(
                        Stream.concat(uidsOf(before), Stream.of(last.uid())).toList())));
    }

    /**
     * Whether the object was made while too many deletions wait. The subscriber must not hear of it until fewer do, so
     * that its deletion need not be kept.
     */
    boolean withholds(Topic topic, Snapshot object) {
        Backlog backlog = backlog(topic);
        return backlog.count() >= MOST_DELETIONS
                && object.createdAfter(Instant.ofEpochMilli(backlog.fullSince()).plus(CLOCK_SKEW));
    }

    Optional<Snapshot> oldestGone(Key key) {
        return uidsOf(deletions.get(key.workspace(), rowOf(key)))
                .findFirst()
                .flatMap(uid -> lastStates.get(key.workspace(), rowOf(new Key(key.topic(), uid))));
    }

    /** Only for the holder of the key's lock. */
    void removeOldestGone(Key key) {
        oldestGone(key).ifPresent(oldest -> {
            deletions.update(key.workspace(), rowOf(key), before -> {
                List<String> rest = uidsOf(before).skip(1).toList();
                return rest.isEmpty() ? Optional.empty() : Optional.of(new Deletions(rest));
            });
            lastStates.remove(key.workspace(), rowOf(new Key(key.topic(), oldest.uid())));
            count(key.topic(), -1, oldest);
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

    private Backlog backlog(Topic topic) {
        return backlogs.get(topic.workspace(), rowOf(new Key(topic, ""))).orElse(Backlog.EMPTY);
    }

    private void count(Topic topic, int sign, Snapshot deletion) {
        backlogs.update(topic.workspace(), rowOf(new Key(topic, "")), row -> {
            Backlog before = row.orElse(Backlog.EMPTY);
            Backlog after = new Backlog(
                    before.count() + sign,
                    before.chars() + (long) sign * deletion.json().length(),
                    before.count() < MOST_DELETIONS ? System.currentTimeMillis() : before.fullSince());
            return after.count() > 0 ? Optional.of(after) : Optional.empty();
        });
    }

    private Row rowOf(Key key) {
        return new Row(subscriber, key.topic().kind().toString(), key.name());
    }

    private Row ownRow() {
        return new Row(subscriber, "", "");
    }

    private static List<Table<Row, ?>> tables(SharedState state) {
        Ledger any = new Ledger(state, 0);
        return List.of(any.deletions, any.lastStates, any.backlogs, any.progress, any.synced);
    }

    private static Stream<String> uidsOf(Optional<Deletions> row) {
        return row.stream().flatMap(found -> found.uids().stream());
    }

    private static void forget(Table<Row, ?> table, String workspace, LongPredicate subscribers) {
        table.in(workspace).keySet().stream()
                .filter(row -> subscribers.test(row.subscriber()))
                .forEach(row -> table.remove(workspace, row));
    }
}
