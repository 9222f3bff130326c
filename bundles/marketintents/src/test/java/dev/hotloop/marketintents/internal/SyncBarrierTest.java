package dev.hotloop.marketintents.internal;

import static org.assertj.core.api.Assertions.assertThat;

import dev.hotloop.contracts.kinds.Bid;
import dev.hotloop.contracts.market.Observer;
import dev.hotloop.contracts.market.Subscription;
import dev.hotloop.runtime.ApiException;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

class SyncBarrierTest extends MailboxFixture {
    @Test
    void withNothingListedItOpensAndBeginsTheSecondPass() {
        version.subscribe(1, synced(this::note));

        await().until(() -> version.replays(BIDS) == 2);
        assertThat(heard).containsExactly("synced");
    }

    @Test
    void itWaitsForAListedObjectThatTheCacheLacksAndAsksForItAgain() {
        version.server.put(BIDS, Set.of("a", "b"));
        version.subscribe(1, synced(this::note));
        version.offer(BIDS, "a");

        await().until(() -> version.replays(BIDS) >= 3);
        assertThat(heard).containsExactly("a");
        version.offer(BIDS, "b");

        await().untilAsserted(() -> assertThat(heard).containsExactly("a", "b", "synced"));
    }

    @Test
    void aFailedObservationDoesNotCount() {
        AtomicBoolean broken = new AtomicBoolean(true);
        version.server.put(BIDS, Set.of("a"));
        version.subscribe(1, synced(change -> {
            if (broken.get()) {
                throw new IllegalStateException("broken");
            }
            return note(change);
        }));
        version.offer(BIDS, "a");

        await().until(() -> version.lists.get() >= 3);
        broken.set(false);

        await().untilAsserted(() -> assertThat(heard).containsExactly("a", "synced"));
    }

    @Test
    void aPredecessorOfTheSameNameDoesNotCount() {
        version.server.put(BIDS, Set.of("a#2"));
        version.subscribe(1, synced(this::note));
        version.gone(BIDS, "a#1");

        await().until(() -> version.lists.get() >= 3);
        version.offer(BIDS, "a#2");

        await().untilAsserted(() -> assertThat(heard).containsExactly("a#1 gone", "a#2", "synced"));
    }

    @Test
    void anObjectThatWentBeforeItWasSeenDoesNotHoldItShut() {
        version.server.put(BIDS, Set.of("a"));
        version.subscribe(1, synced(this::note));
        await().until(() -> version.lists.get() >= 2);

        version.server.put(BIDS, Set.of());

        await().untilAsserted(() -> assertThat(heard).containsExactly("synced"));
    }

    @Test
    void aListThatFailsIsNotTakenForEmpty() {
        version.lister = topic -> {
            throw new ApiException.Unavailable("the server is down");
        };
        version.subscribe(1, synced(this::note));
        await().until(() -> version.lists.get() >= 2);
        assertThat(heard).isEmpty();

        version.lister = topic -> Set.of();

        await().untilAsserted(() -> assertThat(heard).containsExactly("synced"));
    }

    @Test
    void aTaskThatThrowsIsRunAgain() {
        AtomicInteger runs = new AtomicInteger();
        version.subscribe(1, bids(this::note).whenSynced(() -> {
            if (runs.incrementAndGet() == 1) {
                throw new IllegalStateException("broken");
            }
        }));

        await().until(() -> version.replays(BIDS) == 2);
        assertThat(runs).hasValue(2);
    }

    @Test
    void aTaskThatOutlastsItsVersionRunsOnceAndTheNextBeginsTheSecondPass() {
        Subscription slow = bids(this::note).whenSynced(() -> {
            heard.add("synced");
            gate.await();
        });
        version.subscribe(1, slow);
        await().until(() -> heard.size() == 1);
        version.close();
        Version next = start(Version.QUICK);
        next.subscribe(1, slow);
        // The ledger has no say on this one, so its being synced shows that the new version has had its turn.
        next.subscribe(
                2, Subscription.in("root:other").on(Bid.class, this::note).whenSynced(gate::countDown));

        await().until(() -> next.replays(BIDS) == 2);
        assertThat(heard).containsExactly("synced");
    }

    @Test
    void versionsThatShareASubscribersWorkspacesOpenItTogether() {
        Topic annex = new Topic(MarketKind.BID, "root:annex");
        Subscription both =
                Subscription.in(SHOP, "root:annex").on(Bid.class, this::note).whenSynced(() -> heard.add("synced"));
        Version canary = start(Version.QUICK);
        version.serving = BIDS::equals;
        canary.serving = annex::equals;
        canary.server.put(annex, Set.of("a"));
        version.subscribe(1, both);
        canary.subscribe(1, both);
        await().until(() -> version.looks.get() >= 4 && canary.lists.get() >= 1);

        canary.offer(annex, "a");

        await().until(() -> version.replays(BIDS) + canary.replays(BIDS) >= 3);
        assertThat(heard).containsExactly("a", "synced");
    }

    private Subscription synced(Observer<Bid> observer) {
        return bids(observer).whenSynced(() -> heard.add("synced"));
    }
}
