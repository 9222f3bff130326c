package dev.hotloop.contracts.cluster;

import dev.hotloop.runtime.Registration;
import org.osgi.annotation.versioning.ConsumerType;

/**
 * What {@link Pass}, {@link Demand} and {@link Probe} share. Publish one as a service under its own interface; of
 * several, the one with the highest {@code service.ranking} is used. When one comes or goes, every Cluster gets a pass.
 * Calls come from many threads, and unregistering the service waits up to 30 seconds for those that are running.
 */
@ConsumerType
public interface Extension {
    /**
     * Called when a version of the cluster controller finds this service. During a deploy two versions are attached.
     * Needed only to report changes that no API object shows.
     *
     * @return closed when either side goes; let go of {@code clusters} then
     */
    default Registration attach(Clusters clusters) {
        return () -> {};
    }
}
