package dev.hotloop.cluster.internal.pass;

import dev.hotloop.contracts.cluster.Ref;
import dev.hotloop.contracts.kinds.Cluster;
import dev.hotloop.contracts.kinds.Finalizers;
import dev.hotloop.contracts.kinds.Postgres;
import dev.hotloop.runtime.Result;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/** Picks the branch of the life cycle that a Cluster is in. */
final class Planner {
    private static final Duration AT_ONCE = Duration.ofMillis(1);

    private Planner() {}

    /** The cases that need no other object, and so are answered even when none can be read. */
    static Optional<Plan> byItself(Ref ref, Cluster cluster, Instant now) {
        boolean released = cluster.metadata().deleting()
                && !cluster.metadata().finalizers().contains(Finalizers.CLUSTER);
        if (released || StatusDraft.held(cluster)) {
            return Optional.of(Plan.of(StatusDraft.of(cluster, now), List.of(), Result.done()));
        }
        // A refusal never stands in the way of a teardown: the Cluster may have been served before its spec changed.
        return Refusal.of(ref)
                .filter(refusal -> !cluster.metadata().deleting())
                .map(refusal -> Plan.of(refusal.report(cluster, now), List.of(), Result.done()));
    }

    static Plan given(Observed seen, ClusterSettings settings, Instant now) {
        Cluster cluster = seen.cluster();
        Optional<Refusal> refusal = Refusal.of(seen.ref()).or(() -> Refusal.ofKey(seen));
        Optional<Write> first = refusal.isPresent() ? Optional.empty() : precondition(seen, settings);
        if (first.isPresent()) {
            return Plan.of(StatusDraft.of(cluster, now), List.of(first.get()), Result.waiting("starting", AT_ONCE));
        }
        if (cluster.metadata().deleting()) {
            return Teardown.plan(seen, settings, now);
        }
        if (refusal.isPresent()) {
            String message = refusal.get().message();
            // Any change to a stamped store or to its holder is an event, so that wait needs no polling.
            boolean polls = seen.host().store().flatMap(HostObjects::stampOf).isEmpty()
                    || settings.resync().isZero();
            return Plan.of(
                    refusal.get().report(cluster, now),
                    List.of(),
                    polls ? Result.waiting(message) : Result.waiting(message, settings.resync()));
        }
        return cluster.specOrEmpty().running() ? Running.plan(seen, settings, now) : Stop.plan(seen, settings, now);
    }

    /**
     * The finalizer, and then the stamp on a store that has none. Each takes a pass of its own, so that nothing is built
     * on a write that found the Cluster gone or the store taken.
     */
    private static Optional<Write> precondition(Observed seen, ClusterSettings settings) {
        Cluster cluster = seen.cluster();
        Optional<Postgres> store = seen.host().store();
        if (!cluster.metadata().finalizers().contains(Finalizers.CLUSTER)
                && (cluster.specOrEmpty().running() || store.isPresent())) {
            return Optional.of(new Write.Edit<>(
                    cluster, latest -> latest.withMetadata(latest.metadata().withFinalizer(Finalizers.CLUSTER))));
        }
        DesiredObjects desired = new DesiredObjects(seen.ref(), cluster, settings);
        return store.filter(found -> HostObjects.stampOf(found).isEmpty())
                .map(found -> new Write.Edit<>(
                        found, latest -> HostObjects.stampOf(latest).isEmpty() ? desired.stamp(latest) : latest));
    }

    /** For when the objects cannot be read. Nothing may be concluded from their absence. */
    static Plan unreadable(Cluster cluster, String error, ClusterSettings settings, Instant now) {
        if (cluster.metadata().deleting()) {
            return Teardown.unreadable(cluster, error, settings, now);
        }
        StatusDraft report = StatusDraft.of(cluster, now)
                .phase(
                        Cluster.Phase.UNAVAILABLE,
                        "HostUnavailable",
                        "The host workspace " + settings.hostWorkspace()
                                + " cannot be used. An operator must bind it to"
                                + " the export hostprocesses, or correct the setting hostWorkspace. " + error);
        return Plan.of(report, List.of(), Result.waiting(error, settings.nodes().retry()));
    }
}
