package dev.hotloop.cluster.internal.pass;

import dev.hotloop.contracts.kinds.Condition;
import dev.hotloop.contracts.kinds.Conditions;
import dev.hotloop.contracts.kinds.LocalRef;
import dev.hotloop.contracts.kinds.Node;
import dev.hotloop.contracts.kinds.NodeClaim;
import dev.hotloop.runtime.Owner;
import dev.hotloop.runtime.Resource;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;

/**
 * One rented node: a Node and its claim, of which either can be missing.
 *
 * <p>The Node records how far things got. Its condition {@code NodeJoined} says {@code Unclaimed} until the claim has been
 * made, which tells a pass that was cut short from a claim that vanished. Its phase Draining says that the release is
 * decided and any failure counted.
 */
record Machine(String name, Optional<Node> node, Optional<NodeClaim> claim) {
    private static final String JOINED = "NodeJoined";
    private static final String UNCLAIMED = "Unclaimed";
    private static final Set<String> ENDED =
            Set.of(NodeClaim.Phase.FAILED, NodeClaim.Phase.RELEASED, NodeClaim.Phase.LOST);

    enum State {
        /** The claim is yet to be made. */
        UNCLAIMED,
        /** The claim is running, or on its way there. */
        LIVE,
        /** The claim has ended, or somebody else has deleted it. */
        FAILED,
        LEAVING
    }

    /** The Cluster's machines. */
    static List<Machine> of(Observed seen) {
        Map<String, Node> unpaired = new LinkedHashMap<>();
        seen.nodes().stream()
                .filter(node -> belongs(node, node.specOrEmpty().clusterRef(), seen))
                .forEach(node -> unpaired.put(node.name(), node));
        List<Machine> machines = new ArrayList<>();
        for (NodeClaim claim : seen.claims()) {
            if (belongs(claim, claim.specOrEmpty().clusterRef(), seen)) {
                String given = claim.specOrEmpty().nodeName();
                String name = given.isBlank() ? claim.name() : given;
                machines.add(new Machine(name, Optional.ofNullable(unpaired.remove(name)), Optional.of(claim)));
            }
        }
        unpaired.forEach((name, node) -> machines.add(new Machine(name, Optional.of(node), Optional.empty())));
        return List.copyOf(machines);
    }

    /** An owner reference decides. Without one, the reference may hold the name, or the key if the Cluster holds that. */
    private static boolean belongs(Resource object, LocalRef reference, Observed seen) {
        String uid = HostObjects.uidOf(seen.cluster());
        List<String> owners = object.metadata().ownerReferences().stream()
                .filter(owner -> owner.kind().equals("Cluster"))
                .map(Owner::uid)
                .toList();
        if (!owners.isEmpty()) {
            return owners.contains(uid);
        }
        String named = reference.name().trim();
        return named.equals(seen.cluster().name())
                || (named.equals(seen.ref().key())
                        && seen.host().of(uid).store().isPresent());
    }

    State state() {
        if (nodePhase().equals(Node.Phase.DRAINING)
                || (node.isEmpty() && claimDeleting())
                || (claim.isEmpty() && nodeDeleting())) {
            return State.LEAVING;
        }
        if (claim.isEmpty()) {
            return nodePhase().isEmpty() || joinedReason().equals(UNCLAIMED) ? State.UNCLAIMED : State.FAILED;
        }
        return claimDeleting() || ENDED.contains(claimPhase()) ? State.FAILED : State.LIVE;
    }

    /** Whether the claim runs and the Node does not say so yet. */
    boolean joining() {
        return state() == State.LIVE
                && claimPhase().equals(NodeClaim.Phase.RUNNING)
                && node.isPresent()
                && !nodePhase().equals(Node.Phase.RUNNING);
    }

    /** Whether it is a bare Node that somebody else is making. */
    boolean handMade() {
        return state() == State.UNCLAIMED
                && node.filter(found -> found.metadata().ownerReferences().isEmpty())
                        .isPresent();
    }

    /** Makes the Node if need be, and then the claim. */
    List<Write> rent(DesiredObjects desired, List<String> deniedBidders, Instant now) {
        List<Write> writes = new ArrayList<>();
        Node target = node.orElseGet(() -> desired.node(name));
        if (node.isEmpty()) {
            writes.add(new Write.Create(target));
        }
        if (nodePhase().isEmpty()) {
            writes.add(status(target, Node.Phase.PENDING, UNCLAIMED, "The claim is yet to be made.", now));
        }
        writes.add(new Write.Create(desired.claim(name, deniedBidders)));
        writes.add(claimed(target, now));
        return writes;
    }

    /** Brings the Node of a live claim up to date. */
    List<Write> follow(Instant now) {
        if (joining()) {
            return List.of(
                    status(node.orElseThrow(), Node.Phase.RUNNING, "ClaimRunning", "The claim is running.", now));
        }
        return node.filter(found -> nodePhase().isEmpty() || joinedReason().equals(UNCLAIMED)).stream()
                .map(found -> claimed(found, now))
                .toList();
    }

    /** The next step of a release: Draining and the claim's deletion, and once the claim is gone, the Node's. */
    List<Write> release() {
        List<Write> writes = new ArrayList<>();
        if (claim.isEmpty()) {
            node.filter(found -> !found.metadata().deleting()).ifPresent(found -> writes.add(new Write.Delete(found)));
            return writes;
        }
        if (node.isPresent() && !nodePhase().equals(Node.Phase.DRAINING)) {
            writes.add(new Write.EditStatus<>(
                    node.get(),
                    latest -> latest.withStatus(latest.statusOrEmpty().withPhase(Node.Phase.DRAINING))));
        }
        if (!claimDeleting()) {
            writes.add(new Write.Delete(claim.get()));
        }
        return writes;
    }

    /** When a release that is under way becomes an error. */
    Optional<Instant> releaseDeadline(Duration limit) {
        return claim.map(found -> found.metadata().deletionTimestamp()).map(deleted -> deleted.plus(limit));
    }

    Instant created() {
        return claim.map(found -> found.metadata().creationTimestamp()).orElse(Instant.MAX);
    }

    /** Why a failed machine failed. */
    String failure() {
        if (!ENDED.contains(claimPhase())) {
            return "claim " + name + " was deleted";
        }
        String message = claim.orElseThrow().statusOrEmpty().message();
        return "claim " + name + " is " + claimPhase() + (message == null ? "" : " (" + message + ")");
    }

    /** The bidder to avoid after a failure. One whose bid was never accepted is not to blame. */
    Optional<String> culprit() {
        return claim.map(found -> found.statusOrEmpty().contract())
                .filter(contract -> !(claimPhase().equals(NodeClaim.Phase.FAILED)
                        && contract.rfpUri() != null
                        && contract.acceptUri() == null))
                .map(contract -> contract.winner())
                .map(winner -> winner.did())
                .filter(did -> !did.isBlank());
    }

    private static Write claimed(Node node, Instant now) {
        return status(node, Node.Phase.PENDING, "Claimed", "The claim is not running yet.", now);
    }

    private static Write status(Node node, String phase, String reason, String message, Instant now) {
        Condition joined = Condition.of(JOINED, phase.equals(Node.Phase.RUNNING), reason, message);
        return new Write.EditStatus<>(node, latest -> {
            Node.Status status = latest.statusOrEmpty();
            return latest.withStatus(status.withPhase(phase)
                    .withNodeExpiry(Objects.requireNonNullElse(status.nodeExpiry(), 0L))
                    .withConditions(Conditions.set(status.conditions(), joined, now)));
        });
    }

    private boolean nodeDeleting() {
        return node.filter(found -> found.metadata().deleting()).isPresent();
    }

    private boolean claimDeleting() {
        return claim.filter(found -> found.metadata().deleting()).isPresent();
    }

    private String claimPhase() {
        return claim.map(found -> found.statusOrEmpty().phase()).orElse("");
    }

    private String nodePhase() {
        return node.map(found -> found.statusOrEmpty().phase()).orElse("");
    }

    private String joinedReason() {
        return node.flatMap(found -> Conditions.find(found.statusOrEmpty().conditions(), JOINED))
                .map(Condition::reason)
                .orElse("");
    }
}
