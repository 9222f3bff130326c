package dev.hotloop.contracts.market;

import dev.hotloop.contracts.kinds.Bid;
import dev.hotloop.contracts.kinds.ComputeVM;
import dev.hotloop.contracts.kinds.GuestIdentityGrant;
import dev.hotloop.runtime.Handles;
import dev.hotloop.runtime.Target;
import java.util.function.UnaryOperator;
import org.osgi.annotation.versioning.ProviderType;

/** The writes of a role that sells VMs. The rules of {@link Intents} hold for all of them. */
@ProviderType
public interface BidderIntents extends Intents {
    /** A handle for the Bidder of that name. Opening reads nothing, and the handle needs no closing. */
    static BidderIntents open(Handles handles, String workspace, String bidder) {
        return handles.open(BidderIntents.class, new Target(workspace, "Bidder", bidder));
    }

    Bid createBid(Bid bid);

    /** Removes what an earlier call set and this one omits. What the create set stays unless it is given anew. */
    Bid applyBidSpec(Bid bid, Bid.Spec spec);

    Bid applyBidStatus(Bid bid, UnaryOperator<Bid.Status> change);

    ComputeVM createComputeVM(ComputeVM vm);

    /** Sets {@code spec.contract}. */
    ComputeVM applyComputeVMContract(ComputeVM vm, ComputeVM.Contract contract);

    /** Sets {@code spec.release}, on which the VM's own controller deletes it. */
    ComputeVM applyComputeVMRelease(ComputeVM vm, ComputeVM.Release release);

    /** Changes {@code status.market.published}. */
    ComputeVM applyComputeVMPublished(ComputeVM vm, UnaryOperator<ComputeVM.Published> change);

    /** Does not wait, and does nothing if it is gone. */
    void deleteComputeVM(ComputeVM vm);

    GuestIdentityGrant createGuestIdentityGrant(GuestIdentityGrant grant);
}
