package dev.hotloop.simulator.internal.cluster;

import dev.hotloop.contracts.kinds.Condition;
import dev.hotloop.contracts.kinds.Conditions;
import dev.hotloop.contracts.kinds.OpenBaoServer;
import dev.hotloop.runtime.Client;
import dev.hotloop.runtime.Controller;
import dev.hotloop.runtime.Definition;
import dev.hotloop.runtime.Request;
import dev.hotloop.runtime.Result;
import dev.hotloop.simulator.internal.Simulated;
import java.time.Instant;
import org.osgi.service.component.annotations.Component;

/** Says that a Cluster's OpenBao is unsealed and in step with its spec. */
@Component
public final class SimulatedOpenBao implements Controller<OpenBaoServer> {

    @Override
    public Definition<OpenBaoServer> define() {
        return Faults.onHost("openbao", OpenBaoServer.class);
    }

    @Override
    public Result reconcile(Request request, OpenBaoServer bao, Client client) {
        if (Faults.stalled(bao, client)) {
            return Faults.STALLED;
        }
        boolean up = !Faults.failed(bao, client);
        long generation = bao.metadata().generation();
        String message = up ? Simulated.message("no vault runs") : Faults.message();
        Condition synced = Condition.of("Synced", up, "Simulated", message).withObservedGeneration(generation);
        client.applyStatus(
                bao,
                OpenBaoServer.Status.of(true, !up)
                        .withPhase(up ? OpenBaoServer.Phase.READY : OpenBaoServer.Phase.FAILED)
                        .withReady(up)
                        .withMessage(message)
                        .withObservedGeneration(generation)
                        .withConditions(Conditions.set(bao.statusOrEmpty().conditions(), synced, Instant.now())));
        return up ? Result.done() : Faults.FAILING;
    }
}
