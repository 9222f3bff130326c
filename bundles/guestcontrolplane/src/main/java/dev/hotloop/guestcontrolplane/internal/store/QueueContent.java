package dev.hotloop.guestcontrolplane.internal.store;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * What one queue holds. Immutable, so that a change is made on disk first and takes effect only if that worked.
 *
 * @param uid of the VM; empty for a file without a header
 * @param entries in rising order
 */
record QueueContent(String vm, String uid, long lastSeq, List<Line.Entry> entries) {
    QueueContent {
        entries = List.copyOf(entries);
    }

    static QueueContent empty(String vm, String uid) {
        return new QueueContent(vm, uid, 0, List.of());
    }

    QueueContent adoptedBy(String owner) {
        return new QueueContent(vm, owner, lastSeq, entries);
    }

    boolean holds(Line.Entry event) {
        return entries.stream()
                .anyMatch(
                        entry -> entry.cid().equals(event.cid()) && entry.uri().equals(event.uri()));
    }

    long pending() {
        return entries.stream().filter(Line.Entry::pending).count();
    }

    Optional<Line.Entry> pendingAfter(long seq) {
        return entries.stream()
                .filter(entry -> entry.seq() > seq && entry.pending())
                .findFirst();
    }

    QueueContent plus(Line.Entry entry) {
        List<Line.Entry> longer = new ArrayList<>(entries);
        longer.add(entry);
        return new QueueContent(vm, uid, entry.seq(), longer);
    }

    /** Without the records up to {@code seq}, and with only the newest {@code history} of the entries that have none. */
    QueueContent acknowledged(long seq, int history) {
        List<Line.Entry> marked = entries.stream()
                .map(entry -> entry.seq() <= seq ? entry.acknowledged() : entry)
                .toList();
        long surplus = marked.stream().filter(entry -> !entry.pending()).count() - history;
        List<Line.Entry> kept = new ArrayList<>();
        for (Line.Entry entry : marked) {
            if (entry.pending() || surplus-- <= 0) {
                kept.add(entry);
            }
        }
        return new QueueContent(vm, uid, lastSeq, kept);
    }

    byte[] bytes() {
        StringBuilder text = new StringBuilder(new Line.Header(Line.FORMAT, vm, uid, lastSeq).text()).append('\n');
        entries.forEach(entry -> text.append(entry.text()).append('\n'));
        return text.toString().getBytes(UTF_8);
    }
}
