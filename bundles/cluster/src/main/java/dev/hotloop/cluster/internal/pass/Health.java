package dev.hotloop.cluster.internal.pass;

import dev.hotloop.contracts.kinds.Annotations;
import dev.hotloop.contracts.kinds.Condition;
import dev.hotloop.contracts.kinds.Conditions;
import dev.hotloop.contracts.kinds.HostProcess;
import dev.hotloop.contracts.kinds.OpenBaoServer;
import dev.hotloop.contracts.kinds.Postgres;
import dev.hotloop.runtime.Resource;
import java.util.Objects;
import java.util.Optional;

/** What the status of a store or a member means. */
final class Health {
    private Health() {}

    static boolean storeReady(Postgres store) {
        Postgres.Status status = store.statusOrEmpty();
        return !store.metadata().deleting()
                && Postgres.Phase.READY.equals(status.phase())
                && !Objects.requireNonNullElse(status.socketDir(), "").isEmpty();
    }

    static boolean ready(Resource member) {
        if (member instanceof HostProcess process) {
            return invocation(process).isPresent() && unverified(process).isEmpty();
        }
        OpenBaoServer.Status status = ((OpenBaoServer) member).statusOrEmpty();
        long generation = member.metadata().generation();
        return !member.metadata().deleting()
                && OpenBaoServer.Phase.READY.equals(status.phase())
                && status.observedGeneration() == generation
                && Conditions.find(status.conditions(), "Synced")
                        .filter(Condition::isTrue)
                        .filter(synced -> synced.observedGeneration() == generation)
                        .isPresent();
    }

    /** The id of the running invocation, if it has not passed its probe yet. */
    static Optional<String> unverified(HostProcess process) {
        return invocation(process)
                .filter(id -> !id.equals(process.metadata().annotations().get(Annotations.VERIFIED_INVOCATION)));
    }

    /** What a Failed member says of itself. */
    static Optional<String> failure(Resource member) {
        boolean failed;
        String message;
        if (member instanceof HostProcess process) {
            failed = phase(process).equals(HostProcess.Phase.FAILED);
            message = process.statusOrEmpty().message();
        } else {
            OpenBaoServer.Status status = ((OpenBaoServer) member).statusOrEmpty();
            failed = OpenBaoServer.Phase.FAILED.equals(status.phase());
            message = status.message();
        }
        return failed && !member.metadata().deleting()
                ? Optional.of(Objects.requireNonNullElse(message, "it gave no reason"))
                : Optional.empty();
    }

    /** Whether only a new object will bring the process back. */
    static boolean lost(HostProcess process) {
        return process.metadata().deleting()
                || phase(process).equals(HostProcess.Phase.LOST)
                || phase(process).equals(HostProcess.Phase.STOPPED);
    }

    /** Whether nothing runs. No phase means that no supervisor ever picked it up. */
    static boolean down(HostProcess process) {
        return switch (phase(process)) {
            case "", HostProcess.Phase.STOPPED, HostProcess.Phase.LOST, HostProcess.Phase.FAILED -> true;
            default -> false;
        };
    }

    private static Optional<String> invocation(HostProcess process) {
        return Optional.ofNullable(process.statusOrEmpty().runtime())
                .filter(runtime ->
                        !process.metadata().deleting() && phase(process).equals(HostProcess.Phase.RUNNING))
                .map(HostProcess.RuntimeState::invocationID)
                .filter(id -> !id.isEmpty());
    }

    private static String phase(HostProcess process) {
        return Objects.requireNonNullElse(process.statusOrEmpty().phase(), "");
    }
}
