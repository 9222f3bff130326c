package dev.hotloop.runtime.admin;

import dev.hotloop.runtime.Workspaces;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.osgi.annotation.versioning.ProviderType;

/**
 * Hands a bundle's workspaces to a new version in waves, and compares it with earlier versions until it is closed. If the
 * new version fails, the earlier one that handled the same object gets every workspace back. Thread-safe.
 */
@ProviderType
public interface Trial extends AutoCloseable {

    /**
     * @param bundleId the new version. If it serves {@code where} already, its objects are replayed there.
     * @param earlier the ids of the running versions to compare it with, newest first; at least one
     * @param where {@link Workspaces#ALL}, or the workspaces of a canary
     * @param atOnce whether there is only one wave
     * @param failures after how many errors in a row an object is given to an earlier version
     * @param percent the share of objects that must fail, if an earlier version's run cures each of them
     * @param hang the least time after which a reconcile counts as hung
     */
    record Options(
            long bundleId,
            List<Long> earlier,
            Workspaces where,
            boolean atOnce,
            boolean allowDeletes,
            int failures,
            int percent,
            Duration hang) {}

    /**
     * @param sizes for each wave, how many workspaces the new version serves after it. Only those with objects count.
     * @param wave how many of the waves have begun
     * @param passed how many it has passed
     * @param reached how many of those workspaces it has been given
     * @param elsewhere whether no wave has begun, and other hosts have all those workspaces
     * @param settled whether it has passed every wave, and no object's comparison is open
     */
    record Status(
            List<Integer> sizes,
            int wave,
            int passed,
            int reached,
            boolean elsewhere,
            boolean settled,
            @Nullable Failure failure) {}

    /**
     * @param serving the id of the earlier version that serves again
     * @param reason a clause that starts with "it". It can hold what tenants wrote: escape it before showing it.
     */
    record Failure(long serving, String reason) {}

    Status status();

    /** Lets the waves up to that number begin. None does before the first call. */
    void allow(int upToWave);

    /** Ends the waves and the comparison, and leaves each workspace with the version that has it. */
    @Override
    void close();
}
