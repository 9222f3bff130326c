package dev.hotloop.marketintents.internal;

import static org.assertj.core.api.Assertions.assertThat;

import dev.hotloop.contracts.kinds.Bid;
import dev.hotloop.contracts.kinds.GuestIdentityGrant;
import dev.hotloop.contracts.kinds.StateSync;
import dev.hotloop.contracts.market.Observer;
import dev.hotloop.contracts.market.Subscription;
import dev.hotloop.runtime.Dispatcher;
import dev.hotloop.runtime.Json;
import dev.hotloop.runtime.Meta;
import dev.hotloop.runtime.Result;
import dev.hotloop.runtime.Untyped;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class MailboxTest extends MailboxFixture {
    private static final Dispatcher.Options ENDLESS =
            new Dispatcher.Options(4, Duration.ofDays(1), Duration.ofDays(1), Duration.ofDays(1));

    private final AtomicInteger calls = new AtomicInteger();

    @Test
    void aSubscriberThatBlocksAllItsThreadsDelaysNoOther() {
        version.subscribe(1, bids(change -> {
            calls.incrementAndGet();
            gate.await();
            return Result.done();
        }));
        version.subscribe(2, bids(this::note));

        IntStream.range(0, 50).forEach(i -> version.offer(BIDS, "b" + i));

        await().until(() -> heard.size() == 50 && calls.get() == 4);
        gate.countDown();
        await().until(() -> calls.get() == 50);
    }

    @Test
    void aFailureIsRetriedForThatSubscriberAlone() {
        version.subscribe(1, bids(change -> switch (calls.incrementAndGet()) {
            case 1 -> throw new IllegalStateException("broken");
            case 2 -> throw new AssertionError("an error");
            case 3 -> null;
            default -> Result.done();
        }));
        version.subscribe(2, bids(this::note));

        version.offer(BIDS, "a");

        await().until(() -> calls.get() == 4 && !heard.isEmpty());
        assertThat(heard).containsExactly("a");
    }

    @Test
    void onlyANewGenerationEndsABackOff() {
        Version patient = start(ENDLESS);
        List<String> revisions = new CopyOnWriteArrayList<>();
        patient.subscribe(1, Subscription.in(SHOP).responsibleForContracts(change -> {
            revisions.add(change.object().metadata().resourceVersion());
            throw new IllegalStateException("broken");
        }));
        await().until(() -> objection(patient, 1).orElseThrow().contains("broken"));

        patient.offer(CONTRACTS, "c", 1, 2);
        patient.offer(CONTRACTS, "other", 1, 9);
        await().until(() -> revisions.contains("9"));
        patient.offer(CONTRACTS, "c", 2, 3);

        await().untilAsserted(() -> assertThat(revisions).containsExactly("1", "9", "3"));
    }

    @Test
    void aStateThatArrivesDuringARetryIsDeliveredAfterIt() {
        version.subscribe(1, bids(change -> {
            if (calls.incrementAndGet() == 1) {
                throw new IllegalStateException("broken");
            }
            heard.add(change.object().metadata().resourceVersion());
            gate.await();
            return Result.done();
        }));
        version.offer(BIDS, "a", 1, 1);
        await().until(() -> heard.size() == 1);

        version.offer(BIDS, "a", 1, 2);
        version.offer(BIDS, "a", 1, 3);
        gate.countDown();

        await().untilAsserted(() -> assertThat(heard).containsExactly("1", "3"));
    }

    @Test
    void anObserverThatAsksForTimeIsCalledAgain() {
        version.subscribe(1, bids(change -> switch (calls.incrementAndGet()) {
            case 1 -> Result.waiting("for something", Duration.ofMillis(1));
            case 2 -> Result.refreshAfter(Duration.ofMillis(1));
            default -> note(change);
        }));

        version.offer(BIDS, "a");

        await().untilAsserted(() -> assertThat(heard).containsExactly("a"));
    }

    @Test
    void aFailedDeletionIsReportedAgainAndBeforeTheSuccessor() {
        AtomicBoolean broken = new AtomicBoolean(true);
        version.subscribe(1, bids(change -> {
            calls.incrementAndGet();
            if (broken.get()) {
                throw new IllegalStateException("broken");
            }
            return note(change);
        }));

        version.gone(BIDS, "a#1");
        version.gone(BIDS, "a#2");
        version.offer(BIDS, "a#3");
        await().until(() -> calls.get() > 2);
        broken.set(false);

        await().untilAsserted(() -> assertThat(heard).containsExactly("a#1 gone", "a#2 gone", "a#3"));
        await().until(state::isEmpty);
    }

    @Test
    void eachCallGetsACopyOfItsOwn() {
        Topic syncs = new Topic(MarketKind.STATE_SYNC, SHOP);
        Observer<StateSync> scribbler = change -> {
            heard.add(change.object().spec().payload().toString());
            change.object().spec().payload().put("scribble", true);
            return calls.incrementAndGet() < 3 ? Result.refreshAfter(Duration.ofMillis(1)) : Result.done();
        };
        version.subscribe(1, Subscription.in(SHOP).on(StateSync.class, scribbler));
        version.subscribe(2, Subscription.in(SHOP).on(StateSync.class, scribbler));
        StateSync.Spec spec = StateSync.Spec.of("k", StateSync.Sink.of("x")).withPayload(Json.object());
        Snapshot shared = Snapshot.of(Untyped.of(StateSync.of(Meta.named("s").withUid("s"), spec)));

        version.mailboxes.of(syncs).forEach(box -> box.offer(new Key(syncs, "s"), shared));

        await().until(() -> heard.size() == 4);
        assertThat(heard).containsOnly("{}");
    }

    @Test
    void unsubscribingInterruptsTheRunningCallsAndBeginsNoMore() {
        version.subscribe(1, bids(change -> {
            try {
                return noteAndBlock(change);
            } finally {
                calls.incrementAndGet();
            }
        }));
        IntStream.range(0, 10).forEach(i -> version.gone(BIDS, "b" + i));
        await().until(() -> heard.size() == 4);

        version.mailboxes.remove(1);
        version.offer(BIDS, "late");

        await().until(() -> Thread.getAllStackTraces().keySet().stream()
                .noneMatch(thread -> thread.getName().startsWith("hotloop-Subscriber 1")));
        assertThat(calls).hasValue(4);
        assertThat(heard).hasSize(4);
        assertThat(state.isEmpty()).isTrue();
    }

    @Test
    void aSubscriberCanLeaveFromWithinACall() {
        version.subscribe(1, bids(change -> {
            version.mailboxes.remove(1);
            heard.add("interrupted: " + Thread.currentThread().isInterrupted());
            return Result.done();
        }));

        version.offer(BIDS, "a");

        await().untilAsserted(() -> assertThat(heard).containsExactly("interrupted: false"));
        assertThat(version.mailboxes.of(BIDS)).isEmpty();
    }

    @Test
    void aSubscriberCoversOnlyItsMarketKindsInItsWorkspacesWithinScope() {
        version.subscribe(
                1,
                Subscription.in(" root:shop ", "", "root:annex", "user:outside")
                        .on(Bid.class, this::note)
                        .on(GuestIdentityGrant.class, this::note));
        version.subscribe(2, Subscription.in("root:other").onEveryKind(this::note));

        assertThat(version.mailboxes.of(BIDS))
                .singleElement()
                .satisfies(box -> assertThat(box.recipient().topics())
                        .containsExactly(BIDS, new Topic(MarketKind.BID, "root:annex")));
        assertThat(MarketKind.values())
                .hasSameSizeAs(Subscription.KINDS)
                .allSatisfy(kind -> assertThat(version.mailboxes.of(new Topic(kind, "root:other")))
                        .hasSize(1));
    }

    @Test
    void theNextVersionReportsTheDeletionsThatTheLastCouldNot() {
        version.subscribe(1, bids(change -> {
            throw new IllegalStateException("broken");
        }));
        version.gone(BIDS, "a");
        version.close();

        start(Version.QUICK).subscribe(1, bids(this::note));

        await().untilAsserted(() -> assertThat(heard).containsExactly("a gone"));
    }

    @Test
    void aVersionThatStoodByReportsThemWhenItTakesOver() {
        Version next = start(Version.QUICK);
        next.subscribe(1, bids(this::note));
        version.subscribe(1, bids(change -> {
            throw new IllegalStateException("broken");
        }));
        version.gone(BIDS, "a");
        version.close();

        next.mailboxes.all().forEach(box -> box.takeOver(BIDS::equals));

        await().untilAsserted(() -> assertThat(heard).containsExactly("a gone"));
    }

    @Test
    void aCallPastItsDeadlineIsInterruptedAndRepeated() {
        Duration soon = Duration.ofMillis(50);
        Version hasty = start(new Dispatcher.Options(4, soon, soon, soon));
        hasty.subscribe(1, bids(this::noteAndBlock));

        hasty.offer(BIDS, "a");

        await().until(() -> heard.size() >= 2);
    }

    @Test
    void aCallThatOutlastsItsVersionHoldsUpOnlyItsOwnName() {
        version.subscribe(1, bids(this::noteAndBlock));
        version.offer(BIDS, "a#old");
        await().until(() -> heard.size() == 1);
        version.close();

        Version next = start(Version.QUICK);
        next.subscribe(
                1,
                bids(change ->
                        gate.getCount() == 0 || change.object().name().equals("b") ? note(change) : noteOverlap()));
        next.offer(BIDS, "a#new");
        next.offer(BIDS, "b");
        await().until(() -> heard.contains("b"));
        gate.countDown();

        await().untilAsserted(() -> assertThat(heard).containsExactly("a#old", "b", "a#new"));
    }

    @Test
    void aHandOverGivesUnfinishedKeysBackToTheRuntime() {
        version.subscribe(1, bids(change -> {
            note(change);
            return Result.waiting("a day", Duration.ofDays(1));
        }));
        version.offer(BIDS, "a");
        await().until(() -> heard.size() == 1);

        version.mailboxes.all().forEach(box -> box.handOver(CONTRACTS::equals));
        assertThat(version.requeued).doesNotContain(new Key(BIDS, "a"));
        version.mailboxes.all().forEach(box -> box.handOver(BIDS::equals));
        assertThat(version.requeued).contains(new Key(BIDS, "a"));
    }

    @Test
    void anAnswerLetsGoOnlyTheStateThatItWasGivenFor() {
        version.subscribe(
                1,
                Subscription.in(SHOP)
                        .responsibleForContracts(change ->
                                change.object().metadata().resourceVersion().equals("1")
                                        ? Result.done()
                                        : Result.waiting("it holds a guest now")));

        assertThat(objection(version, 1)).hasValue("Subscriber 1 has not answered yet");
        await().until(() -> version.requeued.contains(new Key(CONTRACTS, "c")));
        assertThat(objection(version, 1)).isEmpty();

        assertThat(objection(version, 2)).isPresent();
        await().untilAsserted(
                        () -> assertThat(objection(version, 2)).hasValue("Subscriber 1 waits: it holds a guest now"));
    }

    @Test
    void aContractIsReconciledOnceForEachNewReasonToKeepIt() {
        version.subscribe(1, Subscription.in(SHOP).responsibleForContracts(change -> switch (calls.incrementAndGet()) {
            case 1, 2 -> throw new IllegalStateException("broken");
            default -> Result.waiting("the VM still runs", Duration.ofMillis(1));
        }));

        objection(version, 1);

        await().until(() -> calls.get() > 5);
        assertThat(version.requeued).filteredOn(new Key(CONTRACTS, "c")::equals).hasSize(2);
        assertThat(objection(version, 1)).hasValue("Subscriber 1 waits: the VM still runs");
    }

    @Test
    void anAnswerFromTheFirstPassLetsNoContractGo() {
        version.subscribe(
                1, Subscription.in(SHOP).responsibleForContracts(this::note).whenSynced(gate::await));
        objection(version, 1);
        await().until(() -> heard.size() == 1 && version.lists.get() > 0);

        assertThat(objection(version, 1)).hasValue("Subscriber 1 is not synced");
        gate.countDown();

        await().until(() -> objection(version, 1).isEmpty());
        assertThat(heard).containsExactly("c", "c");
    }

    private Result noteOverlap() {
        heard.add("overlap");
        return Result.done();
    }

    private static Optional<String> objection(Version in, int revision) {
        return in.mailboxes
                .of(CONTRACTS)
                .get(0)
                .objection(new Key(CONTRACTS, "c"), Version.snapshot(MarketKind.COMPUTE_CONTRACT, "c", 1, revision));
    }
}
