package dev.hotloop.simulator.internal.market;

import dev.hotloop.contracts.kinds.ComputeContract;
import dev.hotloop.contracts.kinds.ComputeContract.Phase;
import dev.hotloop.contracts.kinds.ComputeContract.ReceivedBid;
import dev.hotloop.contracts.kinds.ComputeContract.Status;
import dev.hotloop.contracts.kinds.ComputeContract.Verdict;
import dev.hotloop.contracts.kinds.Condition;
import dev.hotloop.contracts.kinds.Conditions;
import dev.hotloop.contracts.kinds.ContractState;
import dev.hotloop.contracts.kinds.StrongRef;
import dev.hotloop.contracts.kinds.Times;
import dev.hotloop.simulator.internal.Simulated;
import dev.hotloop.simulator.internal.market.Records.Event;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;

/**
 * How one contract's status moves on, as its requester sees it. Each method maps a status to the next and has no other
 * effect, and applying one twice changes nothing more.
 *
 * @param contract gives spec and metadata; its status is not used
 * @param did the requester's
 */
record Rental(ComputeContract contract, String did, Instant now) {
    static ContractState state(Status status) {
        return Objects.requireNonNullElse(status.contract(), ContractState.EMPTY);
    }

    static boolean over(Status status) {
        return Phase.RELEASED.equals(status.phase()) || Phase.FAILED.equals(status.phase());
    }

    /** A record of this requester about this contract. */
    StrongRef ref(String collection) {
        return Records.ref(
                did, collection, Objects.requireNonNull(contract.metadata().uid()));
    }

    boolean ending() {
        return contract.metadata().deleting() || contract.specOrEmpty().release();
    }

    /** Whether another requester of the workspace has taken the contract. */
    boolean foreign(Status status) {
        String holder = state(status).requesterDid();
        return holder != null && !holder.equals(did);
    }

    /** The step that needs no news from the market, if there is one. */
    Status advance(Status status) {
        ContractState state = state(status);
        if (over(status) || foreign(status)) {
            return status;
        }
        if (state.termination() != null) {
            boolean released = ending() || state.termination().reason().equals(BidFulfillment.RELEASED);
            return released
                    ? phase(status, Phase.RELEASED, "the VM is gone")
                            .withContract(step(state, ContractState.Phase.RELEASED))
                    : phase(status, Phase.FAILED, "the VM was lost");
        }
        if (ending()) {
            return state.accept() == null ? phase(status, Phase.RELEASED, "no VM was rented") : releasing(status);
        }
        if (state.rfp() == null) {
            return phase(status, Phase.REQUESTING, "waiting for a bid")
                    .withContract(step(state, ContractState.Phase.RFP_SUBMITTED)
                            .withRequesterDid(did)
                            .withRfp(ref("rfp"))
                            .withRfpUri(ref("rfp").uri()));
        }
        if (state.accept() == null) {
            return accept(status);
        }
        if (Phase.REQUESTING.equals(status.phase())
                && state.receipt() != null
                && state.vmAddress() != null
                && state.hostKeys() != null) {
            return phase(status, Phase.HELD, "no machine runs")
                    .withContract(step(state, ContractState.Phase.NETWORK).withOutcome(ContractState.Outcome.COMPLETE));
        }
        return status;
    }

    Status withOffer(Status status, Records.Offer offer) {
        if (status.bids().stream().anyMatch(bid -> bid.uri().equals(offer.ref().uri()))) {
            return status;
        }
        ComputeContract.Spec spec = contract.specOrEmpty();
        boolean welcome = !spec.denyBidderDids().contains(offer.bidder())
                && (spec.bidderDids().isEmpty() || spec.bidderDids().contains(offer.bidder()));
        String verdict = status.chosen() == null ? Verdict.CONSIDERED : Verdict.NOT_CHOSEN;
        List<ReceivedBid> bids = new ArrayList<>(status.bids());
        bids.add(ReceivedBid.of(offer.bidder(), offer.ref().uri(), time(), welcome ? verdict : Verdict.DENIED)
                .withOffer(offer.kind()));
        return status.withBids(bids);
    }

    Status withReceipt(Status status, StrongRef receipt) {
        ContractState state = state(status);
        return state.receipt() != null
                ? status
                : status.withContract(step(state, ContractState.Phase.RECEIPT)
                        .withReceipt(receipt)
                        .withReceiptUri(receipt.uri())
                        .withReceiptCid(receipt.cid())
                        .withReceiptOk(true));
    }

    Status withEvent(Status status, StrongRef ref, Event event) {
        ContractState state = state(status);
        return status.withContract(
                switch (event.type()) {
                    case ADDRESS -> state.withVmAddress(event.text());
                    case HOST_KEYS ->
                        state.hostKeys() != null
                                ? state
                                : state.withHostKeys(new ContractState.HostKeys(hostKeys(event), time(), ref, ref));
                    case SECRETS_APPLIED ->
                        state.secretsApplied() != null
                                ? state
                                : state.withSecretsApplied(ContractState.SecretsApplied.of(time(), ref, ref));
                    case TERMINATED ->
                        state.termination() != null
                                ? state
                                : state.withTermination(ContractState.Termination.of(event.text(), time(), ref, ref));
                });
    }

    Status withSecretsRequested(Status status) {
        ContractState state = state(status);
        return state.secretsRequested() != null
                ? status
                : status.withContract(state.withSecretsRequested(
                        new ContractState.SecretsRequested(time(), ref("secrets"), ref("secrets"))));
    }

    Status failed(Status status, String why) {
        return over(status) ? status : phase(status, Phase.FAILED, why);
    }

    private Status accept(Status status) {
        Optional<ReceivedBid> first = status.bids().stream()
                .filter(bid -> bid.verdict().equals(Verdict.CONSIDERED))
                .findFirst();
        if (first.isEmpty()) {
            return status;
        }
        ReceivedBid winner = first.get();
        List<ReceivedBid> bids = status.bids().stream()
                .map(bid -> bid.verdict().equals(Verdict.CONSIDERED)
                        ? bid.withVerdict(bid.equals(winner) ? Verdict.CHOSEN : Verdict.NOT_CHOSEN)
                        : bid)
                .toList();
        return phase(status, Phase.REQUESTING, "waiting for the VM")
                .withBids(bids)
                .withChosen(new ComputeContract.Chosen(
                        winner.uri(), winner.did(), bids.size(), ComputeContract.ChoiceReason.FIRST_FREE))
                .withContract(step(state(status), ContractState.Phase.ACCEPTED)
                        .withWinner(new ContractState.Winner(winner.did()))
                        .withBid(Records.ref(winner.did(), "bid", Records.keyOf(winner.uri())))
                        .withAccept(ref("accept"))
                        .withAcceptUri(ref("accept").uri()));
    }

    private Status releasing(Status status) {
        return status.release() != null
                ? status
                : phase(status, Phase.RELEASING, "waiting for the bidder to end the VM")
                        .withRelease(ComputeContract.Release.EMPTY.withStartedAt(time()));
    }

    private Status phase(Status status, String phase, String message) {
        Condition held = Condition.of("Held", phase.equals(Phase.HELD), phase, Simulated.message(message));
        return status.withPhase(phase)
                .withMessage(Simulated.message(message))
                .withObservedGeneration(contract.metadata().generation())
                .withConditions(Conditions.set(status.conditions(), held, now));
    }

    private ContractState step(ContractState state, String phase) {
        Map<String, String> timestamps = new LinkedHashMap<>(state.timestamps());
        timestamps.putIfAbsent(phase, time());
        return state.withPhase(phase).withTimestamps(timestamps);
    }

    private static List<ContractState.HostKey> hostKeys(Event event) {
        return event.hostKeys().stream()
                .map(key -> new ContractState.HostKey(
                        key.type(), key.publicKey(), Objects.requireNonNullElse(key.fingerprint(), "")))
                .toList();
    }

    private String time() {
        return Times.millis(now);
    }
}
