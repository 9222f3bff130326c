package dev.hotloop.contracts.market;

import dev.hotloop.contracts.kinds.ComputeContract;
import dev.hotloop.runtime.Handles;
import dev.hotloop.runtime.Target;
import java.util.List;
import java.util.function.UnaryOperator;
import org.osgi.annotation.versioning.ProviderType;

/** The writes of a role that rents VMs. The rules of {@link Intents} hold for all of them. */
@ProviderType
public interface RequesterIntents extends Intents {
    /** A handle for the Requester of that name. Opening reads nothing, and the handle needs no closing. */
    static RequesterIntents open(Handles handles, String workspace, String requester) {
        return handles.open(RequesterIntents.class, new Target(workspace, "Requester", requester));
    }

    ComputeContract createComputeContract(ComputeContract contract);

    /** Sets {@code spec.release} and {@code spec.releaseRequestedAt}, and nothing else. A repeat keeps the first time. */
    ComputeContract releaseComputeContract(ComputeContract contract);

    /** Writes the fields that {@code change} alters. One that it sets to null or empties is removed. */
    ComputeContract mergeComputeContractStatus(ComputeContract contract, UnaryOperator<ComputeContract.Status> change);

    /** Changes {@code status.pendingEvents}. An empty list is stored as {@code []}. */
    ComputeContract setComputeContractPendingEvents(
            ComputeContract contract, UnaryOperator<List<ComputeContract.PendingEvent>> change);

    /** Does not wait, and does nothing if it is gone. */
    void deleteComputeContract(ComputeContract contract);
}
