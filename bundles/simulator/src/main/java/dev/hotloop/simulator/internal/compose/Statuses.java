package dev.hotloop.simulator.internal.compose;

import dev.hotloop.contracts.compose.ComponentType;
import dev.hotloop.contracts.kinds.ComponentStatus;
import dev.hotloop.contracts.kinds.Condition;
import dev.hotloop.contracts.kinds.Exposure;
import dev.hotloop.contracts.kinds.MarketIdentity;
import dev.hotloop.contracts.kinds.PolicyEngine;
import dev.hotloop.contracts.kinds.Service;
import dev.hotloop.contracts.kinds.Vault;
import dev.hotloop.runtime.Request;
import dev.hotloop.runtime.Untyped;
import dev.hotloop.simulator.internal.Simulated;
import java.util.List;

/** The status that each object would get if all went well at once. Every address ends in {@code .invalid}. */
final class Statuses {
    private static final String FAIL = "simulator.hotloop.dev/fail";
    private static final String STALL = "simulator.hotloop.dev/stall";
    private static final String FAILED = "Failed";
    private static final String PENDING = "Pending";

    private Statuses() {}

    /** Whether the object gets a status at all. A stalled one keeps the status that it has. */
    static boolean answered(Untyped object) {
        return !object.metadata().deleting()
                && object.metadata().annotation(STALL).isEmpty();
    }

    static Object component(ComponentType type, Request at, Untyped object) {
        return switch (type) {
            case SERVICE -> service(at, object);
            case EXPOSURE -> exposure(at, object);
            case POLICY_ENGINE ->
                PolicyEngine.Status.EMPTY
                        .withPhase(phase(object, PolicyEngine.Phase.RUNNING, PENDING))
                        .withReady(up(object))
                        .withConditions(label(object));
            default -> process(at, object);
        };
    }

    static MarketIdentity.Status identity(Request at, Untyped object) {
        MarketIdentity.Status status = MarketIdentity.Status.EMPTY
                .withObservedGeneration(object.metadata().generation())
                .withPhase(phase(object, MarketIdentity.Phase.READY, PENDING))
                .withMessage(message(object, "this account is registered nowhere"));
        return fails(object)
                ? status
                : status.withDid(Simulated.did(at.workspace() + "/" + at.name()))
                        .withHandle(object.spec().path("handle").stringValue(host(at)))
                        .withPdsUrl(object.spec().path("pdsUrl").stringValue(""));
    }

    static Vault.Status vault(Request at, Untyped object) {
        return Vault.Status.EMPTY
                .withObservedGeneration(object.metadata().generation())
                .withReady(up(object))
                .withInitialized(true)
                .withAddress("https://" + host(at))
                .withConditions(label(object));
    }

    private static ComponentStatus process(Request at, Untyped object) {
        // The request that was last obeyed is kept as startedAt, so that each restart counts once.
        String asked = object.spec().path("restartedAt").stringValue("");
        String obeyed = object.status().path("startedAt").stringValue("");
        boolean restart = !asked.isEmpty() && !asked.equals(obeyed);
        ComponentStatus status = ComponentStatus.of(up(object))
                .withObservedGeneration(object.metadata().generation())
                .withPhase(phase(object, ComponentStatus.Phase.READY, ComponentStatus.Phase.SUSPENDED))
                .withMessage(message(object, "no process runs"))
                .withStartedAt(restart ? asked : obeyed)
                .withRestarts(object.status().path("restarts").intValue(0) + (restart ? 1 : 0));
        String url = "http://" + host(at);
        return up(object)
                ? status.withEndpoint(url)
                        .withEndpoints(List.of(
                                ComponentStatus.Endpoint.of("http").withUrl(url).withProtocol("http")))
                : status;
    }

    private static Service.Status service(Request at, Untyped object) {
        return Service.Status.EMPTY
                .withPhase(phase(object, Service.Phase.READY, PENDING))
                .withReady(up(object))
                .withEndpoints(up(object) ? List.of("http://" + host(at)) : List.of())
                .withConditions(label(object));
    }

    private static Exposure.Status exposure(Request at, Untyped object) {
        boolean tls = object.spec().path("tls").path("enabled").booleanValue(false);
        return Exposure.Status.EMPTY
                .withPhase(phase(object, Exposure.Phase.READY, PENDING))
                .withReady(up(object))
                .withAddress(up(object) ? (tls ? "https://" : "http://") + host(at) : null)
                .withConditions(label(object));
    }

    /** For the kinds that have no message, in which to say that nothing is real. */
    private static List<Condition> label(Untyped object) {
        return List.of(Condition.of("Simulated", true, "Simulator", message(object, "nothing runs"))
                .withLastTransitionTime(object.metadata().creationTimestamp()));
    }

    private static String phase(Untyped object, String whenUp, String whenSuspended) {
        if (fails(object)) {
            return FAILED;
        }
        return up(object) ? whenUp : whenSuspended;
    }

    private static String message(Untyped object, String whenWell) {
        return Simulated.message(fails(object) ? "failed, as the annotation " + FAIL + " asks" : whenWell);
    }

    private static boolean up(Untyped object) {
        return !fails(object) && !object.spec().path("suspend").booleanValue(false);
    }

    private static boolean fails(Untyped object) {
        return object.metadata().annotation(FAIL).isPresent();
    }

    private static String host(Request at) {
        return at.name() + "." + at.workspace().replace(':', '-') + ".simulated.invalid";
    }
}
