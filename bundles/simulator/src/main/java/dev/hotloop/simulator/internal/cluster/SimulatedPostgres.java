package dev.hotloop.simulator.internal.cluster;

import dev.hotloop.contracts.kinds.Postgres;
import dev.hotloop.runtime.Client;
import dev.hotloop.runtime.Controller;
import dev.hotloop.runtime.Definition;
import dev.hotloop.runtime.Request;
import dev.hotloop.runtime.Result;
import dev.hotloop.simulator.internal.Simulated;
import org.osgi.service.component.annotations.Component;

/** Says that a Cluster's Postgres is ready. Its finalizer stands for the time that wiping the data takes. */
@Component
public final class SimulatedPostgres implements Controller<Postgres> {

    @Override
    public Definition<Postgres> define() {
        return Faults.onHost("postgres", Postgres.class).finalizer("simulator.hotloop.dev/data");
    }

    @Override
    public Result reconcile(Request request, Postgres store, Client client) {
        if (Faults.stalled(store, client)) {
            return Faults.STALLED;
        }
        if (store.metadata().deleting()) {
            return Result.done();
        }
        Postgres.Status base =
                Postgres.Status.EMPTY.withObservedGeneration(store.metadata().generation());
        if (Faults.failed(store, client)) {
            client.applyStatus(store, base.withPhase(Postgres.Phase.FAILED).withMessage(Faults.message()));
            return Faults.FAILING;
        }
        client.applyStatus(
                store,
                base.withPhase(Postgres.Phase.READY)
                        .withMessage(Simulated.message("no database runs"))
                        .withSocketDir("/simulated/postgres/" + store.name())
                        .withUser("postgres"));
        return Result.done();
    }
}
