package dev.hotloop.runtime.admin;

import dev.hotloop.runtime.Request;
import java.time.Duration;
import java.time.Instant;

/**
 * One finished reconcile.
 *
 * @param cause what had queued the object
 * @param waited how long it had been queued
 * @param message the error or the reason for waiting, else empty
 * @param failuresBefore how many runs of this object had failed in a row before this one
 * @param created whether the run was for the object's creation
 */
public record Run(
        String controller,
        long bundleId,
        String version,
        Request object,
        String cause,
        Instant started,
        Duration waited,
        Duration took,
        Outcome outcome,
        String message,
        int failuresBefore,
        boolean created) {

    public enum Outcome {
        DONE,
        REFRESH,
        WAITING,
        /** The controller threw, or ran out of time. */
        ERROR,
        /** It failed because the server or a provider could not answer, which is not the controller's fault. */
        OUTAGE,
        /** It was cut short by a hand-over, or before a delete that a deploy checks, and runs again. */
        CANCELLED
    }
}
