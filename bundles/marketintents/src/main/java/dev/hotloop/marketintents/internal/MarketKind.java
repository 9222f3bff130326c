package dev.hotloop.marketintents.internal;

import dev.hotloop.contracts.kinds.Bid;
import dev.hotloop.contracts.kinds.ComputeContract;
import dev.hotloop.contracts.kinds.ComputeVM;
import dev.hotloop.contracts.kinds.Exposure;
import dev.hotloop.contracts.kinds.MarketIdentity;
import dev.hotloop.contracts.kinds.StateSync;
import dev.hotloop.runtime.Kind;
import dev.hotloop.runtime.Resource;
import java.util.Locale;

/** The kinds that are delivered. Each has a controller. */
enum MarketKind {
    BID(Bid.class, 4),
    COMPUTE_VM(ComputeVM.class, 2),
    STATE_SYNC(StateSync.class, 4),
    COMPUTE_CONTRACT(ComputeContract.class, 4),
    EXPOSURE(Exposure.class, 1),
    MARKET_IDENTITY(MarketIdentity.class, 1);

    private final Class<? extends Resource> type;
    private final int workers;

    MarketKind(Class<? extends Resource> type, int workers) {
        this.type = type;
        this.workers = workers;
    }

    Class<? extends Resource> type() {
        return type;
    }

    Kind<? extends Resource> kind() {
        return Kind.of(type);
    }

    int workers() {
        return workers;
    }

    String controller() {
        return "marketintents-" + toString().toLowerCase(Locale.ROOT);
    }

    @Override
    public String toString() {
        return type.getSimpleName();
    }
}
