package dev.hotloop.contracts.cluster;

import dev.hotloop.contracts.kinds.HostProcess;
import org.osgi.annotation.versioning.ConsumerType;

/** Tells the default Pass whether a member that reports Running really serves. If none was ever in use, every such
 * member does. While one that was in use is away, none does. */
@ConsumerType
@FunctionalInterface
public interface Probe extends Extension {
    /** Asked after each start of the process until it says yes. Try once and briefly. Throwing counts as no. */
    boolean passes(Ref ref, HostProcess member);
}
