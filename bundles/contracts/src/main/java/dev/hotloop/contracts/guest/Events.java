package dev.hotloop.contracts.guest;

import org.osgi.annotation.versioning.ProviderType;

/** The bidder's side of a plane's hub. For the other direction, publish an {@link EventPublisher}. Thread-safe. */
@ProviderType
public interface Events {
    /**
     * Queues an event for a guest. When this returns the event is on disk. After any failure it is safe to repeat.
     *
     * @return false if the queue holds or remembers that uri and cid; then nothing changes, even in a full queue
     * @throws IllegalArgumentException if the record is too large or is not JSON
     * @throws HubException.NotOpen until the plane has opened its hub
     * @throws HubException.Full while too many events wait for the guest's acknowledgement
     * @throws HubException.Gone if the VM no longer exists
     * @throws HubException.Storage if the disk fails or is full
     */
    boolean append(VmId vm, RequesterEvent event);
}
