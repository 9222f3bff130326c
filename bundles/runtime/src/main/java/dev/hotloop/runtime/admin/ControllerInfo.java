package dev.hotloop.runtime.admin;

import java.time.Duration;
import java.util.List;

/**
 * One controller. The counts belong to its name and run on across swaps.
 *
 * @param bundle the bundle's short name
 * @param version of the version that serves, or empty if there is none
 * @param detail what it waits for or why it failed, else empty
 * @param disabledIn the patterns of the workspaces where it is switched off
 * @param queued keys that wait for a worker
 * @param active reconciles that run now
 * @param runningFor the age of each of those
 * @param failing keys whose last run failed
 */
public record ControllerInfo(
        String name,
        String bundle,
        String version,
        State state,
        String detail,
        String export,
        String kind,
        List<String> disabledIn,
        int workers,
        int queued,
        int active,
        List<Duration> runningFor,
        int failing,
        long reconciles,
        long errors,
        List<VersionInfo> versions) {}
