package dev.hotloop.cluster.internal.pass;

import dev.hotloop.contracts.kinds.AtprotoIdentity;
import dev.hotloop.contracts.kinds.Cluster;
import dev.hotloop.contracts.kinds.Condition;
import dev.hotloop.contracts.kinds.HostProcess;
import dev.hotloop.runtime.Result;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;

/** The plan for a Cluster that should run: bring it up, keep it up, and give it its nodes. */
final class Running {
    private static final String INITIALIZING = "Initializing";
    private static final String UNHEALTHY = "MembersUnhealthy";
    private static final String TIMEOUT = "InitTimeout";
    private static final int INSTANCE_LENGTH = 16;

    private Running() {}

    static Plan plan(Observed seen, ClusterSettings settings, Instant now) {
        Cluster cluster = seen.cluster();
        ControlPlane plane = ControlPlane.plan(seen, settings);
        StatusDraft before = identify(StatusDraft.of(cluster, now).without(StatusDraft.TENANT_PATH_SHUT), seen);
        String capped = capped(seen, settings);
        StatusDraft phased = plane.missing().isEmpty()
                ? allMembersReady(before, seen, capped)
                : membersMissing(before, plane, settings);
        Scaling scaling = Scaling.plan(seen, phased, settings);
        StatusDraft report = scaling.report();

        return new Plan(report, plane.writes(), scaling.writes(), errors -> {
            String scalingError = errors.nodeWrite().isEmpty() ? scaling.error() : errors.nodeWrite();
            List<String> warnings = new ArrayList<>();
            if (!scalingError.isEmpty()) {
                warnings.add(scalingError);
            }
            if (!capped.isEmpty()
                    && !message(before).endsWith(capped)
                    && message(report).endsWith(capped)) {
                warnings.add(capped.trim());
            }
            String failure = errors.write().isEmpty() ? String.join("; ", plane.failures()) : errors.write();
            return new Plan.Ending(report, next(report, scaling, scalingError, settings), failure, warnings);
        });
    }

    private static StatusDraft identify(StatusDraft report, Observed seen) {
        String instance = Objects.requireNonNullElseGet(
                report.status().instance(), () -> Hashes.hex(HostObjects.uidOf(seen.cluster()), INSTANCE_LENGTH));
        Optional<String> url = seen.host()
                .heldBy(seen.cluster())
                .find(Member.FRONT)
                .flatMap(front -> ((HostProcess) front)
                        .statusOrEmpty().listeners().stream().findFirst())
                .map(listener -> "https://" + listener.address());
        return report.with(status -> status.withInstance(instance).withUrl(url.orElse(status.url())));
    }

    private static String capped(Observed seen, ClusterSettings settings) {
        int max = settings.nodes().max();
        return seen.wantedNodes().orElse(0) > max ? " It asks for more than the limit of " + max + " nodes." : "";
    }

    private static StatusDraft allMembersReady(StatusDraft report, Observed seen, String capped) {
        return seen.identities().stream()
                .filter(identity -> identity.specOrEmpty().scope().equals(AtprotoIdentity.Scope.ACCOUNT))
                .findFirst()
                .map(identity -> identity.statusOrEmpty().state())
                .filter(Set.of(AtprotoIdentity.State.REVOCATION_PENDING, AtprotoIdentity.State.COLD_DEFERRED)::contains)
                .map(state -> report.phase(
                        Cluster.Phase.INITIALIZING,
                        "AwaitRevocationSettled",
                        "The account's identity is " + state + "."))
                .orElseGet(() ->
                        report.phase(Cluster.Phase.READY, "ProcessGroupServing", "All members are ready." + capped));
    }

    /**
     * The deadline runs from Ready's transition time. That stands still while Ready stays false, so the condition is
     * dropped first whenever it was false for some other reason, or timed out under another spec.
     */
    private static StatusDraft membersMissing(StatusDraft before, ControlPlane plane, ClusterSettings settings) {
        boolean sameSpec = before.condition(StatusDraft.READY)
                .filter(ready -> ready.observedGeneration() == before.generation())
                .isPresent();
        boolean timedOut = before.reason().equals(TIMEOUT) && sameSpec;
        boolean repairing = before.holds(StatusDraft.READY) || before.reason().equals(UNHEALTHY);
        boolean timed = timedOut || repairing || before.reason().equals(INITIALIZING);
        String detail = String.join(", ", plane.missing()) + "."
                + String.join(
                        "",
                        plane.failures().stream().map(why -> " " + why + ".").toList());

        StatusDraft report = (timed ? before : before.without(StatusDraft.READY))
                .phase(Cluster.Phase.INITIALIZING, repairing ? UNHEALTHY : INITIALIZING, "Waiting for " + detail);
        if (timedOut || !report.now().isBefore(deadline(report, settings))) {
            return report.phase(Cluster.Phase.UNAVAILABLE, TIMEOUT, "Did not come up in time. Waiting for " + detail);
        }
        return report;
    }

    private static Result next(StatusDraft report, Scaling scaling, String scalingError, ClusterSettings settings) {
        List<Result.Waiting> waits = new ArrayList<>(scaling.waits());
        if (report.reason().equals(INITIALIZING) || report.reason().equals(UNHEALTHY)) {
            Duration left = Duration.between(report.now(), deadline(report, settings));
            waits.add(new Result.Waiting(message(report), Durations.min(settings.poll(), left)));
        }
        if (!scalingError.isEmpty() && report.holds(StatusDraft.READY)) {
            waits.add(new Result.Waiting(scalingError, settings.nodes().retry()));
        }
        return waits.stream()
                .min(Comparator.comparing(Result.Waiting::recheck))
                .map(Result.class::cast)
                .orElseGet(() -> Result.refreshAfter(settings.resync()));
    }

    private static Instant deadline(StatusDraft report, ClusterSettings settings) {
        return report.readySince().plus(settings.init());
    }

    private static String message(StatusDraft report) {
        return report.condition(StatusDraft.READY).map(Condition::message).orElse("");
    }
}
