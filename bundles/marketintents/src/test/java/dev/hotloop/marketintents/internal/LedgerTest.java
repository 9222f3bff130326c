package dev.hotloop.marketintents.internal;

import static org.assertj.core.api.Assertions.assertThat;

import dev.hotloop.runtime.Meta;
import dev.hotloop.runtime.Untyped;
import java.time.Duration;
import java.time.Instant;
import org.junit.jupiter.api.Test;

class LedgerTest extends MailboxFixture {
    private static final Instant BEFORE = Instant.now().minus(Duration.ofHours(1));
    private static final Instant LATER = Instant.now().plus(Duration.ofHours(1));

    private final Ledger ledger = new Ledger(state, 1);

    @Test
    void pastTheLimitOnlyDeletionsOfOlderObjectsAreKept() {
        fill();

        ledger.addGone(key("new"), bid("new", LATER, 0));
        ledger.addGone(key("old"), bid("old", BEFORE, 0));

        assertThat(ledger.oldestGone(key("new"))).isEmpty();
        assertThat(ledger.oldestGone(key("old"))).isPresent();
        assertThat(ledger.withholds(new Topic(MarketKind.BID, "root:other"), bid("new", LATER, 0)))
                .isFalse();
        assertThat(new Ledger(state, 2).withholds(BIDS, bid("new", LATER, 0))).isFalse();
    }

    @Test
    void anObjectWhoseDeletionWouldNotBeKeptIsDeliveredOnlyOnceFewerWait() {
        version.subscribe(1, bids(this::note));
        await().until(() -> version.replays(BIDS) > 0);
        fill();
        Mailbox mailbox = version.mailboxes.of(BIDS).get(0);

        mailbox.offer(key("new"), bid("new", LATER, 0));
        mailbox.offer(key("old"), bid("old", BEFORE, 0));
        await().until(() -> heard.contains("old"));
        assertThat(heard).doesNotContain("new");

        ledger.removeOldestGone(key("b0"));
        await().until(() -> heard.contains("new"));
    }

    @Test
    void largeLastStatesAreTrimmedPastTheLimitAndNothingStaysOnceAllAreReported() {
        for (int i = 0; i < 10; i++) {
            ledger.addGone(key("a"), bid("a#" + i, BEFORE, 1 << 20));
        }

        for (int i = 0; i < 10; i++) {
            Snapshot last = ledger.oldestGone(key("a")).orElseThrow();
            assertThat(last.read(MarketKind.BID).metadata().uid()).isEqualTo("a#" + i);
            assertThat(last.json().length() > 1 << 20).isEqualTo(i < 7);
            ledger.removeOldestGone(key("a"));
        }
        assertThat(state.isEmpty()).isTrue();
    }

    private void fill() {
        for (int i = 0; i < Ledger.MOST_DELETIONS; i++) {
            ledger.addGone(key("b" + i), bid("b" + i, BEFORE, 0));
        }
    }

    private static Key key(String name) {
        return new Key(BIDS, name);
    }

    private static Snapshot bid(String uid, Instant created, int padding) {
        Untyped bid = Untyped.of(
                MarketKind.BID.kind(),
                Meta.named(uid.split("#")[0]).withUid(uid).withAnnotation("padding", "x".repeat(padding)));
        bid.json().withObjectProperty("metadata").put("creationTimestamp", created.toString());
        return Snapshot.of(bid);
    }
}
