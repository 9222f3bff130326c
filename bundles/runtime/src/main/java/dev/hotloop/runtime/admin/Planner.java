package dev.hotloop.runtime.admin;

import dev.hotloop.runtime.Workspaces;
import java.time.Duration;
import java.util.List;
import org.osgi.annotation.versioning.ProviderType;

/**
 * The service that runs plans, for the deployer. A bundle whose location has {@link #MARK} in it is a <em>planned
 * copy</em>. Its controllers get no work but a plan's, its writes are recorded, and no other bundle sees its services.
 */
@ProviderType
public interface Planner {
    String MARK = "?plan-";

    /** A planned copy of a running version, and where that version serves. */
    record Baseline(long bundleId, Workspaces where) {}

    /**
     * Gives every cached object to the controllers of a planned copy that has been started.
     *
     * @param baselines what the first that covers a workspace does there too is left out
     * @param patience how long to wait for kinds that are not cached yet
     * @throws IllegalArgumentException if it cannot be planned, with the reason, or if the listener has ended the plan
     */
    Plan plan(long bundleId, List<Baseline> baselines, Workspaces where, Duration patience, Plan.Listener listener)
            throws InterruptedException;
}
