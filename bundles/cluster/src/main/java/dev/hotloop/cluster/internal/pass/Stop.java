package dev.hotloop.cluster.internal.pass;

import dev.hotloop.contracts.kinds.Cluster;
import dev.hotloop.runtime.Result;
import java.time.Duration;
import java.time.Instant;
import java.util.List;

/** The plan for a Cluster that should not run. It keeps its store, so it can be started again. */
final class Stop {
    private Stop() {}

    static Plan plan(Observed seen, ClusterSettings settings, Instant now) {
        StatusDraft before = Backoff.change(
                        Backoff.reset(StatusDraft.of(seen.cluster(), now)), old -> old.withHoldSince(null))
                .with(status -> status.withNodeExpiry(Scaling.expiry(Machine.of(seen))));

        if (before.condition(StatusDraft.READY).isPresent() && !before.holds(StatusDraft.TENANT_PATH_SHUT)) {
            StatusDraft shutting = before.phase(
                    Cluster.Phase.UNAVAILABLE, "AwaitTenantPathShut", "Giving clients time to notice the stop.");
            Instant end = shutting.readySince().plus(settings.grace());
            if (now.isBefore(end)) {
                return Plan.of(shutting, List.of(), Result.waiting("the grace period", Duration.between(now, end)));
            }
        }
        StatusDraft shut = shut(before);
        Reap reap = Reap.plan(seen);
        if (reap.done()) {
            return Plan.of(
                    shut.phase(Cluster.Phase.UNAVAILABLE, "Stopped", "Stopped. Set spec.running to start it."),
                    List.of(),
                    Result.refreshAfter(settings.resync()));
        }
        String message = "Waiting for " + reap.waitingFor() + " to go.";
        return Plan.of(
                shut.phase(Cluster.Phase.UNAVAILABLE, "Stopping", message), reap.writes(), Result.waiting(message));
    }

    static StatusDraft shut(StatusDraft report) {
        return report.set(StatusDraft.TENANT_PATH_SHUT, true, "GracePeriodOver", "Clients have had time to leave.");
    }
}
