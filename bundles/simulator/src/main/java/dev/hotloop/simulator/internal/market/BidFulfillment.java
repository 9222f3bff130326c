package dev.hotloop.simulator.internal.market;

import dev.hotloop.contracts.kinds.Bid;
import dev.hotloop.contracts.kinds.ComputeVM;
import dev.hotloop.contracts.kinds.Condition;
import dev.hotloop.contracts.kinds.Conditions;
import dev.hotloop.contracts.kinds.GuestIdentityGrant;
import dev.hotloop.contracts.kinds.LocalRef;
import dev.hotloop.contracts.kinds.ObjectRef;
import dev.hotloop.contracts.kinds.SecretRef;
import dev.hotloop.contracts.kinds.StateSync;
import dev.hotloop.contracts.kinds.StrongRef;
import dev.hotloop.contracts.kinds.Times;
import dev.hotloop.contracts.market.BidderIntents;
import dev.hotloop.runtime.ApiException;
import dev.hotloop.runtime.Meta;
import dev.hotloop.runtime.Owner;
import dev.hotloop.runtime.Result;
import dev.hotloop.simulator.internal.Simulated;
import dev.hotloop.simulator.internal.market.Records.Accept;
import dev.hotloop.simulator.internal.market.Records.Event;
import java.time.Clock;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Consumer;

/** What a bidder does for a bid that has won: provision, report, release. Every step can be repeated. */
record BidFulfillment(Party bidder, BidderIntents intents, Todos todos, Market market, Clock clock) {
    static final String COMPLETE = "Complete";
    static final String RELEASED = "released";

    private static final String RELEASING = "Releasing";
    private static final int REQUESTER_IN_NAME = 8;

    Result perform(StateSync todo) {
        Optional<Bid> found = Optional.ofNullable(todo.specOrEmpty().source())
                .map(StateSync.Source::name)
                .flatMap(name -> intents.get(Bid.class, name));
        if (found.isEmpty()) {
            return Result.done();
        }
        Bid bid = found.get();
        return switch (todo.specOrEmpty().sink().adapter()) {
            case Todos.PROVISION -> provision(bid, Todos.payload(todo, Accept.class));
            case Todos.REPORT ->
                report(bid, Records.ref(bidder.did(), "event", todo.name()), Todos.payload(todo, Event.class));
            case Todos.RELEASE -> release(bid, Todos.payload(todo, StrongRef.class));
            default -> Result.waiting("the simulator has no such adapter");
        };
    }

    /** For a bid whose VM is gone. The requester hears of it only now, so its contract outlives the VM. */
    void end(Bid bid) {
        boolean asked = bid.statusOrEmpty().terminated() != null;
        todos.termination(bid, Event.of(Event.Type.TERMINATED, asked ? RELEASED : "lost"));
        intents.applyBidStatus(bid, status -> {
            if (Conditions.isTrue(status.conditions(), COMPLETE)) {
                return status;
            }
            Bid.Status ended = with(status, COMPLETE, true, "ComputeVMGone")
                    .withTimings(status.timings().withFinishedAt(now()));
            return asked ? with(ended, RELEASING, false, "Released") : ended;
        });
    }

    private Result provision(Bid bid, Accept accept) {
        StrongRef receipt = receiptOf(bid);
        if (bid.statusOrEmpty().computeVM() == null) {
            intents.applyBidStatus(
                    bid,
                    status -> Bid.Phase.WON.equals(status.phase())
                            ? status
                            : status.withPhase(Bid.Phase.WON)
                                    .withAccept(accept.ref())
                                    .withTimings(status.timings().withAcceptedAt(now())));
            ComputeVM vm = createVm(bid, accept);
            grant(vm);
            intents.applyComputeVMContract(vm, new ComputeVM.Contract(receipt, accept.ref(), bidder.url(), now()));
            intents.applyBidStatus(bid, status -> status.withComputeVM(vm.name()));
        }
        return tell(bid, requester -> requester.receiveReceipt(bid.specOrEmpty().rfp(), receipt));
    }

    private ComputeVM createVm(Bid bid, Accept accept) {
        String requester = bid.specOrEmpty().requester();
        String letters = requester.substring(requester.lastIndexOf(':') + 1).replaceAll("[^a-z0-9]", "");
        String name = "fc-" + letters.substring(0, Math.min(letters.length(), REQUESTER_IN_NAME)) + "-"
                + Records.hash(bid.name());
        ComputeVM.Spec spec = ComputeVM.Spec.of(
                        ObjectRef.of("FirecrackerVM", name),
                        new ComputeVM.Machine(accept.cpus(), accept.mem(), "10Gi", "guest"),
                        new ComputeVM.VmOwner(bidder.self().name()),
                        new ComputeVM.UserData(SecretRef.of("kv", "userdata/" + name)),
                        ComputeVM.VmRequester.of(requester))
                .withAccept(accept.ref());
        try {
            return intents.createComputeVM(ComputeVM.of(Meta.named(name).withOwner(Owner.of(bid)), spec));
        } catch (ApiException.Exists e) {
            return intents.get(ComputeVM.class, name).orElseThrow(() -> e);
        }
    }

    /** A VM whose grant the server refuses is of no use. Any other failure may pass, and must not cost a second VM. */
    private void grant(ComputeVM vm) {
        String requester = vm.specOrEmpty().requester().did();
        GuestIdentityGrant grant = GuestIdentityGrant.of(
                Meta.named(vm.name() + "-bidder").withOwner(Owner.of(vm)),
                GuestIdentityGrant.Spec.of(new LocalRef(vm.name()), vm.name(), "market", requester));
        try {
            Todos.once(() -> intents.createGuestIdentityGrant(grant));
        } catch (ApiException.Invalid e) {
            intents.deleteComputeVM(vm);
            throw e;
        }
    }

    private Result report(Bid bid, StrongRef ref, Event event) {
        if (bid.statusOrEmpty().computeVM() == null) {
            return Result.waiting("the VM is still being provisioned", Market.RESEND.dividedBy(10));
        }
        Result told =
                tell(bid, requester -> requester.receiveEvent(bid.specOrEmpty().rfp(), receiptOf(bid), ref));
        if (told instanceof Result.Done && event.type() == Event.Type.ADDRESS) {
            vmOf(bid).ifPresent(vm -> intents.applyComputeVMPublished(vm, old -> old.withOnNetworkUri(ref.uri())));
        } else if (told instanceof Result.Done && event.type() == Event.Type.HOST_KEYS) {
            vmOf(bid).ifPresent(vm -> intents.applyComputeVMPublished(vm, old -> old.withHostKeysUri(ref.uri())));
        }
        return told;
    }

    /** The Bid is marked first: the VM may be gone a moment after its release, and must not look lost then. */
    private Result release(Bid bid, StrongRef request) {
        Bid.Terminated terminated = Bid.Terminated.of(
                        receiptOf(bid).uri(), bid.specOrEmpty().requester(), RELEASED, now())
                .withEventUri(request.uri())
                .withEventCid(request.cid());
        Bid marked = intents.applyBidStatus(
                bid,
                status -> status.terminated() != null || Conditions.isTrue(status.conditions(), COMPLETE)
                        ? status
                        : with(status, RELEASING, true, "ReleaseRequested").withTerminated(terminated));
        String since = Objects.requireNonNullElse(marked.statusOrEmpty().terminated(), terminated)
                .at();
        vmOf(marked)
                .filter(vm -> vm.specOrEmpty().release() == null)
                .ifPresent(vm -> intents.applyComputeVMRelease(vm, new ComputeVM.Release(since, request)));
        return Result.done();
    }

    private Result tell(Bid bid, Consumer<SimulatedRequester> message) {
        Optional<SimulatedRequester> requester =
                market.find(SimulatedRequester.class, bid.specOrEmpty().requester());
        requester.ifPresent(message);
        return requester.isPresent()
                ? Result.done()
                : Result.waiting("the requester is not on the market", Market.RESEND);
    }

    private Optional<ComputeVM> vmOf(Bid bid) {
        return Optional.ofNullable(bid.statusOrEmpty().computeVM()).flatMap(name -> intents.get(ComputeVM.class, name));
    }

    private StrongRef receiptOf(Bid bid) {
        return Records.ref(bidder.did(), "receipt", bid.name());
    }

    private Bid.Status with(Bid.Status status, String type, boolean holds, String reason) {
        Condition condition = Condition.of(type, holds, reason, Simulated.message("no machine ran"));
        return status.withConditions(Conditions.set(status.conditions(), condition, clock.instant()));
    }

    private String now() {
        return Times.millis(clock.instant());
    }
}
