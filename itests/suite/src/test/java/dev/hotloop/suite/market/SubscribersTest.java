package dev.hotloop.suite.market;

import static dev.hotloop.suite.market.Markets.HOLDING;
import static dev.hotloop.suite.market.Markets.await;
import static dev.hotloop.suite.market.Markets.bid;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import dev.hotloop.contracts.kinds.Bid;
import dev.hotloop.contracts.kinds.ComputeContract;
import dev.hotloop.contracts.kinds.Exposure;
import dev.hotloop.contracts.kinds.Finalizers;
import dev.hotloop.contracts.kinds.MarketIdentity;
import dev.hotloop.contracts.market.BidderIntents;
import dev.hotloop.contracts.market.Change;
import dev.hotloop.contracts.market.Subscriber;
import dev.hotloop.contracts.market.Subscription;
import dev.hotloop.runtime.ApiException;
import dev.hotloop.runtime.Handles;
import dev.hotloop.runtime.Meta;
import dev.hotloop.runtime.Registration;
import dev.hotloop.runtime.Request;
import dev.hotloop.runtime.Resource;
import dev.hotloop.runtime.Result;
import dev.hotloop.runtime.admin.ControllerInfo;
import dev.hotloop.testkit.Host;
import dev.hotloop.testkit.Hotloop;
import dev.hotloop.testkit.Workspace;
import java.lang.ref.WeakReference;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.osgi.framework.wiring.BundleWiring;

/** Subscribers and handles in a real host. The tests share two workspaces, so each uses names of its own. */
@Tag("full")
class SubscribersTest {
    private static final String BUNDLE = "marketintents";
    private static final int OBJECT_BYTES = 32_768;

    @RegisterExtension
    static final Hotloop hotloop = Hotloop.with(BUNDLE)
            .exports("applications", "computevms", "computecontracts", "exposures", "marketidentities")
            .setting("hotloop.runtime", "objectBytes", OBJECT_BYTES);

    private static Host host;
    private static Workspace shop;
    private static Workspace annex;
    private static BidderIntents intents;

    private final List<String> heard = new CopyOnWriteArrayList<>();
    private final CountDownLatch gate = new CountDownLatch(1);
    private final AtomicInteger calls = new AtomicInteger();

    @BeforeAll
    static void open(Workspace first, Workspace second) {
        host = hotloop.host();
        shop = first;
        annex = second;
        shop.create(Markets.bidder("seller"));
        intents = BidderIntents.open(host.service(Handles.class), shop.path(), "seller");
        host.awaitReady();
    }

    @AfterEach
    void letGo() {
        gate.countDown();
    }

    @Test
    void sixControllersDeliverTheirKindsFromTheNamedWorkspacesOnly() {
        subscribe(Subscription.in(shop.path()).onEveryKind(this::note));
        annex.create(bid("elsewhere"));
        List<Resource> made = Stream.<Resource>of(
                        bid("six"),
                        Markets.vm("six"),
                        Markets.sync("six"),
                        Markets.contract("six"),
                        Exposure.of(Meta.named("six"), Exposure.Spec.of("service", "local")),
                        MarketIdentity.of(Meta.named("six"), MarketIdentity.Spec.of("localRepo")))
                .map(shop::create)
                .toList();

        awaitHeard(
                "Bid six",
                "ComputeVM six",
                "StateSync six",
                "ComputeContract six",
                "Exposure six",
                "MarketIdentity six");
        made.forEach(shop::delete);

        made.forEach(object -> awaitHeard(object.getClass().getSimpleName() + " six gone"));
        assertThat(heard).doesNotContain("Bid elsewhere");
        assertThat(host.admin().controllers())
                .filteredOn(controller -> controller.bundle().equals(BUNDLE))
                .extracting(ControllerInfo::name, ControllerInfo::export)
                .containsExactlyInAnyOrder(
                        tuple("marketintents-bid", "computevms"),
                        tuple("marketintents-computevm", "computevms"),
                        tuple("marketintents-statesync", "applications"),
                        tuple("marketintents-computecontract", "computecontracts"),
                        tuple("marketintents-exposure", "exposures"),
                        tuple("marketintents-marketidentity", "marketidentities"));
    }

    @Test
    void aChangeOfStatusAloneIsDelivered() {
        Bid bid = shop.create(bid("status"));
        subscribe(bids().on(Bid.class, change -> {
            heard.add(change.object().name() + " "
                    + change.object().statusOrEmpty().phase());
            return Result.done();
        }));
        awaitHeard("status null");

        shop.applyStatus(bid, Map.of("phase", "Lost"));

        awaitHeard("status Lost");
    }

    @Test
    void syncedComesOnceAfterTheListedObjectsAndIsFollowedByASecondPass() {
        List<String> listed = IntStream.range(0, 10)
                .mapToObj(i -> "Bid "
                        + (i % 2 == 0 ? shop : annex).create(bid("listed-" + i)).name())
                .toList();
        host.disable(BUNDLE);
        subscribe(Subscription.in(shop.path(), annex.path(), "root:no-such-workspace")
                .on(Bid.class, this::note)
                .whenSynced(() -> heard.add("synced")));
        host.redeploy(BUNDLE);
        assertThat(heard).isEmpty();

        host.enable(BUNDLE);

        awaitHeard("synced");
        await().untilAsserted(() -> assertThat(heard.stream().dropWhile(line -> !line.equals("synced")))
                .containsAll(listed));
        assertThat(heard.stream().takeWhile(line -> !line.equals("synced"))).containsAll(listed);

        host.redeploy(BUNDLE);
        host.stop(BUNDLE);
        host.start(BUNDLE);
        subscribe(bids().whenSynced(() -> heard.add("a newcomer is synced")));
        awaitHeard("a newcomer is synced");
        assertThat(heard).containsOnlyOnce("synced");
    }

    @Test
    void anObjectPastTheSizeLimitHoldsUpNoOtherWorkspaceAndIsDeliveredOnceItFits() {
        Bid large = annex.create(
                bid("large").withMetadata(Meta.named("large").withAnnotation("padding", "x".repeat(OBJECT_BYTES))));
        host.awaitIdle();
        subscribe(Subscription.in(shop.path(), annex.path())
                .on(Bid.class, this::note)
                .whenSynced(() -> heard.add("synced")));

        awaitHeard("synced");
        shop.create(bid("beside-the-large"));
        awaitHeard("Bid beside-the-large");
        assertThat(heard).doesNotContain("Bid large");

        annex.patch(large, "{\"metadata\": {\"annotations\": null}}");
        awaitHeard("Bid large");
    }

    @Test
    void whatHappensWhileItIsAwayReachesTheSubscriberAndTheHandleWorksAgain() {
        subscribe(bids());
        for (boolean stopped : List.of(false, true)) {
            Bid doomed = intents.createBid(bid("doomed-" + stopped));
            awaitHeard("Bid " + doomed.name());
            if (stopped) {
                host.stop(BUNDLE);
            } else {
                host.disable(BUNDLE);
                assertThatThrownBy(() -> intents.createBid(bid("refused")))
                        .isInstanceOf(ApiException.Unavailable.class);
            }
            shop.delete(doomed);
            shop.create(bid("meanwhile-" + stopped));

            if (stopped) {
                host.start(BUNDLE);
            } else {
                host.redeploy(BUNDLE);
                host.enable(BUNDLE);
            }

            awaitHeard("Bid " + doomed.name() + " gone", "Bid meanwhile-" + stopped);
        }
        assertThat(intents.get(Bid.class, "refused")).isEmpty();
    }

    @Test
    void aDeletionThatASubscriberFailedOnOutlivesASwap() {
        AtomicBoolean broken = new AtomicBoolean(true);
        subscribe(bids().on(Bid.class, change -> {
            if (change.gone() && broken.get()) {
                heard.add("failed");
                throw new IllegalStateException("broken on purpose");
            }
            return note(change);
        }));
        Bid bid = shop.create(bid("unlucky"));
        awaitHeard("Bid unlucky");
        shop.delete(bid);
        awaitHeard("failed");

        host.redeploy(BUNDLE);
        broken.set(false);

        awaitHeard("Bid unlucky gone");
    }

    @Test
    void aRetryThatWasDueSurvivesBeingDisabled() {
        AtomicBoolean enabledAgain = new AtomicBoolean();
        shop.create(bid("patient"));
        subscribe(bids().on(Bid.class, change -> {
            heard.add(change.object().name() + " " + enabledAgain.get());
            return Result.waiting("for long", Duration.ofDays(1));
        }));
        awaitHeard("patient false");

        host.disable(BUNDLE);
        enabledAgain.set(true);
        host.enable(BUNDLE);

        awaitHeard("patient true");
    }

    @Test
    void aStuckSubscriberHoldsUpNoOtherAndNoSwapAndPinsTheOldVersionOnlyWhileItIsStuck() {
        IntStream.range(0, 6).forEach(i -> shop.create(bid("jam-" + i)));
        subscribe(bids().on(Bid.class, change -> {
            calls.incrementAndGet();
            gate.await();
            intents.applyBidStatus(change.object(), status -> status.withMessage("unstuck"));
            return Result.done();
        }));
        await().until(() -> calls.get() == 4);
        subscribe(bids().on(Bid.class, change -> {
            throw new IllegalStateException("broken on purpose");
        }));
        subscribe(bids());
        WeakReference<ClassLoader> replaced = loader();

        host.redeploy(BUNDLE);
        intents.createBid(bid("past-the-jam"));

        awaitHeard("Bid past-the-jam");
        gate.countDown();
        shop.awaitList(
                Bid.class,
                all -> assertThat(all)
                        .allMatch(each -> "unstuck".equals(each.statusOrEmpty().message())));
        await().until(() -> {
            System.gc();
            return replaced.get() == null;
        });
    }

    @Test
    void aSubscriberWhoseSubscriptionFailsHarmsNoOther() {
        host.register(Subscriber.class, () -> Subscription.in(" "));
        subscribe(bids());
        host.redeploy(BUNDLE);

        shop.create(bid("unharmed"));

        awaitHeard("Bid unharmed");
    }

    @Test
    void outsideItsWorkspacesItNeitherDeliversNorWrites() {
        subscribe(Subscription.in(shop.path(), annex.path()).on(Bid.class, this::note));
        host.configure("hotloop.marketintents", Map.of("workspaces", new String[] {annex.path()}));
        try {
            await().untilAsserted(() -> {
                assertThatThrownBy(() -> intents.get(Bid.class, "any")).isInstanceOf(ApiException.Unavailable.class);
                assertThat(BidderIntents.open(host.service(Handles.class), annex.path(), "any")
                                .get(Bid.class, "any"))
                        .isEmpty();
            });
            assertThatThrownBy(() -> intents.createBid(bid("forbidden"))).isInstanceOf(ApiException.Unavailable.class);
            shop.create(bid("outside"));
            annex.create(bid("inside"));
            awaitHeard("Bid inside");
            assertThat(heard).doesNotContain("Bid outside");
        } finally {
            host.configure("hotloop.marketintents", Map.of("workspaces", new String[] {"*"}));
        }
        awaitHeard("Bid outside");
    }

    @Test
    void aContractThatHoldsNoGuestGoesWithNobodyResponsibleAndDespiteAFailingMonitor() {
        subscribe(bids().on(ComputeContract.class, change -> {
            throw new IllegalStateException("broken on purpose");
        }));
        ComputeContract contract = guarded("idle");

        shop.delete(contract);

        shop.awaitGone(contract);
    }

    @Test
    void aHeldContractStaysThroughSwapsUntilAResponsibleSubscriberIsDoneWithIt() {
        subscribe(bids().on(ComputeContract.class, this::note));
        subscribe(Subscription.in(annex.path()).responsibleForContracts(change -> Result.done()));
        ComputeContract contract = shop.applyStatus(guarded("held"), HOLDING);
        shop.delete(contract);
        awaitKept(contract, "no subscriber is responsible");

        Registration failing = subscribe(bids().responsibleForContracts(change -> {
            throw new IllegalStateException("cannot release");
        }));
        awaitKept(contract, "cannot release");
        Registration waiting = subscribe(bids().responsibleForContracts(change -> Result.waiting("the VM still runs")));
        failing.close();
        host.redeploy(BUNDLE);
        awaitKept(contract, "the VM still runs");

        host.stop(BUNDLE);
        waiting.close();
        host.start(BUNDLE);
        awaitKept(contract, "no subscriber is responsible");
        assertThat(heard).contains("ComputeContract held");

        subscribe(bids().responsibleForContracts(change -> Result.done()));
        shop.awaitGone(contract);
    }

    @Test
    void aContractThatComesToHoldAGuestWhileItIsJudgedStays() {
        ComputeContract contract = guarded("racing");
        subscribe(bids().responsibleForContracts(change -> {
            if (!change.object().metadata().deleting() || change.gone()) {
                return Result.done();
            }
            if (change.object().holdsGuest()) {
                return gate.getCount() == 0 ? Result.done() : Result.waiting("a late accept", Duration.ofMillis(100));
            }
            shop.applyStatus(change.object(), HOLDING);
            return Result.done();
        }));

        shop.delete(contract);

        awaitKept(contract, "a late accept");
        gate.countDown();
        shop.awaitGone(contract);
    }

    private static WeakReference<ClassLoader> loader() {
        return Stream.of(host.context().getBundles())
                .filter(bundle -> bundle.getSymbolicName().endsWith(BUNDLE))
                .map(bundle ->
                        new WeakReference<>(bundle.adapt(BundleWiring.class).getClassLoader()))
                .findFirst()
                .orElseThrow();
    }

    private static ComputeContract guarded(String name) {
        return shop.await(
                shop.create(Markets.contract(name)),
                made -> assertThat(made.metadata().finalizers()).containsExactly(Finalizers.COMPUTE_CONTRACT));
    }

    /** Waits until the latest reconcile has kept the contract for this reason. */
    private static void awaitKept(ComputeContract contract, String reason) {
        await().untilAsserted(() -> assertThat(
                        host
                                .admin()
                                .why("marketintents-computecontract", Request.at(shop.path(), contract.name()))
                                .stream()
                                .flatMap(key -> key.runs().stream())
                                .limit(1))
                .anyMatch(run -> run.message().contains(reason)));
        assertThat(shop.get(ComputeContract.class, contract.name())).isPresent();
    }

    private Subscription bids() {
        return Subscription.in(shop.path()).on(Bid.class, this::note);
    }

    private static Registration subscribe(Subscription subscription) {
        return host.register(Subscriber.class, () -> subscription);
    }

    private Result note(Change<?> change) {
        heard.add(change.object().getClass().getSimpleName() + " "
                + change.object().name() + (change.gone() ? " gone" : ""));
        return Result.done();
    }

    private void awaitHeard(String... lines) {
        await().untilAsserted(() -> assertThat(heard).contains(lines));
    }
}
