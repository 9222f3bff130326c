package dev.hotloop.suite.market;

import static dev.hotloop.suite.market.Markets.REF;
import static dev.hotloop.suite.market.Markets.await;
import static dev.hotloop.suite.market.Markets.bid;
import static dev.hotloop.suite.market.Markets.contract;
import static dev.hotloop.suite.market.Markets.managers;
import static dev.hotloop.suite.market.Markets.stored;
import static dev.hotloop.suite.market.Markets.sync;
import static dev.hotloop.suite.market.Markets.vm;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.hotloop.contracts.kinds.Bid;
import dev.hotloop.contracts.kinds.Bidder;
import dev.hotloop.contracts.kinds.ComputeContract;
import dev.hotloop.contracts.kinds.ComputeContract.PendingEvent;
import dev.hotloop.contracts.kinds.ComputeVM;
import dev.hotloop.contracts.kinds.GuestIdentityGrant;
import dev.hotloop.contracts.kinds.LocalRef;
import dev.hotloop.contracts.kinds.StateSync;
import dev.hotloop.contracts.market.BidderIntents;
import dev.hotloop.contracts.market.Intents;
import dev.hotloop.contracts.market.RequesterIntents;
import dev.hotloop.runtime.ApiException;
import dev.hotloop.runtime.Handles;
import dev.hotloop.runtime.Meta;
import dev.hotloop.runtime.Owner;
import dev.hotloop.runtime.Target;
import dev.hotloop.testkit.Host;
import dev.hotloop.testkit.Workspace;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** What a handle writes. It must be the same on both write routes. */
abstract class WritesContract {
    static final String[] EXPORTS = {"applications", "computevms", "computecontracts"};

    private static Workspace here;
    private static Handles handles;
    private static Bidder owner;
    private static BidderIntents bidder;
    private static RequesterIntents requester;

    @BeforeAll
    static void open(Workspace workspace, Host host) {
        here = workspace;
        owner = here.create(Markets.bidder("seller"));
        here.create(Markets.requester("renter"));
        handles = host.service(Handles.class);
        bidder = BidderIntents.open(handles, here.path(), "seller");
        requester = RequesterIntents.open(handles, here.path(), "renter");
        await().ignoreExceptionsInstanceOf(ApiException.class)
                .until(() -> bidder.get(Bid.class, "none").isEmpty()
                        && bidder.get(StateSync.class, "none").isEmpty()
                        && requester.get(ComputeContract.class, "none").isEmpty());
    }

    @Test
    void aCreateKeepsLabelsAnnotationsAndSpecAndDropsTheRest() {
        Meta meta = Meta.named(" plain ")
                .withLabel("a", "b")
                .withAnnotation("c", "d")
                .withFinalizer("example.com/hold")
                .withUid("made-up");
        Bid.Spec spec = bid("").spec().withOffer(new Bid.Offer("", Long.MAX_VALUE - 1));

        Bid made = bidder.createBid(new Bid(meta, spec, Bid.Status.EMPTY.withPhase(Bid.Phase.WON)));

        assertThat(made.name()).isEqualTo("plain");
        assertThat(made.metadata().labels()).containsEntry("a", "b");
        assertThat(made.metadata().annotations()).containsEntry("c", "d");
        assertThat(made.metadata().finalizers()).isEmpty();
        assertThat(made.metadata().ownerReferences()).containsExactly(Owner.of(owner));
        assertThat(made.status()).isNull();
        assertThat(stored(here, made).spec().path("offer")).hasToString("{\"cost\":9223372036854775806,\"kind\":\"\"}");
        assertThat(managers(here, made, "spec.requester")).containsExactly("P/bidder");
    }

    @Test
    void ownersThatAreGivenAreUsedAsTheyAre() {
        ComputeVM vm = bidder.createComputeVM(vm("parent"));
        GuestIdentityGrant grant = bidder.createGuestIdentityGrant(GuestIdentityGrant.of(
                Meta.named("child").withOwner(Owner.controlling(vm)),
                GuestIdentityGrant.Spec.of(new LocalRef("parent"), "e", "a", "x")));

        assertThat(grant.metadata().ownerReferences()).containsExactly(Owner.controlling(vm));
        assertThat(managers(here, grant, "spec.entity")).containsExactly("P/bidder");
    }

    @Test
    void ofRacingCreatesOneWinsAndIsNotOverwritten() {
        List<CompletableFuture<String>> racers = IntStream.range(0, 8)
                .mapToObj(i -> CompletableFuture.supplyAsync(() -> race("racer" + i), work -> new Thread(work).start()))
                .toList();

        List<String> winners = racers.stream()
                .map(CompletableFuture::join)
                .filter(name -> !name.isEmpty())
                .toList();

        assertThat(winners)
                .containsExactly(
                        here.get(Bid.class, "raced").orElseThrow().spec().provider());
    }

    @Test
    void anOwnerThatWasMadeAgainOwnsTheNextObjectAtOnce() {
        BidderIntents phoenix = BidderIntents.open(handles, here.path(), "phoenix");
        Bidder first = here.create(Markets.bidder("phoenix"));
        phoenix.createBid(bid("of-the-first"));
        here.delete(first);
        assertThatThrownBy(() -> phoenix.createBid(bid("of-none")))
                .isInstanceOf(ApiException.NotFound.class)
                .hasMessageContaining("Bidder phoenix");

        Bidder second = here.create(Markets.bidder("phoenix"));

        assertThat(phoenix.createBid(bid("of-the-second")).metadata().ownerReferences())
                .containsExactly(Owner.of(second));
    }

    @Test
    void noWriteRevivesAnObjectOrReachesItsSuccessorAndAllSayNotFound() {
        Bid bid = bidder.createBid(bid("mortal"));
        ComputeVM vm = bidder.createComputeVM(vm("mortal"));
        StateSync sync = bidder.createStateSync(sync("mortal"));
        ComputeContract contract = requester.createComputeContract(contract("mortal"));
        List<ThrowingCallable> writes = List.of(
                () -> bidder.applyBidSpec(bid, bid.spec().withProvider("belated")),
                () -> bidder.applyBidStatus(bid, status -> status.withMessage("belated")),
                () -> bidder.applyComputeVMContract(vm, ComputeVM.Contract.EMPTY.withAcceptedAt("belated")),
                () -> bidder.applyComputeVMRelease(vm, ComputeVM.Release.of("belated")),
                () -> bidder.applyComputeVMPublished(vm, published -> published.withHostKeysUri("belated")),
                () -> requester.releaseComputeContract(contract),
                () -> requester.mergeComputeContractStatus(contract, status -> status.withMessage("belated")),
                () -> requester.setComputeContractPendingEvents(
                        contract, events -> List.of(PendingEvent.of("belated"))));
        Runnable tryAll = () -> {
            writes.forEach(write -> assertThatThrownBy(write)
                    .isInstanceOf(ApiException.NotFound.class)
                    .hasMessageContaining("mortal"));
            assertThat(bidder.applyStateSyncStatus(sync, status -> status.withLastError("belated")))
                    .isEmpty();
            bidder.setStateSyncFinalizer(sync, "example.com/belated", true);
            bidder.deleteStateSync(sync);
            bidder.deleteComputeVM(vm);
            requester.deleteComputeContract(contract);
        };
        here.delete(bid);
        bidder.deleteComputeVM(vm);
        bidder.deleteStateSync(sync);
        requester.deleteComputeContract(contract);
        Stream.of(bid, vm, sync, contract).forEach(here::awaitGone);

        tryAll.run();
        // A create would fail if a write had brought the object back.
        Stream.of(bid("mortal"), vm("mortal"), sync("mortal"), contract("mortal"))
                .forEach(here::create);
        tryAll.run();

        assertThat(Stream.of(bid, vm, sync, contract))
                .allSatisfy(old -> assertThat(stored(here, old).json().toString())
                        .doesNotContain("belated", "releaseRequestedAt", "deletionTimestamp"));
    }

    @Test
    void eachPartOfAVmHasItsOwnManagerAndLeavesTheOthers() {
        ComputeVM vm = bidder.createComputeVM(vm("parts"));
        here.applyStatus(vm, Map.of("market", Map.of("guest", Map.of("address", "192.0.2.7"))), "plane");

        bidder.applyComputeVMContract(vm, new ComputeVM.Contract(REF, REF, "https://events.example", "now"));
        bidder.applyComputeVMRelease(vm, new ComputeVM.Release("later", REF));
        bidder.applyComputeVMContract(vm, ComputeVM.Contract.EMPTY.withReceipt(REF));
        bidder.applyComputeVMPublished(vm, published -> published.withOnNetworkUri("at://address"));
        ComputeVM last = bidder.applyComputeVMPublished(vm, published -> published.withHostKeysUri("at://keys"));

        assertThat(last.spec())
                .isEqualTo(vm.spec()
                        .withContract(ComputeVM.Contract.EMPTY.withReceipt(REF))
                        .withRelease(new ComputeVM.Release("later", REF)));
        assertThat(stored(here, vm).spec().at("/contract/accept")).hasToString("{\"cid\":\"\",\"uri\":\"\"}");
        assertThat(last.status().market().guest().address()).isEqualTo("192.0.2.7");
        assertThat(last.status().market().published())
                .isEqualTo(new ComputeVM.Published("at://address", "at://keys", List.of()));
        assertThat(managers(here, vm, "spec.vm")).containsExactly("P/bidder");
        assertThat(managers(here, vm, "spec.contract")).containsExactly("P/bidder-contract");
        assertThat(managers(here, vm, "spec.release")).containsExactly("P/bidder-release");
        assertThat(managers(here, vm, "status.market.published")).containsExactly("P/bidder");
    }

    @Test
    void aBidsSpecLosesWhatAnEarlierApplySetAndThisOneOmits() {
        Bid bid = bidder.createBid(bid("respecified"));
        bidder.applyBidSpec(bid, bid.spec().withOffer(new Bid.Offer("paid", 5)).withPayloadNsid("nsid"));

        Bid last = bidder.applyBidSpec(bid, bid.spec().withOffer(Bid.Offer.of("free")));

        assertThat(last.spec()).isEqualTo(bid.spec().withOffer(Bid.Offer.of("free")));
        assertThat(last.metadata().ownerReferences()).containsExactly(Owner.of(owner));
        assertThat(managers(here, bid, "spec.offer.kind")).containsExactly("P/bidder-spec");
    }

    @Test
    void aStatusWriteFromAStaleCopyRollsNothingBackAndCanClearAField() {
        Bid staleBid = bidder.createBid(bid("stale"));
        bidder.applyBidStatus(staleBid, status -> status.withPhase(Bid.Phase.WON));
        ComputeContract stale = requester.createComputeContract(contract("stale"));
        ComputeContract.Release failing =
                ComputeContract.Release.EMPTY.withAttempts(1).withLastError("refused");
        requester.mergeComputeContractStatus(stale, status -> status.withRelease(failing));
        requester.setComputeContractPendingEvents(stale, events -> List.of(PendingEvent.of("at://event")));

        Bid bid = bidder.applyBidStatus(staleBid, status -> status.withMessage("hello"));
        ComputeContract merged = requester.mergeComputeContractStatus(
                stale, status -> status.withRelease(status.release().withLastError(null)));

        assertThat(bid.status())
                .isEqualTo(Bid.Status.EMPTY.withPhase(Bid.Phase.WON).withMessage("hello"));
        assertThat(merged.status().release()).isEqualTo(failing.withLastError(null));
        assertThat(merged.status().pendingEvents()).containsExactly(PendingEvent.of("at://event"));
        assertThat(managers(here, bid, "status.phase")).containsExactly("P/bidder");
        assertThat(managers(here, merged, "status.release.attempts")).containsExactly("P/requester");

        requester.setComputeContractPendingEvents(stale, events -> List.of());
        assertThat(stored(here, stale).status().path("pendingEvents")).hasToString("[]");
    }

    @Test
    void aStatusWriteOfAnotherProcessThatComesBetweenIsNotLost() {
        ComputeContract contract = requester.createComputeContract(contract("shared"));
        AtomicBoolean first = new AtomicBoolean(true);

        ComputeContract merged = requester.mergeComputeContractStatus(contract, status -> {
            if (first.getAndSet(false)) {
                here.patchStatus(contract, "{\"status\": {\"observedGeneration\": 10, \"message\": \"theirs\"}}");
            }
            return status.withObservedGeneration(status.observedGeneration() + 1);
        });

        assertThat(merged.status().observedGeneration()).isEqualTo(11);
        assertThat(merged.status().message()).isEqualTo("theirs");
    }

    @Test
    void aReleaseWritesTwoFieldsUnderItsOwnManagerAndKeepsTheFirstTime() {
        ComputeContract contract = requester.createComputeContract(
                contract("released").withMetadata(Meta.named("released").withAnnotation("kept", "yes")));
        here.patch(contract, "{\"spec\": {\"cpus\": 8}}");

        ComputeContract released = requester.releaseComputeContract(contract);

        assertThat(released.spec().release()).isTrue();
        assertThat(released.spec().releaseRequestedAt()).matches("\\d{4}-\\d\\d-\\d\\dT\\d\\d:\\d\\d:\\d\\d\\.\\d{3}Z");
        assertThat(released.spec().cpus()).isEqualTo(8);
        assertThat(released.metadata().annotations()).containsEntry("kept", "yes");
        assertThat(managers(here, contract, "spec.release")).containsExactly("P/requester-release");
        assertThat(managers(here, contract, "spec.cpus")).containsExactly("test");
        assertThat(managers(here, contract, "spec.computeKind")).containsExactly("P/requester");
        assertThat(requester.releaseComputeContract(contract).spec()).isEqualTo(released.spec());
    }

    @Test
    void finalizersAreSetOneByOneWhoeverSetThemBefore() {
        Intents intents = handles.open(Intents.class, new Target(here.path(), " requester ", "renter"));
        StateSync sync = intents.createStateSync(sync("guarded"));
        here.patch(sync, "{\"metadata\": {\"finalizers\": [\"example.com/foreign\"]}}");

        intents.setStateSyncFinalizer(sync, "example.com/one", true);
        intents.setStateSyncFinalizer(sync, "example.com/two", true);
        intents.setStateSyncFinalizer(sync, "example.com/foreign", false);
        intents.applyStateSyncStatus(sync, status -> status.withPhase(StateSync.Phase.ACKED));

        assertThat(stored(here, sync).metadata().finalizers()).containsExactly("example.com/one", "example.com/two");
        assertThat(managers(here, sync, "metadata.finalizers")).contains("P/statesync/finalizer");
        assertThat(managers(here, sync, "status.phase")).containsExactly("P/statesync");
        assertThat(managers(here, sync, "spec.sink")).containsExactly("P/requester");

        intents.deleteStateSync(sync);
        assertThatThrownBy(() -> intents.createStateSync(sync("guarded"))).isInstanceOf(ApiException.Exists.class);
        intents.setStateSyncFinalizer(sync, "example.com/three", true);
        intents.setStateSyncFinalizer(sync, "example.com/one", false);
        intents.setStateSyncFinalizer(sync, "example.com/two", false);
        here.awaitGone(sync);
    }

    @Test
    void badInputIsRefusedWithItsRemedy() {
        BidderIntents wrongRole = handles.open(BidderIntents.class, new Target(here.path(), "Requester", "renter"));
        Map<String, ThrowingCallable> refusals = Map.of(
                "Open it for a Bidder", () -> wrongRole.createBid(bid("forged")),
                "A Bid needs a name", () -> bidder.createBid(bid(" ")),
                "Pass the object as it was delivered", () -> bidder.deleteComputeVM(vm("unread")),
                "Bidder is not a market kind", () -> bidder.get(Bidder.class, "seller"),
                "A finalizer needs a name", () -> bidder.setStateSyncFinalizer(sync("any"), "", true));

        refusals.forEach((remedy, call) -> assertThatThrownBy(call)
                .isInstanceOf(IllegalArgumentException.class)
                .hasMessageContaining(remedy));
        Bid bid = bidder.createBid(bid("invalid"));
        assertThatThrownBy(() -> bidder.applyBidStatus(bid, status -> status.withPhase("Dancing")))
                .isInstanceOf(ApiException.Invalid.class)
                .hasMessageContaining("Dancing");
    }

    /** The racer's name if it won, else empty. */
    private static String race(String racer) {
        try {
            Bid mine = bid("raced");
            bidder.createBid(mine.withSpec(mine.spec().withProvider(racer)));
            return racer;
        } catch (ApiException.Exists lost) {
            return "";
        }
    }
}
