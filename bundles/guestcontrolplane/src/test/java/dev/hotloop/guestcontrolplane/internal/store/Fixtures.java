package dev.hotloop.guestcontrolplane.internal.store;

import dev.hotloop.contracts.guest.Planes;
import dev.hotloop.contracts.guest.QueuedEvent;
import dev.hotloop.contracts.guest.RequesterEvent;
import dev.hotloop.contracts.guest.VmId;
import dev.hotloop.runtime.Target;
import java.io.FileDescriptor;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

final class Fixtures {
    static final Target PLANE = Planes.at("root:shop", "guest-kcp");
    static final VmId VM = vm("web");
    static final Limits LIMITS = new Limits(Limits.QUEUE_EVENTS, Limits.HISTORY_EVENTS, Limits.RECORD_BYTES);

    /** Every VM that {@link #vm} names exists. */
    static final VmLookup ALL = name -> Optional.of(vm(name).uid());

    /** For tests that write thousands of times and cut no power. */
    static class UnsyncedDisk extends Disk {
        @Override
        protected void sync(Path file, FileDescriptor descriptor) throws IOException {}

        @Override
        protected void syncEntry(Path path) throws IOException {}
    }

    private Fixtures() {}

    static VmId vm(String name) {
        return new VmId(name, "uid-" + name.length() + name.charAt(0));
    }

    static RequesterEvent event(long n) {
        return new RequesterEvent("at://requester/event/" + n, "cid" + n, "{\"n\":" + n + ",\"text\":\"süß 🙂\"}");
    }

    static QueuedEvent queued(long n) {
        return new QueuedEvent(n, event(n));
    }

    static StateDirectory open(Path stateDir) {
        return StateDirectory.open(stateDir, PLANE, new UnsyncedDisk(), () -> LIMITS);
    }

    static Path fileOf(Path stateDir, VmId vm) {
        return stateDir.resolve("guest-events").resolve(vm.name() + ".ndjson");
    }

    static List<QueuedEvent> pending(StateDirectory hub, VmId vm) {
        List<QueuedEvent> events = new ArrayList<>();
        long seq = 0;
        while (true) {
            Optional<QueuedEvent> next = hub.poll(vm, seq, ALL).getNow(Optional.empty());
            if (next.isEmpty()) {
                return events;
            }
            events.add(next.get());
            seq = next.get().seq();
        }
    }
}
