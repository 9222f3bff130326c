package dev.hotloop.cluster.internal.pass;

import dev.hotloop.contracts.kinds.Node;
import dev.hotloop.contracts.kinds.Times;
import dev.hotloop.runtime.Result;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The next step towards the wanted number of nodes.
 *
 * @param waits the clocks that are running
 * @param error what is wrong although no write failed, or empty
 */
record Scaling(StatusDraft report, List<Write> writes, List<Result.Waiting> waits, String error) {
    private static final Comparator<Machine> NEWEST_FIRST =
            Comparator.comparing(Machine::created).reversed().thenComparing(Machine::name);

    /** @param phased the status with this pass's phase, since nodes are added only to a Ready Cluster */
    static Scaling plan(Observed seen, StatusDraft phased, ClusterSettings settings) {
        ClusterSettings.Nodes limits = settings.nodes();
        DesiredObjects desired = new DesiredObjects(seen.ref(), seen.cluster(), settings);
        Instant now = phased.now();
        List<Machine> machines = Machine.of(seen);
        List<Machine> live = machines.stream()
                .filter(machine -> machine.state() == Machine.State.LIVE)
                .sorted(NEWEST_FIRST)
                .toList();
        OptionalInt asked = seen.wantedNodes();
        int target = asked.isPresent() ? Math.max(0, Math.min(asked.getAsInt(), limits.max())) : live.size();
        StatusDraft report = Backoff.update(seen.plugins().report(phased), machines, target, limits)
                .with(status -> status.withNodeExpiry(expiry(machines)));
        List<Result.Waiting> waits = new ArrayList<>();

        Instant holdSince = live.size() <= target
                ? null
                : Times.parse(Backoff.scaling(report).holdSince()).orElse(now);
        List<Machine> surplus = List.of();
        if (holdSince != null && !now.isBefore(holdSince.plus(limits.hold()))) {
            surplus = target == 0 ? live : live.subList(0, 1);
            holdSince = live.size() - surplus.size() > target ? now : null;
        }
        String held = holdSince == null ? null : Times.millis(holdSince);
        report = Backoff.change(report, old -> old.withHoldSince(held));
        if (holdSince != null) {
            waits.add(
                    new Result.Waiting("holding a surplus node", Durations.until(now, holdSince.plus(limits.hold()))));
        }

        int shortfall = Math.max(0, target - live.size());
        List<Machine> wanted = toRent(seen, machines, shortfall);
        List<Write> writes = new ArrayList<>();
        boolean demandFailed = asked.isEmpty() && seen.plugins().demand() == Plugins.State.PUBLISHED;
        String error = demandFailed ? "The Demand service failed, so the number of nodes stays." : "";
        for (Machine machine : machines) {
            if (!live.contains(machine) || surplus.contains(machine)) {
                writes.addAll(wanted.contains(machine) || machine.handMade() ? List.of() : machine.release());
            } else if (machine.node().isPresent()) {
                writes.addAll(machine.follow(now));
            } else if (seen.nodes().stream().noneMatch(node -> node.name().equals(machine.name()))) {
                writes.add(new Write.Create(desired.node(machine.name())));
            }
            Optional<Instant> deadline = machine.releaseDeadline(limits.release());
            if (deadline.filter(now::isBefore).isPresent()) {
                waits.add(new Result.Waiting("releasing " + machine.name(), Durations.until(now, deadline.get())));
            } else if (deadline.isPresent()) {
                error = "Claim " + machine.name() + " was deleted over "
                        + limits.release().toSeconds()
                        + " s ago and is still there. See its finalizers and the node market.";
            }
        }

        Optional<Instant> backoff = Backoff.end(report);
        if (backoff.isPresent()) {
            waits.add(new Result.Waiting("backing off after failed claims", Durations.until(now, backoff.get())));
        } else if (report.holds(StatusDraft.READY)) {
            for (Machine machine : wanted) {
                writes.addAll(machine.rent(desired, Backoff.deniedBidders(report), now));
            }
        }
        return new Scaling(report, List.copyOf(writes), List.copyOf(waits), error);
    }

    /** When the first node expires, in Unix seconds: 0 for never, and null while one has not said. */
    static @Nullable Long expiry(List<Machine> machines) {
        List<Node.Status> statuses = machines.stream()
                .flatMap(machine -> machine.node().stream())
                .map(Node::statusOrEmpty)
                .filter(status -> !Node.Phase.DRAINING.equals(status.phase()))
                .toList();
        if (statuses.stream().anyMatch(status -> status.nodeExpiry() == null)) {
            return null;
        }
        return statuses.stream()
                .map(status -> Objects.requireNonNull(status.nodeExpiry()))
                .filter(expiry -> expiry != 0)
                .min(Long::compare)
                .orElse(0L);
    }

    /** Takes the lowest free numbers. A Node that still lacks its claim is used again. */
    private static List<Machine> toRent(Observed seen, List<Machine> machines, int count) {
        Set<String> claimed = new HashSet<>();
        seen.claims().forEach(claim -> {
            claimed.add(claim.name());
            claimed.add(claim.specOrEmpty().nodeName());
        });
        List<Machine> wanted = new ArrayList<>();
        for (int number = 1; wanted.size() < count; number++) {
            String name = seen.ref().key() + "-node" + number;
            if (claimed.contains(name)) {
                continue;
            }
            if (seen.nodes().stream().noneMatch(node -> node.name().equals(name))) {
                wanted.add(new Machine(name, Optional.empty(), Optional.empty()));
            }
            machines.stream()
                    .filter(machine -> machine.name().equals(name) && machine.state() == Machine.State.UNCLAIMED)
                    .forEach(wanted::add);
        }
        return wanted;
    }
}
