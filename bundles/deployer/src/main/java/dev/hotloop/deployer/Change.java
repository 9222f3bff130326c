package dev.hotloop.deployer;

import java.time.Instant;

/**
 * One line of the history.
 *
 * @param bundle its short name, or the name of a file that is no bundle
 * @param action {@code deploy}, {@code canary}, {@code promote}, {@code rollback}, {@code undeploy}, or {@code restore}
 *     for putting a deployed jar back when the host starts
 * @param from the version that ran before, or empty
 * @param to the version that was asked for, or empty
 * @param outcome {@link #STARTED}, {@link #DONE} or {@link #FAILED}. A deploy turns from done to failed if its version
 *     fails its probation.
 * @param interrupted whether it failed for lack of a verdict, as when the host stopped
 */
public record Change(
        String id,
        Instant time,
        String who,
        String bundle,
        String action,
        String from,
        String to,
        String outcome,
        String message,
        boolean interrupted) {
    public static final String STARTED = "started";
    public static final String DONE = "done";
    public static final String FAILED = "failed";
}
