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
    BID(Bid.class),
    COMPUTE_VM(ComputeVM.class),
    STATE_SYNC(StateSync.class),
    COMPUTE_CONTRACT(ComputeContract.class),
    EXPOSURE(Exposure.class),
    MARKET_IDENTITY(MarketIdentity.class);

    private final Class<? extends Resource> type;

    MarketKind(Class<? extends Resource> type) {
        this.type = type;
    }

    Class<? extends Resource> type() {
        return type;
    }

    Kind<? extends Resource> kind() {
        return Kind.of(type);
    }

    String controller() {
        return "marketintents-" + toString().toLowerCase(Locale.ROOT);
    }

    @Override
    public String toString() {
        return type.getSimpleName();
    }
}
