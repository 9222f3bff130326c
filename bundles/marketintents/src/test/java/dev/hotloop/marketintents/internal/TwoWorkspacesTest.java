package dev.hotloop.marketintents.internal;

import static org.assertj.core.api.Assertions.assertThat;

import dev.hotloop.contracts.kinds.Bid;
import dev.hotloop.contracts.market.Subscription;
import dev.hotloop.runtime.Dispatcher;
import dev.hotloop.runtime.Result;
import java.time.Duration;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** One subscriber in two workspaces, of which the annex gives trouble. */
class TwoWorkspacesTest extends MailboxFixture {
    private static final String ANNEX = "root:annex";
    private static final Topic ANNEX_BIDS = new Topic(MarketKind.BID, ANNEX);
    private static final Topic ANNEX_CONTRACTS = new Topic(MarketKind.COMPUTE_CONTRACT, ANNEX);

    private final Subscription both = Subscription.in(SHOP, ANNEX).whenSynced(() -> heard.add("synced"));

    @Test
    void callsThatHangInOneWorkspaceDelayNoOther() {
        version.subscribe(1, Subscription.in(SHOP, ANNEX).on(Bid.class, change -> {
            if (change.workspace().equals(SHOP)) {
                return note(change);
            }
            gate.await();
            return Result.done();
        }));
        IntStream.range(0, 50).forEach(i -> version.offer(ANNEX_BIDS, "stuck" + i));

        version.offer(BIDS, "a");

        await().untilAsserted(() -> assertThat(heard).containsExactly("a"));
    }

    @Test
    void anObjectThatAlwaysFailsKeepsOnlyItsOwnWorkspaceUnsynced() {
        AtomicBoolean broken = new AtomicBoolean(true);
        version.server.put(ANNEX_BIDS, Set.of("bad"));
        version.subscribe(
                1,
                both.on(Bid.class, change -> {
                            if (change.object().name().equals("bad") && broken.get()) {
                                throw new IllegalStateException("broken");
                            }
                            return note(change);
                        })
                        .responsibleForContracts(change -> Result.done()));
        version.offer(ANNEX_BIDS, "bad");

        await().until(() -> objection(CONTRACTS).isEmpty());
        version.offer(ANNEX_BIDS, "held-back");
        version.offer(BIDS, "a");
        await().until(() -> heard.contains("a"));
        assertThat(objection(ANNEX_CONTRACTS)).hasValue("Subscriber 1 is not synced");
        assertThat(heard).containsExactly("synced", "a");

        long replays = version.replays(ANNEX_CONTRACTS);
        broken.set(false);

        await().until(() -> objection(ANNEX_CONTRACTS).isEmpty() && version.replays(ANNEX_CONTRACTS) > replays);
        assertThat(heard).containsExactly("synced", "a", "bad");
    }

    @Test
    void aSwapKeepsWhatAStalledWorkspaceWaitsFor() {
        Subscription failing = both.on(Bid.class, change -> {
            if (change.object().name().equals("bad") && gate.getCount() > 0) {
                throw new IllegalStateException("broken");
            }
            return note(change);
        });
        Version first = start(Version.QUICK);
        first.server.put(ANNEX_BIDS, Set.of("bad", "good"));
        first.subscribe(1, failing);
        first.offer(ANNEX_BIDS, "good");
        await().until(() -> heard.contains("good"));
        first.offer(ANNEX_BIDS, "bad");
        await().until(() -> new Ledger(state, 1).synced());
        first.close();

        version.server.putAll(first.server);
        version.subscribe(1, failing);
        await().until(() -> version.replays(ANNEX_BIDS) >= 2);
        version.offer(ANNEX_BIDS, "good");
        version.offer(BIDS, "marker");
        await().until(() -> heard.contains("marker"));
        gate.countDown();
        version.offer(ANNEX_BIDS, "bad");

        await().untilAsserted(() -> assertThat(heard).containsExactly("good", "synced", "marker", "bad"));
    }

    @Test
    void aCallThatHangsKeepsOnlyItsOwnWorkspaceUnsynced() {
        version.server.put(ANNEX_BIDS, Set.of("stuck"));
        version.subscribe(1, both.on(Bid.class, this::noteAndBlock));

        version.offer(ANNEX_BIDS, "stuck");

        await().untilAsserted(() -> assertThat(heard).containsExactlyInAnyOrder("stuck", "synced"));
    }

    @Test
    void aWorkspaceWhoseObjectsHaveNotArrivedIsWaitedFor() {
        Version patient =
                start(new Dispatcher.Options(4, Duration.ofMinutes(2), Duration.ofMillis(5), Duration.ofMinutes(5)));
        patient.server.put(ANNEX_BIDS, Set.of("late"));
        patient.subscribe(1, both.on(Bid.class, this::note));
        await().until(() -> patient.lists.get() >= 6);

        patient.offer(ANNEX_BIDS, "late");

        await().untilAsserted(() -> assertThat(heard).containsExactly("late", "synced"));
    }

    @Test
    void anObjectThatNeverArrivesKeepsOnlyItsOwnWorkspaceUnsynced() {
        version.server.put(ANNEX_BIDS, Set.of("too-large"));
        version.subscribe(1, both.on(Bid.class, this::note).responsibleForContracts(change -> Result.done()));

        await().until(() -> objection(CONTRACTS).isEmpty());
        assertThat(objection(ANNEX_CONTRACTS)).hasValue("Subscriber 1 is not synced");
    }

    @Test
    void aDeletionThatWaitsForAnotherVersionIsNotPolledFor() {
        version.subscribe(1, bids(this::noteAndBlock));
        version.gone(BIDS, "a");
        Version standingBy = start(Version.QUICK);
        standingBy.serving = topic -> false;

        standingBy.subscribe(1, bids(this::note));

        await().during(Duration.ofMillis(800)).until(() -> standingBy.looks.get() <= 1);
    }

    private Optional<String> objection(Topic topic) {
        return version.mailboxes
                .of(topic)
                .get(0)
                .objection(Version.keyOf(topic, "c"), Version.snapshot(MarketKind.COMPUTE_CONTRACT, "c", 1, 1));
    }
}
