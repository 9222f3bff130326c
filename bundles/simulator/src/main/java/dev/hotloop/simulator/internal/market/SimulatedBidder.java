package dev.hotloop.simulator.internal.market;

import dev.hotloop.contracts.guest.EventPublisher;
import dev.hotloop.contracts.guest.Events;
import dev.hotloop.contracts.guest.GuestEvent;
import dev.hotloop.contracts.guest.Planes;
import dev.hotloop.contracts.guest.RequesterEvent;
import dev.hotloop.contracts.guest.VmId;
import dev.hotloop.contracts.kinds.Bid;
import dev.hotloop.contracts.kinds.Bidder;
import dev.hotloop.contracts.kinds.ComputeVM;
import dev.hotloop.contracts.kinds.Condition;
import dev.hotloop.contracts.kinds.Conditions;
import dev.hotloop.contracts.kinds.StateSync;
import dev.hotloop.contracts.kinds.StrongRef;
import dev.hotloop.contracts.kinds.Times;
import dev.hotloop.contracts.market.BidderIntents;
import dev.hotloop.contracts.market.Change;
import dev.hotloop.contracts.market.Subscription;
import dev.hotloop.runtime.ApiException;
import dev.hotloop.runtime.Handles;
import dev.hotloop.runtime.Meta;
import dev.hotloop.runtime.Result;
import dev.hotloop.runtime.Target;
import dev.hotloop.simulator.internal.Simulated;
import dev.hotloop.simulator.internal.market.Records.Event;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.UnaryOperator;

/** Bids on every request, for free. {@link Todos} stores a won bid's steps; {@link BidFulfillment} runs them. */
final class SimulatedBidder extends Party implements EventPublisher {
    /** The name that compose gives the plane of a MarketBidder. */
    private static final String PLANE = "guest-kcp";

    private static final Duration BID_LIFE = Duration.ofMinutes(10);

    private final boolean bidding;
    private final BidderIntents intents;
    private final Target plane;
    private final Events hub;
    private final Market market;
    private final Clock clock;
    private final Todos todos;
    private final BidFulfillment fulfillment;

    /** This bidder's own, by name. */
    private final Map<String, Bid> bids = new ConcurrentHashMap<>();

    private final Map<String, ComputeVM> vms = new ConcurrentHashMap<>();

    SimulatedBidder(Target self, Bidder.Spec spec, Handles handles, Market market, Clock clock) {
        super(self, spec.identity());
        this.bidding = !spec.suspendParticipation();
        this.intents = BidderIntents.open(handles, self.workspace(), self.name());
        this.plane = Planes.at(self.workspace(), PLANE);
        this.hub = handles.open(Events.class, plane);
        this.market = market;
        this.clock = clock;
        this.todos = new Todos(self.name(), intents);
        this.fulfillment = new BidFulfillment(this, intents, todos, market, clock);
    }

    @Override
    public Subscription subscription() {
        return basics().on(Bid.class, this::bidChanged)
                .on(ComputeVM.class, this::vmChanged)
                .on(StateSync.class, this::todoChanged);
    }

    void receive(Records.Rfp rfp) {
        String name = "bid-" + Records.hash(did() + " " + rfp.ref().uri());
        if (!bidding || bids.containsKey(name)) {
            return;
        }
        Bid.Spec undecided = Bid.Spec.of(rfp.ref(), rfp.requester(), "", "", Bid.Offer.of(""), Bid.Policy.of(""));
        Todos.once(() -> {
            Bid bid = intents.createBid(Bid.of(Meta.named(name), undecided));
            intents.applyBidStatus(
                    bid,
                    status -> status.phase() != null
                            ? status
                            : status.withPhase(Bid.Phase.DECIDING)
                                    .withTimings(status.timings().withRfpSeenAt(now())));
        });
    }

    /** Whether this bidder still has the bid. If not, it has no guest for it. */
    boolean knows(StrongRef bid) {
        return bidOf(bid).isPresent();
    }

    void receive(Records.Accept accept) {
        bidOf(accept.bid()).ifPresent(bid -> todos.provision(bid, accept));
    }

    void receiveRelease(StrongRef bid, StrongRef request) {
        bidOf(bid).ifPresent(known -> todos.release(known, request));
    }

    /** Returns whether the plane's hub now has the event for the guest. */
    boolean receiveSecrets(StrongRef bid, StrongRef event) {
        Optional<ComputeVM> vm =
                bidOf(bid).map(known -> known.statusOrEmpty().computeVM()).map(vms::get);
        vm.ifPresent(found -> hub.append(
                VmId.of(found), new RequesterEvent(event.uri(), event.cid(), "{\"simulated\":\"secrets\"}")));
        return vm.isPresent();
    }

    /** What a requester would read from this bidder's repository. */
    Optional<Event> fetch(String uri) {
        return intents.get(StateSync.class, Records.keyOf(uri)).map(todo -> Todos.payload(todo, Event.class));
    }

    @Override
    public boolean serves(Target asking) {
        return ready() && asking.equals(plane);
    }

    /** Any bidder of the workspace may be asked, so the to-do is addressed to the one that owns the bid. */
    @Override
    public void publish(Target from, GuestEvent event) {
        intents.get(ComputeVM.class, event.computeVM().name())
                .ifPresent(vm -> Todos.ownerOf(vm, Bid.class)
                        .flatMap(name -> intents.get(Bid.class, name))
                        .ifPresent(bid ->
                                todos.report(bid, vm, Event.of(Event.Type.SECRETS_APPLIED, event.collection()))));
    }

    private Result bidChanged(Change<Bid> change) {
        Bid bid = change.object();
        if (change.gone() || !Todos.ownerOf(bid, Bidder.class).equals(Optional.of(self().name()))) {
            bids.remove(bid.name());
            return Result.done();
        }
        bids.put(bid.name(), bid);
        if (!ready()) {
            return NOT_READY;
        }
        Bid.Status status = bid.statusOrEmpty();
        try {
            return switch (Objects.requireNonNullElse(status.phase(), Bid.Phase.DECIDING)) {
                case Bid.Phase.DECIDING -> decide(bid);
                case Bid.Phase.PUBLISHED -> status.submit() == null ? submit(bid) : expire(bid);
                case Bid.Phase.WON -> {
                    if (status.submit() == null) {
                        // The offer arrived, and the host stopped before it could note that.
                        noteSubmitted(bid);
                    }
                    yield endIfVmIsGone(bid);
                }
                default -> Result.done();
            };
        } catch (ApiException.NotFound e) {
            return Result.done();
        }
    }

    private Result decide(Bid bid) {
        Bid.Spec decided = bid.specOrEmpty()
                .withPolicy(Bid.Policy.of("allow"))
                .withOffer(Bid.Offer.of("free"))
                .withProvider("kcp")
                .withExpiresAt(Times.millis(expiry(bid)));
        intents.applyBidSpec(bid, decided);
        advance(
                bid,
                Bid.Phase.DECIDING,
                status -> status.withPhase(Bid.Phase.PUBLISHED)
                        .withMessage(Simulated.message("no record was published"))
                        .withBid(Records.ref(did(), "bid", bid.name()))
                        .withTimings(status.timings().withDecidedAt(now()).withPublishedAt(now()))
                        .withConditions(Conditions.set(
                                status.conditions(),
                                Condition.of("Published", true, "Published", ""),
                                clock.instant())));
        return Result.done();
    }

    private Result submit(Bid bid) {
        Bid.Spec spec = bid.specOrEmpty();
        Optional<SimulatedRequester> requester = market.find(SimulatedRequester.class, spec.requester());
        if (requester.isEmpty()) {
            return clock.instant().isBefore(expiry(bid))
                    ? Result.waiting("the requester is not on the market", Market.RESEND)
                    : expire(bid);
        }
        requester
                .get()
                .receive(new Records.Offer(
                        Records.ref(did(), "bid", bid.name()),
                        spec.rfp(),
                        did(),
                        spec.offer().kind()));
        noteSubmitted(bid);
        return Result.done();
    }

    private void noteSubmitted(Bid bid) {
        intents.applyBidStatus(
                bid,
                status -> status.submit() != null
                        ? status
                        : status.withSubmit(Bid.Submit.EMPTY.withAttempts(1).withSubmittedAt(now())));
    }

    private Result expire(Bid bid) {
        Duration left = Duration.between(clock.instant(), expiry(bid));
        if (left.isNegative() || left.isZero()) {
            advance(
                    bid,
                    Bid.Phase.PUBLISHED,
                    status -> status.withPhase(Bid.Phase.EXPIRED)
                            .withTimings(status.timings().withFinishedAt(now())));
        }
        return Result.refreshAfter(left);
    }

    /** Also catches a VM that went while this bidder was not running. */
    private Result endIfVmIsGone(Bid bid) {
        Bid.Status status = bid.statusOrEmpty();
        String vm = status.computeVM();
        if (vm != null
                && !vms.containsKey(vm)
                && !Conditions.isTrue(status.conditions(), BidFulfillment.COMPLETE)
                && intents.get(ComputeVM.class, vm).isEmpty()) {
            fulfillment.end(bid);
        }
        return Result.done();
    }

    private Result vmChanged(Change<ComputeVM> change) {
        ComputeVM vm = change.object();
        if (change.gone()) {
            vms.remove(vm.name());
        } else {
            vms.put(vm.name(), vm);
        }
        if (!ready()) {
            return NOT_READY;
        }
        Optional<Bid> bid = Todos.ownerOf(vm, Bid.class).map(bids::get);
        if (bid.isPresent() && change.gone()) {
            intents.get(Bid.class, bid.get().name()).ifPresent(this::endIfVmIsGone);
        } else if (bid.isPresent() && !vm.metadata().deleting()) {
            report(bid.get(), vm);
        }
        return Result.done();
    }

    private void report(Bid bid, ComputeVM vm) {
        ComputeVM.Market reports = vm.statusOrEmpty().market();
        if (reports == null || reports.guest() == null) {
            return;
        }
        ComputeVM.Guest guest = reports.guest();
        ComputeVM.Published published = Objects.requireNonNullElse(reports.published(), ComputeVM.Published.EMPTY);
        if (guest.address() != null && published.onNetworkUri() == null) {
            todos.report(bid, vm, Event.of(Event.Type.ADDRESS, guest.address()));
        }
        if (!guest.hostKeys().isEmpty() && published.hostKeysUri() == null) {
            todos.report(bid, vm, new Event(Event.Type.HOST_KEYS, "", guest.hostKeys()));
        }
    }

    private Result todoChanged(Change<StateSync> change) {
        if (change.gone() || !todos.isOwn(change.object())) {
            return Result.done();
        }
        return ready() ? todos.process(change.object(), fulfillment::perform) : NOT_READY;
    }

    /** The delivered copy may be stale, so the stored phase decides. */
    private void advance(Bid bid, String from, UnaryOperator<Bid.Status> step) {
        intents.applyBidStatus(
                bid,
                status -> Objects.requireNonNullElse(status.phase(), Bid.Phase.DECIDING)
                                .equals(from)
                        ? step.apply(status)
                        : status);
    }

    private Optional<Bid> bidOf(StrongRef ref) {
        return Optional.ofNullable(bids.get(Records.keyOf(ref.uri())));
    }

    private static Instant expiry(Bid bid) {
        return Objects.requireNonNull(bid.metadata().creationTimestamp()).plus(BID_LIFE);
    }

    private String now() {
        return Times.millis(clock.instant());
    }
}
