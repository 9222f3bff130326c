package dev.hotloop.guestcontrolplane.internal.store;

import dev.hotloop.contracts.guest.HubException;
import dev.hotloop.contracts.guest.QueuedEvent;
import dev.hotloop.contracts.guest.RequesterEvent;
import dev.hotloop.contracts.guest.VmId;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The queue of whichever VM has one name. Not thread-safe: {@link StateDirectory} holds this object's monitor.
 *
 * <p>Only what is in the file counts. After any failed write the copy in memory is thrown away, so the two cannot drift apart.
 */
final class GuestQueue {
    private static final Logger LOG = LoggerFactory.getLogger(GuestQueue.class);

    private final String name;
    private final QueueFile file;
    private final List<CompletableFuture<Optional<QueuedEvent>>> waiting = new ArrayList<>();
    private @Nullable QueueContent content;
    private boolean changed;

    GuestQueue(String name, QueueFile file) {
        this.name = name;
        this.file = file;
    }

    boolean append(VmId vm, Line.Entry event, Limits limits, VmLookup vms) {
        QueueContent before = contentFor(vm, vms);
        if (before.holds(event)) {
            return false;
        }
        if (before.pending() >= limits.queueEvents()) {
            throw new HubException.Full(before.pending() + " events wait for ComputeVM " + name
                    + ". Try again when its guest has acknowledged some, or raise the setting queueEvents.");
        }
        Line.Entry entry = event.numbered(before.lastSeq() + 1);
        QueueContent after = before.plus(entry);
        changed = true;
        commit(after, () -> file.append(after, entry));
        return true;
    }

    void acknowledge(VmId vm, long seq, Limits limits, VmLookup vms) {
        QueueContent before = contentAt(vm, seq, vms);
        if (before.pendingAfter(0).filter(oldest -> oldest.seq() <= seq).isPresent()) {
            QueueContent after = before.acknowledged(seq, limits.historyEvents());
            commit(after, () -> file.write(after));
        }
    }

    CompletableFuture<Optional<QueuedEvent>> poll(VmId vm, long seq, VmLookup vms) {
        Optional<QueuedEvent> next = contentAt(vm, seq, vms)
                .pendingAfter(seq)
                .map(entry ->
                        new QueuedEvent(entry.seq(), new RequesterEvent(entry.uri(), entry.cid(), entry.record())));
        if (next.isPresent()) {
            return CompletableFuture.completedFuture(next);
        }
        CompletableFuture<Optional<QueuedEvent>> later = new CompletableFuture<>();
        waiting.removeIf(CompletableFuture::isDone);
        waiting.add(later);
        return later;
    }

    /**
     * Deletes the queue if its VM is gone.
     *
     * @param listed the UID that the caller knows for this name, if any. It only saves asking the server.
     */
    void dropIfGone(@Nullable String listed, VmLookup vms) {
        if (listed != null && (content == null || content.uid().equals(listed))) {
            return;
        }
        Optional<String> live = vms.uidOf(name);
        if (live.isEmpty() || (content != null && !content.uid().equals(live.get()))) {
            drop();
        }
    }

    boolean hasPending() {
        return (content != null ? content : read()).pending() > 0;
    }

    /** Whether this object holds nothing that the file does not. */
    boolean idle() {
        return content == null && waiting.isEmpty();
    }

    void unload() {
        content = null;
        changed = true;
    }

    /** The readers that should look again. Wake them outside the monitor, since that can run their code. */
    List<CompletableFuture<Optional<QueuedEvent>>> takeWoken() {
        if (!changed) {
            return List.of();
        }
        changed = false;
        List<CompletableFuture<Optional<QueuedEvent>>> woken = List.copyOf(waiting);
        waiting.clear();
        return woken;
    }

    private QueueContent contentAt(VmId vm, long seq, VmLookup vms) {
        if (seq < 0) {
            throw new IllegalArgumentException(
                    "Events count from 1, so a cursor cannot be " + seq + ". Use 0 for none.");
        }
        boolean known = content != null && content.uid().equals(vm.uid());
        QueueContent now = contentFor(vm, vms);
        if (!known && !file.sound() && now.lastSeq() == 0) {
            // A guest that has had no event gets its file too, so that the next version knows the VM without asking.
            repair(now);
        }
        if (seq > now.lastSeq()) {
            throw new HubException.FutureCursor("The last event for ComputeVM " + name + " is " + now.lastSeq()
                    + ", so the cursor cannot be " + seq + ". Subscribe without one.");
        }
        return now;
    }

    /** Only the server can tell a successor, which replaces the queue, from a caller that is out of date. */
    private QueueContent contentFor(VmId vm, VmLookup vms) {
        if (content != null && content.uid().equals(vm.uid())) {
            return content;
        }
        QueueContent found = content != null ? content : read();
        if (!found.uid().equals(vm.uid())) {
            if (!vms.uidOf(name).equals(Optional.of(vm.uid()))) {
                throw new HubException.Gone("ComputeVM " + name + " with UID " + vm.uid() + " no longer exists.");
            }
            if (found.uid().isEmpty()) {
                found = found.adoptedBy(vm.uid());
            } else {
                drop();
                found = QueueContent.empty(name, vm.uid());
            }
        }
        if (!file.sound() && found.lastSeq() > 0) {
            repair(found);
        }
        content = found;
        return found;
    }

    private QueueContent read() {
        try {
            return file.read().orElse(QueueContent.empty(name, ""));
        } catch (IOException e) {
            throw Disk.failure("read", file.path(), e);
        }
    }

    /** On a full disk the events can still be read, and the next write does the repair. */
    private void repair(QueueContent found) {
        try {
            file.write(found);
        } catch (IOException e) {
            LOG.warn("Cannot write {} yet: {}", file.path(), e.toString());
        }
    }

    private void drop() {
        unload();
        try {
            file.delete();
        } catch (IOException e) {
            LOG.warn("Cannot delete {} yet: {}", file.path(), e.toString());
        }
    }

    private void commit(QueueContent after, Write write) {
        try {
            write.run();
            content = after;
        } catch (IOException e) {
            unload();
            throw Disk.failure("write", file.path(), e);
        }
    }

    private interface Write {
        void run() throws IOException;
    }
}
