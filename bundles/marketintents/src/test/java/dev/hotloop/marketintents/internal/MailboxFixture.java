package dev.hotloop.marketintents.internal;

import dev.hotloop.contracts.kinds.Bid;
import dev.hotloop.contracts.market.Change;
import dev.hotloop.contracts.market.Observer;
import dev.hotloop.contracts.market.Subscription;
import dev.hotloop.runtime.Dispatcher;
import dev.hotloop.runtime.Result;
import dev.hotloop.runtime.SharedState;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import org.awaitility.Awaitility;
import org.awaitility.core.ConditionFactory;
import org.junit.jupiter.api.AfterEach;

/** Versions that share one state, and an observer that takes notes. */
abstract class MailboxFixture {
    static final String SHOP = "root:shop";
    static final Topic BIDS = new Topic(MarketKind.BID, SHOP);
    static final Topic CONTRACTS = new Topic(MarketKind.COMPUTE_CONTRACT, SHOP);

    final SharedState state = new SharedState();
    final List<String> heard = new CopyOnWriteArrayList<>();
    final CountDownLatch gate = new CountDownLatch(1);

    private final List<Version> versions = new ArrayList<>();
    final Version version = start(Version.QUICK);

    @AfterEach
    void stop() {
        gate.countDown();
        versions.forEach(Version::close);
    }

    final Version start(Dispatcher.Options calls) {
        Version started = new Version(state, calls);
        versions.add(started);
        return started;
    }

    static Subscription bids(Observer<Bid> observer) {
        return Subscription.in(SHOP).on(Bid.class, observer);
    }

    final Result note(Change<?> change) {
        heard.add(change.object().metadata().uid() + (change.gone() ? " gone" : ""));
        return Result.done();
    }

    final Result noteAndBlock(Change<?> change) throws InterruptedException {
        note(change);
        gate.await();
        return Result.done();
    }

    static ConditionFactory await() {
        return Awaitility.await()
                .atMost(Duration.ofSeconds(60))
                .pollDelay(Duration.ZERO)
                .pollInterval(Duration.ofMillis(5));
    }
}
