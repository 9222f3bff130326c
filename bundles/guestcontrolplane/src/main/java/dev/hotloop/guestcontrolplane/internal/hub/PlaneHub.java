package dev.hotloop.guestcontrolplane.internal.hub;

import dev.hotloop.contracts.guest.Events;
import dev.hotloop.contracts.guest.GuestEvent;
import dev.hotloop.contracts.guest.Hub;
import dev.hotloop.contracts.guest.HubException;
import dev.hotloop.contracts.guest.QueuedEvent;
import dev.hotloop.contracts.guest.RequesterEvent;
import dev.hotloop.contracts.guest.VmId;
import dev.hotloop.contracts.kinds.ComputeVM;
import dev.hotloop.guestcontrolplane.internal.store.StateDirectory;
import dev.hotloop.runtime.ApiException;
import dev.hotloop.runtime.Kind;
import java.nio.file.Path;
import java.util.Collection;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Answers one call on either side of a plane's hub. */
public record PlaneHub(Hubs.Call call, Publishers publishers) implements Hub, Events {
    private static final Logger LOG = LoggerFactory.getLogger(PlaneHub.class);

    @Override
    public void open() {
        call.open();
    }

    @Override
    public void open(Path stateDir) {
        if (!stateDir.isAbsolute()) {
            throw new IllegalArgumentException(
                    "'" + stateDir + "' cannot hold a hub. Give an absolute path, or none to let the host choose.");
        }
        call.open(stateDir.normalize());
    }

    @Override
    public void close() {
        call.close();
    }

    @Override
    public Path stateDir() {
        return call.directory().path();
    }

    @Override
    public boolean append(VmId vm, RequesterEvent event) {
        boolean accepted = call.directory().append(vm, event, this::uidOf);
        if (accepted) {
            call.noteAppend();
        }
        return accepted;
    }

    @Override
    public void acknowledge(VmId vm, long seq) {
        call.directory().acknowledge(vm, seq, this::uidOf);
        call.noteRemoval();
    }

    @Override
    public CompletableFuture<Optional<QueuedEvent>> poll(Path stateDir, VmId vm, long seq) {
        StateDirectory directory = call.directory();
        if (!directory.path().equals(stateDir)) {
            throw new HubException.Gone(
                    "The hub of " + call + " has moved to " + directory.path() + ". Subscribe again.");
        }
        return directory.poll(vm, seq, this::uidOf);
    }

    @Override
    public void retain(Collection<VmId> live) {
        if (!call.isOpen()) {
            return;
        }
        try {
            call.directory().retain(live, this::uidOf);
            call.noteRemoval();
        } catch (ApiException.NotBound e) {
            // An endpoint that is withdrawn for a while looks the same as a binding that was deleted.
            LOG.debug("Keeping the queues of {}: {}", call, e.getMessage());
        }
    }

    @Override
    public Consumer<GuestEvent> publisher() {
        return publishers.of(call.plane);
    }

    private Optional<String> uidOf(String vm) {
        return call.client
                .get(Kind.of(ComputeVM.class).untyped(), vm)
                .map(object -> object.metadata().uid());
    }
}
