package dev.hotloop.guestcontrolplane.internal.store;

import java.util.Optional;

/** Asks the server which VMs exist. It is asked when a queue is made or dropped, and not for each event. */
@FunctionalInterface
public interface VmLookup {
    /** Empty only if the VM is known not to exist. In any doubt this throws. */
    Optional<String> uidOf(String name);
}
