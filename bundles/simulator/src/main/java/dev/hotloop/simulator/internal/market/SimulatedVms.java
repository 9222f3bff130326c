package dev.hotloop.simulator.internal.market;

import dev.hotloop.contracts.kinds.ComputeVM;
import dev.hotloop.contracts.kinds.Condition;
import dev.hotloop.contracts.kinds.FieldManagers;
import dev.hotloop.contracts.kinds.Finalizers;
import dev.hotloop.contracts.kinds.Times;
import dev.hotloop.runtime.Client;
import dev.hotloop.runtime.Controller;
import dev.hotloop.runtime.Definition;
import dev.hotloop.runtime.Request;
import dev.hotloop.runtime.Result;
import dev.hotloop.simulator.internal.Simulated;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import org.osgi.service.component.annotations.Component;

/** Stands in for the controller of VMs: each is Running at once, and is deleted when its release is asked for. */
@Component
public final class SimulatedVms implements Controller<ComputeVM> {
    /** Reserved for documentation, so no address leads anywhere. */
    private static final String NETWORK = "192.0.2.";

    private static final int HOSTS = 253;

    @Override
    public Definition<ComputeVM> define() {
        return Simulated.controller("computevm", ComputeVM.class)
                .fieldManager(FieldManagers.COMPUTE_VM)
                .finalizer(Finalizers.COMPUTE_VM, (request, vm, client) -> Result.done());
    }

    @Override
    public Result reconcile(Request request, ComputeVM vm, Client client) {
        if (vm.specOrEmpty().release() == null) {
            client.applyStatus(vm, running(vm));
        } else {
            client.applyStatus(vm, running(vm).withPhase(ComputeVM.Phase.RELEASING));
            client.delete(vm);
        }
        return Result.done();
    }

    private static ComputeVM.Status running(ComputeVM vm) {
        Instant booted = Objects.requireNonNull(vm.metadata().creationTimestamp());
        String message = Simulated.message("no machine runs");
        String address = NETWORK + (2 + Math.floorMod(vm.name().hashCode(), HOSTS));
        return ComputeVM.Status.EMPTY
                .withPhase(ComputeVM.Phase.RUNNING)
                .withObservedGeneration(vm.metadata().generation())
                .withAddresses(new ComputeVM.Addresses(address, NETWORK + 1))
                .withBootedAt(Times.millis(booted))
                .withMessage(message)
                .withConditions(
                        List.of(Condition.of("Ready", true, "Running", message).withLastTransitionTime(booted)));
    }
}
