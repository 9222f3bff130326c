package dev.hotloop.contracts.guest;

import java.nio.file.Path;
import java.util.Collection;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import org.osgi.annotation.versioning.ProviderType;

/**
 * The plane's side of its hub: a durable queue of requester events for each guest, and a way back. Thread-safe. Calls
 * fail with a {@link HubException}.
 */
@ProviderType
public interface Hub {
    /**
     * Keeps the queues in the directory that the host sets aside for this plane. The hub stays open through swaps, until
     * it is closed, the plane is deleted or the host stops. Opening it again changes nothing, so the place for this call
     * is {@link InputListener#changed}.
     *
     * @throws dev.hotloop.runtime.ApiException.NotFound if the plane does not exist
     * @throws HubException.InUse if another plane or process has the directory
     * @throws HubException.Split if the queues would not follow the workspace from host to host
     */
    void open();

    /**
     * Like {@link #open()}, but keeps the queues in {@code stateDir/guest-events}. If the hub was open elsewhere, its
     * streams end, and its files stay there.
     *
     * @param stateDir an absolute path
     */
    void open(Path stateDir);

    /** Lets go of the directory, whose files stay. Closing twice does nothing. */
    void close();

    /**
     * Deletes the queues of VMs that are gone, and ends their streams. The server is asked about each VM that is not in
     * {@code live}, so a stale list loses nothing. Does nothing while the hub is not open.
     */
    void retain(Collection<VmId> live);

    /**
     * Erases the events up to and including {@code seq}, for all streams of that VM.
     *
     * @throws HubException.FutureCursor if no event has had that number yet
     */
    void acknowledge(VmId vm, long seq);

    /** A stream from the oldest event that is not acknowledged. */
    default EventStream subscribe(VmId vm) {
        return subscribe(vm, 0);
    }

    /** {@linkplain #acknowledge Acknowledges} up to the cursor, and gives a stream of what follows it. */
    default EventStream subscribe(VmId vm, long cursor) {
        Path stateDir = stateDir();
        acknowledge(vm, cursor);
        return new EventStream(this, stateDir, vm, cursor);
    }

    /**
     * Hands the event to the plane's {@link EventPublisher}, on this thread. The hub need not be open.
     *
     * @throws HubException.NoPublisher if there is none
     */
    default void publish(GuestEvent event) {
        publisher().accept(event);
    }

    /** Where the hub is open. */
    Path stateDir();

    /**
     * The step that a stream repeats, for a reader that has no thread to spare.
     *
     * @param stateDir what {@link #stateDir} said when reading began, since numbers mean nothing elsewhere
     * @return the first event after {@code seq} that is not acknowledged; or, later, empty, which means "ask again"
     */
    CompletableFuture<Optional<QueuedEvent>> poll(Path stateDir, VmId vm, long seq);

    /** The first step of {@link #publish}, apart so that a slow publisher cannot hold up a swap. Do not keep it. */
    Consumer<GuestEvent> publisher();
}
