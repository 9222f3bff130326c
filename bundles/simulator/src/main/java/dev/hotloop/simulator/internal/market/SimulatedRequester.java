package dev.hotloop.simulator.internal.market;

import dev.hotloop.contracts.kinds.ComputeContract;
import dev.hotloop.contracts.kinds.ComputeContract.PendingEvent;
import dev.hotloop.contracts.kinds.ComputeContract.Status;
import dev.hotloop.contracts.kinds.ContractState;
import dev.hotloop.contracts.kinds.Requester;
import dev.hotloop.contracts.kinds.StrongRef;
import dev.hotloop.contracts.kinds.Times;
import dev.hotloop.contracts.market.Change;
import dev.hotloop.contracts.market.RequesterIntents;
import dev.hotloop.contracts.market.Subscription;
import dev.hotloop.runtime.ApiException;
import dev.hotloop.runtime.Handles;
import dev.hotloop.runtime.Result;
import dev.hotloop.runtime.Target;
import dev.hotloop.simulator.internal.market.Records.Event;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Rents a VM for each contract of its workspace from the first bidder that answers, and gives it back when asked. */
final class SimulatedRequester extends Party {
    private static final Logger LOG = LoggerFactory.getLogger(SimulatedRequester.class);

    /** How long a release waits for a bidder that is not on the market. */
    private static final Duration RELEASE_TIMEOUT = Duration.ofMinutes(2);

    private final boolean requesting;
    private final RequesterIntents intents;
    private final Market market;
    private final Clock clock;
    private final Instant started;

    /** By UID, which is the key of each contract's request for proposals. */
    private final Map<String, ComputeContract> contracts = new ConcurrentHashMap<>();

    SimulatedRequester(Target self, Requester.Spec spec, Handles handles, Market market, Clock clock) {
        super(self, spec.identity());
        this.requesting = !spec.suspendParticipation();
        this.intents = RequesterIntents.open(handles, self.workspace(), self.name());
        this.market = market;
        this.clock = clock;
        this.started = clock.instant();
    }

    @Override
    public Subscription subscription() {
        return basics().responsibleForContracts(this::contractChanged);
    }

    void receive(Records.Offer offer) {
        about(offer.rfp(), rental -> merge(rental, status -> rental.withOffer(status, offer)));
    }

    void receiveReceipt(StrongRef rfp, StrongRef receipt) {
        about(rfp, rental -> merge(rental, status -> rental.withReceipt(status, receipt)));
    }

    /** Only stores the event as pending. It is read when the contract is next observed. */
    void receiveEvent(StrongRef rfp, StrongRef receipt, StrongRef event) {
        PendingEvent parked = new PendingEvent(event.uri(), event.cid(), receipt.uri(), Times.millis(clock.instant()));
        about(
                rfp,
                rental -> intents.setComputeContractPendingEvents(
                        rental.contract(),
                        events -> events.stream().anyMatch(other -> other.uri().equals(parked.uri()))
                                ? events
                                : Stream.concat(events.stream(), Stream.of(parked))
                                        .toList()));
    }

    private Result contractChanged(Change<ComputeContract> change) {
        ComputeContract contract = change.object();
        String uid = Objects.requireNonNull(contract.metadata().uid());
        if (change.gone()) {
            contracts.remove(uid);
            return Result.done();
        }
        contracts.put(uid, contract);
        if (!ready()) {
            return NOT_READY;
        }
        Rental rental = rentalOf(contract);
        Status status = contract.statusOrEmpty();
        if (rental.foreign(status)) {
            return contract.holdsGuest() && rental.ending()
                    ? Result.waiting("another requester holds its guest")
                    : Result.done();
        }
        if (!requesting && status.contract() == null && !rental.ending()) {
            merge(rental, stored -> stored.phase() == null ? stored.withPhase(ComputeContract.Phase.PENDING) : stored);
            return Result.done();
        }
        try {
            return act(rental, status);
        } catch (ApiException.NotFound e) {
            return Result.done();
        }
    }

    /** Either writes the status, which brings the contract here again, or sends what the status calls for. */
    private Result act(Rental rental, Status status) {
        ContractState state = Rental.state(status);
        if (!rental.advance(status).equals(status)) {
            merge(rental, rental::advance);
            return Result.waiting("its status has just moved on", Market.RESEND);
        }
        if (Rental.over(status)) {
            // The host may have stopped between reading the last event and taking it off the list.
            if (!status.pendingEvents().isEmpty()) {
                intents.setComputeContractPendingEvents(rental.contract(), all -> List.of());
            }
            return Result.done();
        }
        if (state.winner() == null || state.bid() == null) {
            return askForBids(rental);
        }
        Optional<SimulatedBidder> bidder =
                market.find(SimulatedBidder.class, state.winner().did());
        if (bidder.isEmpty()) {
            return awaitBidder(rental, status);
        }
        if (!status.pendingEvents().isEmpty()) {
            readEvents(rental, bidder.get(), status.pendingEvents());
            return Result.waiting("it has just read events", Market.RESEND);
        }
        return send(rental, state, bidder.get(), state.bid());
    }

    private Result askForBids(Rental rental) {
        Records.Rfp rfp = new Records.Rfp(rental.ref("rfp"), did());
        for (SimulatedBidder bidder : market.all(SimulatedBidder.class).toList()) {
            try {
                bidder.receive(rfp);
            } catch (ApiException e) {
                LOG.info("A simulated bidder could not take a request, and will be asked again: {}", e.getMessage());
            }
        }
        return Result.waiting("no bid yet", Market.RESEND);
    }

    private Result awaitBidder(Rental rental, Status status) {
        Optional<Instant> since = Optional.ofNullable(status.release())
                .flatMap(release -> Times.parse(release.startedAt()))
                .map(asked -> asked.isAfter(started) ? asked : started);
        if (since.isPresent() && rental.now().isAfter(since.get().plus(RELEASE_TIMEOUT))) {
            merge(rental, stored -> rental.failed(stored, "the bidder left the market without releasing the VM"));
        }
        return Result.waiting("its bidder is not on the market", Market.RESEND);
    }

    private void readEvents(Rental rental, SimulatedBidder bidder, List<PendingEvent> parked) {
        Map<StrongRef, Event> events = new LinkedHashMap<>();
        for (PendingEvent pending : parked) {
            StrongRef ref = new StrongRef(pending.uri(), Objects.requireNonNullElse(pending.cid(), ""));
            bidder.fetch(pending.uri()).ifPresent(event -> events.put(ref, event));
        }
        merge(rental, stored -> {
            Status next = stored;
            for (Map.Entry<StrongRef, Event> event : events.entrySet()) {
                next = rental.withEvent(next, event.getKey(), event.getValue());
            }
            return next;
        });
        intents.setComputeContractPendingEvents(
                rental.contract(),
                all -> all.stream().filter(event -> !parked.contains(event)).toList());
    }

    private Result send(Rental rental, ContractState state, SimulatedBidder bidder, StrongRef bid) {
        ComputeContract.Spec spec = rental.contract().specOrEmpty();
        if (!bidder.knows(bid)) {
            merge(rental, stored -> rental.failed(stored, "the bidder no longer has the bid"));
            return Result.waiting("its bid is gone", Market.RESEND);
        }
        if (state.receipt() == null) {
            String mem = Objects.requireNonNullElse(spec.mem(), "512Mi");
            bidder.receive(new Records.Accept(rental.ref("accept"), bid, Math.max(1, spec.cpus()), mem));
            return Result.waiting("no receipt yet", Market.RESEND);
        }
        if (rental.ending()) {
            bidder.receiveRelease(bid, rental.ref("delete"));
            return Result.waiting("the VM is being released", Market.RESEND);
        }
        // Sent once: the hub now has to deliver the event.
        if (spec.secretsRef() != null && state.hostKeys() != null && state.secretsRequested() == null) {
            if (!bidder.receiveSecrets(bid, rental.ref("secrets"))) {
                return Result.waiting("the bidder has no VM for the secrets", Market.RESEND);
            }
            merge(rental, rental::withSecretsRequested);
        }
        return Result.done();
    }

    /** A message about a contract that is gone is dropped. */
    private void about(StrongRef rfp, Consumer<Rental> news) {
        try {
            Optional.ofNullable(contracts.get(Records.keyOf(rfp.uri())))
                    .map(this::rentalOf)
                    .ifPresent(news);
        } catch (ApiException.NotFound e) {
            LOG.debug("Dropped news of a contract that is gone: {}", e.getMessage());
        }
    }

    private void merge(Rental rental, UnaryOperator<Status> change) {
        intents.mergeComputeContractStatus(rental.contract(), change);
    }

    private Rental rentalOf(ComputeContract contract) {
        return new Rental(contract, did(), clock.instant());
    }
}
