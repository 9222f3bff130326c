package dev.hotloop.simulator.internal.market;

import dev.hotloop.contracts.kinds.Bid;
import dev.hotloop.contracts.kinds.Bidder;
import dev.hotloop.contracts.kinds.ComputeVM;
import dev.hotloop.contracts.kinds.Finalizers;
import dev.hotloop.contracts.kinds.StateSync;
import dev.hotloop.contracts.kinds.StrongRef;
import dev.hotloop.contracts.market.Intents;
import dev.hotloop.runtime.ApiException;
import dev.hotloop.runtime.Json;
import dev.hotloop.runtime.Meta;
import dev.hotloop.runtime.Owner;
import dev.hotloop.runtime.Resource;
import dev.hotloop.runtime.Result;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import tools.jackson.databind.node.ObjectNode;

/** A bidder's durable to-do list. Each item is a StateSync whose name follows from its cause, so it is made once. */
record Todos(String bidder, Intents intents) {
    static final String PROVISION = "compute.provision";
    static final String REPORT = "compute.report";
    static final String RELEASE = "compute.release";

    private static final String ADAPTER_LABEL = "statesync.socialweb.computer/adapter";

    void provision(Bid bid, Records.Accept accept) {
        add("accept-" + Records.hash(bid.name()), PROVISION, bid, bid, accept);
    }

    void report(Bid bid, ComputeVM vm, Records.Event event) {
        add("report-" + Records.hash(bid.name() + event.type()), REPORT, bid, vm, event);
    }

    void release(Bid bid, StrongRef request) {
        add("release-" + Records.hash(bid.name()), RELEASE, bid, bid, request);
    }

    void termination(Bid bid, Records.Event event) {
        add("termination-" + Records.hash(bid.name()), REPORT, bid, bid, event);
    }

    boolean isOwn(StateSync todo) {
        StateSync.Spec spec = todo.specOrEmpty();
        return bidder.equals(spec.sink().target()) && spec.source() != null && spec.payload() != null;
    }

    /**
     * Takes the item through Delivering to Acked. It carries the finalizer only until then, so that a bidder which is
     * deleted leaves nothing behind that only it could remove.
     */
    Result process(StateSync todo, Function<StateSync, Result> work) {
        boolean guarded = todo.metadata().finalizers().contains(Finalizers.STATE_SYNC);
        if (todo.metadata().deleting() || acked(todo.statusOrEmpty())) {
            if (guarded) {
                intents.setStateSyncFinalizer(todo, Finalizers.STATE_SYNC, false);
            }
            return Result.done();
        }
        // The delivered copy may be stale, and the work must not be done again after its acknowledgement.
        Optional<StateSync> begun = intents.applyStateSyncStatus(
                        todo, status -> acked(status) ? status : status.withPhase(StateSync.Phase.DELIVERING))
                .filter(stored -> !acked(stored.statusOrEmpty()));
        if (begun.isEmpty()) {
            return Result.done();
        }
        if (!guarded) {
            intents.setStateSyncFinalizer(todo, Finalizers.STATE_SYNC, true);
        }
        Result result = work.apply(todo);
        if (result instanceof Result.Done) {
            intents.applyStateSyncStatus(todo, status -> status.withPhase(StateSync.Phase.ACKED));
        }
        return result;
    }

    static <T> T payload(StateSync todo, Class<T> type) {
        return Json.read(Objects.requireNonNull(todo.specOrEmpty().payload()), type);
    }

    static Optional<String> ownerOf(Resource object, Class<? extends Resource> kind) {
        return object.metadata().ownerReferences().stream()
                .filter(owner -> owner.kind().equals(kind.getSimpleName()))
                .map(Owner::name)
                .findFirst();
    }

    /** Runs a create whose object an earlier attempt may have made. */
    static void once(Runnable create) {
        try {
            create.run();
        } catch (ApiException.Exists e) {
            // Its name says that it is the same thing.
        }
    }

    private void add(String name, String adapter, Bid bid, Resource owner, Object payload) {
        StateSync.Sink sink =
                StateSync.Sink.of(adapter).withTarget(ownerOf(bid, Bidder.class).orElse(bidder));
        StateSync.Spec spec = StateSync.Spec.of(name, sink)
                .withSource(StateSync.Source.EMPTY
                        .withKind("Bid")
                        .withName(bid.name())
                        .withUid(bid.metadata().uid()))
                .withPayload((ObjectNode) Json.tree(payload));
        Meta meta = Meta.named(name).withLabel(ADAPTER_LABEL, adapter).withOwner(Owner.of(owner));
        once(() -> intents.createStateSync(StateSync.of(meta, spec)));
    }

    private static boolean acked(StateSync.Status status) {
        return StateSync.Phase.ACKED.equals(status.phase());
    }
}
