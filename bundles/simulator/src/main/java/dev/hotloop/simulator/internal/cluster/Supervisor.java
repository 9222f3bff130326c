package dev.hotloop.simulator.internal.cluster;

import dev.hotloop.contracts.kinds.HostProcess;
import dev.hotloop.contracts.kinds.Labels;
import dev.hotloop.runtime.Client;
import dev.hotloop.runtime.Controller;
import dev.hotloop.runtime.Definition;
import dev.hotloop.runtime.Meta;
import dev.hotloop.runtime.Request;
import dev.hotloop.runtime.Result;
import dev.hotloop.simulator.internal.Simulated;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import org.osgi.service.component.annotations.Component;

/** Says that a Cluster's processes run, and that deleted ones have stopped. */
@Component
public final class Supervisor implements Controller<HostProcess> {

    @Override
    public Definition<HostProcess> define() {
        return Faults.onHost("supervisor", HostProcess.class);
    }

    @Override
    public Result reconcile(Request request, HostProcess process, Client client) {
        if (Faults.stalled(process, client)) {
            return Faults.STALLED;
        }
        HostProcess.Status base = HostProcess.Status.EMPTY.withObservedGeneration(
                process.metadata().generation());
        Optional<String> failure = Faults.failure(process);
        HostProcess.Status status;
        if (process.metadata().deleting()) {
            status = base.withPhase(HostProcess.Phase.STOPPED).withMessage(Simulated.message("stopped"));
        } else if (Faults.failed(process, client)) {
            // A Lost member is replaced, and its Cluster's annotation would hit each replacement too, for ever.
            boolean lost = failure.filter(phase -> !phase.equalsIgnoreCase(HostProcess.Phase.FAILED))
                    .isPresent();
            status = base.withPhase(lost ? HostProcess.Phase.LOST : HostProcess.Phase.FAILED)
                    .withMessage(Faults.message());
        } else {
            status = running(process, base);
        }
        client.applyStatus(process, status);
        return Faults.failedByCluster(process, client) ? Faults.FAILING : Result.done();
    }

    /** A new spec, or the end of a failure, is a restart and gives a new invocation. */
    private static HostProcess.Status running(HostProcess process, HostProcess.Status base) {
        Meta meta = process.metadata();
        HostProcess.Status old = process.statusOrEmpty();
        if (HostProcess.Phase.RUNNING.equals(old.phase()) && old.observedGeneration() == meta.generation()) {
            return old;
        }
        String invocation = UUID.nameUUIDFromBytes(
                        (meta.uid() + "/" + meta.resourceVersion()).getBytes(StandardCharsets.UTF_8))
                .toString();
        boolean front = meta.label(Labels.MEMBER).equals(Optional.of("front"));
        String address = meta.label(Labels.CLUSTER).orElseThrow() + ".simulated.invalid:6443";
        return base.withPhase(HostProcess.Phase.RUNNING)
                .withMessage(Simulated.message("no process runs"))
                .withListeners(front ? List.of(new HostProcess.Listener("api", address)) : List.of())
                .withRuntime(HostProcess.RuntimeState.of(
                                "simulator", process.specOrEmpty().unit())
                        .withInvocationID(invocation));
    }
}
