package dev.hotloop.simulator.internal.market;

import dev.hotloop.contracts.kinds.ComponentIdentity;
import dev.hotloop.contracts.kinds.Exposure;
import dev.hotloop.contracts.kinds.MarketIdentity;
import dev.hotloop.contracts.kinds.Names;
import dev.hotloop.contracts.market.Change;
import dev.hotloop.contracts.market.Subscriber;
import dev.hotloop.contracts.market.Subscription;
import dev.hotloop.runtime.Result;
import dev.hotloop.runtime.Target;
import dev.hotloop.simulator.internal.Simulated;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** What bidders and requesters share: an identity, an address, and a first pass in which they read and do not act. */
abstract sealed class Party implements Subscriber permits SimulatedBidder, SimulatedRequester {
    static final Result NOT_READY = Result.waiting("it is not synced, or has no DID yet", Market.RESEND);

    private final Target self;
    private final @Nullable String identityName;
    private volatile String did;
    private volatile @Nullable String url;
    private volatile boolean synced;

    /** A component that names no MarketIdentity gets a DID of its own. */
    Party(Target self, @Nullable ComponentIdentity identity) {
        this.self = self;
        identityName = identity == null || identity.marketIdentityRef() == null
                ? null
                : identity.marketIdentityRef().name();
        did = identityName == null ? Simulated.did(self.workspace() + "/" + self.kind() + "/" + self.name()) : "";
    }

    /** The part of the subscription that is the same for both roles. */
    final Subscription basics() {
        return Subscription.in(self.workspace())
                .on(MarketIdentity.class, this::identityChanged)
                .on(Exposure.class, this::exposureChanged)
                .whenSynced(() -> synced = true);
    }

    final Target self() {
        return self;
    }

    final boolean ready() {
        return synced && !did.isEmpty();
    }

    final String did() {
        return did;
    }

    /** Where a real party would take events. */
    final @Nullable String url() {
        return url;
    }

    private Result identityChanged(Change<MarketIdentity> change) {
        if (change.object().name().equals(identityName) && !change.gone()) {
            did = Objects.requireNonNullElse(change.object().statusOrEmpty().did(), did);
        }
        return Result.done();
    }

    private Result exposureChanged(Change<Exposure> change) {
        if (change.object().name().equals(Names.ingressExposure(self.kind(), self.name()))) {
            url = change.gone() ? null : change.object().statusOrEmpty().address();
        }
        return Result.done();
    }
}
