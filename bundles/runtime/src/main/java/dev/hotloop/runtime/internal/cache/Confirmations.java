package dev.hotloop.runtime.internal.cache;

import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;

/**
 * What one store knows from this host's own reads and writes: when an answer of the server enters the {@link Overlay}
 * and leaves it, and which keys have a write of unknown outcome. Guarded by the store's lock.
 */
final class Confirmations {
    private final Contents contents;
    private final Overlay overlay;
    private final Progress progress;
    private final Predicate<String> kept;
    private final Set<Key> staleKeys = new HashSet<>();

    /** @param kept tells the clusters whose objects are cached */
    Confirmations(Contents contents, Progress progress, Predicate<String> kept) {
        this.contents = contents;
        this.overlay = contents.overlay;
        this.progress = progress;
        this.kept = kept;
    }

    boolean isStale(Key key) {
        return staleKeys.contains(key);
    }

    void noteIfNewer(Stored object, Overlay.State state) {
        Key key = object.key();
        staleKeys.remove(key);
        Overlay.Entry mine = overlay.get(key);
        boolean superseded = mine != null
                && (mine.object().version() > object.version()
                        || (mine.state() == Overlay.State.DELETED
                                && mine.object().uid() == object.uid()));
        // If the store lacks the object already, no event would come to end an overlay that hides it.
        boolean changesStore = state == Overlay.State.PRESENT || contents.get(key) != null;
        if (object.version() > progress.positionOf(key.cluster()) && !superseded && changesStore) {
            note(object, state);
        }
    }

    void noteGone(Stored object) {
        staleKeys.remove(object.key());
        Stored current = contents.get(object.key());
        if (current != null && current.uid() == object.uid()) {
            note(current, Overlay.State.DELETED);
        }
    }

    void noteAbsent(Key key) {
        if (contents.get(key) == null) {
            staleKeys.remove(key);
        }
    }

    void noteStale(Key key) {
        if (kept.test(key.cluster())) {
            staleKeys.add(key);
        }
    }

    /** The watch has reported the object's removal. */
    void dropped(Key key) {
        staleKeys.remove(key);
    }

    void forget(String cluster) {
        staleKeys.removeIf(key -> key.cluster().equals(cluster));
    }

    /** After a list of all clusters, which supersedes what was noted before it began. */
    void settleAll() {
        for (Overlay.Entry entry : overlay.all()) {
            if (entry.listsBegun() < progress.listsBegun()) {
                overlay.remove(entry.object().key());
            } else {
                settle(entry.object().key());
            }
        }
    }

    void settleIn(String cluster) {
        List.copyOf(overlay.in(cluster).keySet()).forEach(this::settle);
    }

    /** Ends the overlay of a key if the watch has caught up with it. */
    void settle(Key key) {
        Overlay.Entry mine = overlay.get(key);
        if (mine == null) {
            return;
        }
        Stored watched = contents.seen(key);
        boolean reached = mine.object().version() <= progress.positionOf(key.cluster());
        boolean settled = switch (mine.state()) {
            case PRESENT -> reached;
            case DELETED ->
                reached && (watched == null || watched.uid() != mine.object().uid());
            // The watch reports no change outside its selector, so it may never reach that version.
            case OUTSIDE -> reached || watched == null;
        };
        if (settled) {
            overlay.remove(key);
        }
    }

    private void note(Stored object, Overlay.State state) {
        if (kept.test(object.key().cluster())) {
            overlay.put(new Overlay.Entry(object, state, progress.listsBegun()));
        }
    }
}
