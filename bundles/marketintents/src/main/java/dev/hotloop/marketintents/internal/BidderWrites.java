package dev.hotloop.marketintents.internal;

import dev.hotloop.contracts.kinds.Bid;
import dev.hotloop.contracts.kinds.Bidder;
import dev.hotloop.contracts.kinds.ComputeVM;
import dev.hotloop.contracts.kinds.FieldManagers;
import dev.hotloop.contracts.kinds.GuestIdentityGrant;
import dev.hotloop.contracts.market.BidderIntents;
import dev.hotloop.runtime.Client;
import dev.hotloop.runtime.Target;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.UnaryOperator;

/** One call on a bidder's handle. */
final class BidderWrites extends Writes implements BidderIntents {
    BidderWrites(Target owner, Client client) {
        super(owner, client, List.of(Bidder.class));
    }

    @Override
    public Bid createBid(Bid bid) {
        return create(bid);
    }

    @Override
    public Bid applyBidSpec(Bid bid, Bid.Spec spec) {
        return applySpec(bid, FieldManagers.BIDDER_SPEC, spec);
    }

    @Override
    public Bid applyBidStatus(Bid bid, UnaryOperator<Bid.Status> change) {
        return asOwner().editStatus(stored(bid), latest -> latest.withStatus(change.apply(latest.statusOrEmpty())));
    }

    @Override
    public ComputeVM createComputeVM(ComputeVM vm) {
        return create(vm);
    }

    @Override
    public ComputeVM applyComputeVMContract(ComputeVM vm, ComputeVM.Contract contract) {
        return applySpec(vm, FieldManagers.BIDDER_CONTRACT, Map.of("contract", contract));
    }

    @Override
    public ComputeVM applyComputeVMRelease(ComputeVM vm, ComputeVM.Release release) {
        return applySpec(vm, FieldManagers.BIDDER_RELEASE, Map.of("release", release));
    }

    @Override
    public ComputeVM applyComputeVMPublished(ComputeVM vm, UnaryOperator<ComputeVM.Published> change) {
        return asOwner().editStatus(stored(vm), latest -> {
            ComputeVM.Status status = latest.statusOrEmpty();
            ComputeVM.Market market = Objects.requireNonNullElse(status.market(), ComputeVM.Market.EMPTY);
            ComputeVM.Published published = Objects.requireNonNullElse(market.published(), ComputeVM.Published.EMPTY);
            return latest.withStatus(status.withMarket(market.withPublished(change.apply(published))));
        });
    }

    @Override
    public void deleteComputeVM(ComputeVM vm) {
        delete(vm);
    }

    @Override
    public GuestIdentityGrant createGuestIdentityGrant(GuestIdentityGrant grant) {
        return create(grant);
    }
}
