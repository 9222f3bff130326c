package dev.hotloop.cluster.internal.pass;

import dev.hotloop.contracts.kinds.Cluster;
import dev.hotloop.contracts.kinds.Times;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.UnaryOperator;

/** Reads and updates the record of failed claims in {@code status.scaling}: their count, the wait and the denied bidders. */
final class Backoff {
    private Backoff() {}

    static StatusDraft update(StatusDraft before, List<Machine> machines, int target, ClusterSettings.Nodes settings) {
        List<Machine> failed = machines.stream()
                .filter(machine -> machine.state() == Machine.State.FAILED)
                .toList();
        StatusDraft report = deny(before, failed, settings);
        if (target == 0 || machines.stream().anyMatch(Machine::joining)) {
            report = reset(report);
        }
        // Claims that fail during a wait were made before it, so they are part of the failure that began it. This also
        // keeps a pass that is cut short and repeated from counting twice.
        if (target == 0 || failed.isEmpty() || end(report).isPresent()) {
            return report;
        }
        int failures = Math.max(0, scaling(report).failures()) + 1;
        String until = Times.millis(
                report.now().plus(Durations.doubled(settings.backoff(), failures - 1, settings.backoffMax())));
        return change(report, old -> old.withFailures(failures).withBackoffUntil(until))
                .set(
                        StatusDraft.BACKOFF,
                        true,
                        "MarketProvisionsFailing",
                        "Failures in a row: " + failures + ". No new claim until " + until + ". Last: "
                                + failed.get(failed.size() - 1).failure() + ".");
    }

    static StatusDraft reset(StatusDraft report) {
        return change(report, old -> old.withFailures(0).withBackoffUntil(null)).without(StatusDraft.BACKOFF);
    }

    /** The end of the wait, if there is one now. */
    static Optional<Instant> end(StatusDraft report) {
        return Times.parse(scaling(report).backoffUntil()).filter(report.now()::isBefore);
    }

    static List<String> deniedBidders(StatusDraft report) {
        return scaling(report).deniedBidders().stream()
                .map(Cluster.DeniedBidder::did)
                .toList();
    }

    static Cluster.Scaling scaling(StatusDraft report) {
        return Objects.requireNonNullElse(report.status().scaling(), Cluster.Scaling.EMPTY);
    }

    static StatusDraft change(StatusDraft report, UnaryOperator<Cluster.Scaling> change) {
        Cluster.Scaling changed = change.apply(scaling(report));
        return report.with(status -> status.withScaling(changed.equals(Cluster.Scaling.EMPTY) ? null : changed));
    }

    private static StatusDraft deny(StatusDraft report, List<Machine> failed, ClusterSettings.Nodes settings) {
        Map<String, String> denied = new TreeMap<>();
        scaling(report).deniedBidders().forEach(bidder -> denied.put(bidder.did(), bidder.until()));
        String until = Times.millis(report.now().plus(settings.deny()));
        failed.forEach(machine -> machine.culprit().ifPresent(did -> denied.put(did, until)));

        List<Cluster.DeniedBidder> current = new ArrayList<>();
        denied.forEach((did, end) -> {
            if (Times.parse(end).filter(report.now()::isBefore).isPresent()) {
                current.add(new Cluster.DeniedBidder(did, end));
            }
        });
        return change(report, old -> old.withDeniedBidders(current));
    }
}
