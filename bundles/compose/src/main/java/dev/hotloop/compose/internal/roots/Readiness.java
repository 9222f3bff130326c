package dev.hotloop.compose.internal.roots;

import dev.hotloop.contracts.compose.ComponentType;
import dev.hotloop.contracts.compose.ComponentView;
import dev.hotloop.contracts.compose.Desired;
import dev.hotloop.contracts.kinds.ComponentStatus;
import org.jspecify.annotations.Nullable;

/** Whether a component is as its root wants it. The root's phase, summary and conditions all use this one test. */
enum Readiness {
    READY,
    SUSPENDED,
    NOT_READY;

    static Readiness of(Desired desired, @Nullable ComponentView found) {
        if (found == null || !found.current()) {
            return NOT_READY;
        }
        if (asks(desired, "suspend")) {
            // A PolicyEngine has no phase that could confirm it.
            boolean stopped = desired.type() == ComponentType.POLICY_ENGINE
                    || ComponentStatus.Phase.SUSPENDED.equals(found.status().phase());
            return stopped ? SUSPENDED : NOT_READY;
        }
        if (!found.ready()) {
            return NOT_READY;
        }
        return asks(desired, "suspendParticipation") ? SUSPENDED : READY;
    }

    static boolean asks(Desired desired, String flag) {
        return desired.spec() != null && desired.spec().path(flag).booleanValue(false);
    }
}
