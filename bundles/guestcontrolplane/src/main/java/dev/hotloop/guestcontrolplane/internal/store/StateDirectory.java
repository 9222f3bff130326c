package dev.hotloop.guestcontrolplane.internal.store;

import dev.hotloop.contracts.guest.HubException;
import dev.hotloop.contracts.guest.QueuedEvent;
import dev.hotloop.contracts.guest.RequesterEvent;
import dev.hotloop.contracts.guest.VmId;
import dev.hotloop.runtime.Target;
import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** An open hub: the locked directory and its queues. Thread-safe, and no queue waits for another. */
public final class StateDirectory implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(StateDirectory.class);
    private static final String QUEUES = "guest-events";

    private final Path stateDir;
    private final String id;
    private final DirectoryLock lock;
    private final Disk disk;
    private final Supplier<Limits> limits;
    private final Map<String, GuestQueue> queues = new ConcurrentHashMap<>();
    private volatile boolean closed;

    private StateDirectory(Path stateDir, String id, DirectoryLock lock, Disk disk, Supplier<Limits> limits) {
        this.stateDir = stateDir;
        this.id = id;
        this.lock = lock;
        this.disk = disk;
        this.limits = limits;
    }

    public static StateDirectory open(Path stateDir, Target plane, Disk disk, Supplier<Limits> limits) {
        Path directory = stateDir.resolve(QUEUES);
        try {
            disk.createDirectories(directory);
            DirectoryLock lock = DirectoryLock.take(directory);
            try {
                String id = Owner.claim(directory, plane, disk);
                removeLeftovers(directory);
                return new StateDirectory(stateDir, id, lock, disk, limits);
            } catch (IOException | RuntimeException e) {
                lock.close();
                throw e;
            }
        } catch (IOException e) {
            throw Disk.failure("open", directory, e);
        }
    }

    /** Whether a hub has ever been opened there. */
    public static boolean existsAt(Path stateDir) {
        return Files.exists(stateDir.resolve(QUEUES).resolve(Owner.FILE));
    }

    public Path path() {
        return stateDir;
    }

    /** Tells this directory from one at the same path on another volume. */
    public String id() {
        return id;
    }

    public boolean append(VmId vm, RequesterEvent event, VmLookup vms) {
        Limits now = limits.get();
        Line.Entry entry = Line.Entry.checked(event, now.recordBytes());
        return with(vm.name(), queue -> queue.append(vm, entry, now, vms));
    }

    public void acknowledge(VmId vm, long seq, VmLookup vms) {
        with(vm.name(), queue -> {
            queue.acknowledge(vm, seq, limits.get(), vms);
            return true;
        });
    }

    public CompletableFuture<Optional<QueuedEvent>> poll(VmId vm, long seq, VmLookup vms) {
        return with(vm.name(), queue -> queue.poll(vm, seq, vms));
    }

    /** Whether any event waits for its acknowledgement. May read every queue's file. */
    public boolean hasPending() {
        return queueNames().stream().anyMatch(name -> with(name, GuestQueue::hasPending));
    }

    public void retain(Collection<VmId> live, VmLookup vms) {
        Map<String, String> listed = new HashMap<>();
        live.forEach(vm -> listed.put(vm.name(), vm.uid()));
        for (String name : queueNames()) {
            with(name, queue -> {
                queue.dropIfGone(listed.get(name), vms);
                return true;
            });
        }
    }

    /** Waits for the writes that are under way, has every reader ask again, and lets go of the directory. */
    @Override
    public void close() {
        closed = true;
        for (GuestQueue queue : queues.values()) {
            List<CompletableFuture<Optional<QueuedEvent>>> woken;
            synchronized (queue) {
                queue.unload();
                woken = queue.takeWoken();
            }
            wake(woken);
        }
        try {
            lock.close();
        } catch (IOException e) {
            LOG.warn("Cannot unlock {}: {}", stateDir, e.toString());
        }
    }

    /** Runs the action as the only user of that queue. A queue that holds nothing afterwards leaves the map. */
    private <T> T with(String name, Function<GuestQueue, T> action) {
        while (true) {
            GuestQueue queue = queues.computeIfAbsent(
                    name, key -> new GuestQueue(key, new QueueFile(stateDir.resolve(QUEUES), key, disk)));
            List<CompletableFuture<Optional<QueuedEvent>>> woken = List.of();
            try {
                synchronized (queue) {
                    if (closed) {
                        throw new HubException.NotOpen("The hub in " + stateDir + " was just closed. Try again.");
                    }
                    if (!queue.equals(queues.get(name))) {
                        continue;
                    }
                    try {
                        return action.apply(queue);
                    } finally {
                        woken = queue.takeWoken();
                        if (queue.idle()) {
                            queues.remove(name);
                        }
                    }
                }
            } finally {
                wake(woken);
            }
        }
    }

    private static void wake(List<CompletableFuture<Optional<QueuedEvent>>> readers) {
        readers.forEach(reader -> reader.complete(Optional.empty()));
    }

    private Set<String> queueNames() {
        Set<String> names = new TreeSet<>(queues.keySet());
        Path directory = stateDir.resolve(QUEUES);
        try (DirectoryStream<Path> files = Files.newDirectoryStream(directory)) {
            for (Path file : files) {
                QueueFile.vmOf(file).filter(VmId::isName).ifPresent(names::add);
            }
        } catch (IOException e) {
            throw Disk.failure("list", directory, e);
        }
        return names;
    }

    /** A rewrite that was killed leaves its temporary file, with records that may since have been acknowledged. */
    private static void removeLeftovers(Path directory) throws IOException {
        try (DirectoryStream<Path> files = Files.newDirectoryStream(directory, "*" + Disk.TEMPORARY)) {
            for (Path file : files) {
                Files.delete(file);
            }
        }
    }
}
