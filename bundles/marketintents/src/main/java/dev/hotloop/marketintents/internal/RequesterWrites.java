package dev.hotloop.marketintents.internal;

import dev.hotloop.contracts.kinds.ComputeContract;
import dev.hotloop.contracts.kinds.FieldManagers;
import dev.hotloop.contracts.kinds.Requester;
import dev.hotloop.contracts.kinds.Times;
import dev.hotloop.contracts.market.RequesterIntents;
import dev.hotloop.runtime.Client;
import dev.hotloop.runtime.Json;
import dev.hotloop.runtime.Target;
import dev.hotloop.runtime.Untyped;
import java.time.Clock;
import java.util.List;
import java.util.function.UnaryOperator;
import tools.jackson.databind.node.ObjectNode;

/** One call on a requester's handle. */
final class RequesterWrites extends Writes implements RequesterIntents {
    private final Clock clock;

    RequesterWrites(Target owner, Client client, Clock clock) {
        super(owner, client, List.of(Requester.class));
        this.clock = clock;
    }

    @Override
    public ComputeContract createComputeContract(ComputeContract contract) {
        return create(contract);
    }

    @Override
    public ComputeContract releaseComputeContract(ComputeContract contract) {
        return editor(FieldManagers.REQUESTER_RELEASE).edit(stored(contract), latest -> {
            ComputeContract.Spec spec = latest.specOrEmpty();
            return spec.release() && spec.releaseRequestedAt() != null
                    ? latest
                    : latest.withSpec(spec.withRelease(true).withReleaseRequestedAt(Times.millis(clock.instant())));
        });
    }

    @Override
    public ComputeContract mergeComputeContractStatus(
            ComputeContract contract, UnaryOperator<ComputeContract.Status> change) {
        return asOwner()
                .editStatus(stored(contract), latest -> latest.withStatus(change.apply(latest.statusOrEmpty())));
    }

    /** Works on the JSON, because the record would leave an empty list out. */
    @Override
    public ComputeContract setComputeContractPendingEvents(
            ComputeContract contract, UnaryOperator<List<ComputeContract.PendingEvent>> change) {
        return read(asOwner().editStatus(part(contract), latest -> {
            List<ComputeContract.PendingEvent> events =
                    change.apply(read(latest).statusOrEmpty().pendingEvents());
            ObjectNode json = latest.json().deepCopy();
            json.withObjectProperty("status").set("pendingEvents", Json.tree(events));
            return new Untyped(latest.kind(), json);
        }));
    }

    @Override
    public void deleteComputeContract(ComputeContract contract) {
        delete(contract);
    }

    private static ComputeContract read(Untyped contract) {
        return Json.read(contract.json(), ComputeContract.class);
    }
}
