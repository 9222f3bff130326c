package dev.hotloop.guestcontrolplane.internal.store;

import java.util.Optional;

/** The server's word on which VMs exist. It is asked when a queue is made or dropped, and not for each event. */
@FunctionalInterface
public interface Vms {
    /** Empty only if the VM is known not to exist. In any doubt this throws. */
    Optional<String> uidOf(String name);
}
