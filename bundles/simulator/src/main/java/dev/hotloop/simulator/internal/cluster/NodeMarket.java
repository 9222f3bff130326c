package dev.hotloop.simulator.internal.cluster;

import dev.hotloop.contracts.kinds.Cluster;
import dev.hotloop.contracts.kinds.ContractState;
import dev.hotloop.contracts.kinds.Finalizers;
import dev.hotloop.contracts.kinds.NodeClaim;
import dev.hotloop.runtime.Client;
import dev.hotloop.runtime.Controller;
import dev.hotloop.runtime.Definition;
import dev.hotloop.runtime.Request;
import dev.hotloop.runtime.Result;
import dev.hotloop.simulator.internal.Simulated;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.IntStream;
import org.osgi.service.component.annotations.Component;

/** Takes each NodeClaim through its phases, one per reconcile. The first bidder that is not denied wins. */
@Component
public final class NodeMarket implements Controller<NodeClaim> {

    @Override
    public Definition<NodeClaim> define() {
        return Faults.standIn("nodemarket", NodeClaim.class)
                .finalizer(Finalizers.NODE_CLAIM)
                .watches(Cluster.class, (source, cluster) -> List.of(source.all()));
    }

    @Override
    public Result reconcile(Request request, NodeClaim claim, Client client) {
        if (Faults.stalled(claim, client)) {
            return Faults.STALLED;
        }
        if (!claim.metadata().deleting()) {
            client.applyStatus(claim, next(claim, Faults.failedByCluster(claim, client)));
        }
        return Result.done();
    }

    /** A claim fails only once it has a winner, so that there is a bidder to deny. */
    private static NodeClaim.Status next(NodeClaim claim, boolean failedByCluster) {
        NodeClaim.Status status = claim.statusOrEmpty();
        Optional<String> failure = Faults.failure(claim);
        return switch (Objects.requireNonNullElse(status.phase(), NodeClaim.Phase.PENDING)) {
            case NodeClaim.Phase.PENDING ->
                status.withPhase(NodeClaim.Phase.BIDDING).withMessage(Simulated.message("no machine is rented"));
            case NodeClaim.Phase.BIDDING ->
                status.withPhase(NodeClaim.Phase.PROVISIONING).withContract(contract(claim));
            case NodeClaim.Phase.PROVISIONING ->
                failedByCluster || failure.isPresent()
                        ? failed(status, failure)
                        : status.withPhase(NodeClaim.Phase.JOINING);
            case NodeClaim.Phase.JOINING, NodeClaim.Phase.RUNNING ->
                failure.isPresent() ? failed(status, failure) : status.withPhase(NodeClaim.Phase.RUNNING);
            default -> status;
        };
    }

    private static NodeClaim.Status failed(NodeClaim.Status status, Optional<String> phase) {
        boolean lost = phase.filter(NodeClaim.Phase.LOST::equalsIgnoreCase).isPresent();
        return status.withPhase(lost ? NodeClaim.Phase.LOST : NodeClaim.Phase.FAILED)
                .withMessage(Faults.message());
    }

    private static ContractState contract(NodeClaim claim) {
        String winner = IntStream.iterate(1, number -> number + 1)
                .mapToObj(number -> Simulated.did("node-bidder-" + number))
                .filter(did -> !claim.specOrEmpty().denyBidderDids().contains(did))
                .findFirst()
                .orElseThrow();
        String records = "at://" + claim.specOrEmpty().ownerDid() + "/computer.socialweb.simulator.";
        return ContractState.EMPTY
                .withWinner(new ContractState.Winner(winner))
                .withRfpUri(records + "rfp/" + claim.name())
                .withAcceptUri(records + "accept/" + claim.name());
    }
}
