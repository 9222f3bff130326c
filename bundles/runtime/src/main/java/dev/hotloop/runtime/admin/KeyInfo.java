package dev.hotloop.runtime.admin;

import dev.hotloop.runtime.Request;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a controller knows of one object. Its texts can hold what tenants wrote: escape them before showing them.
 *
 * @param state {@code running}, {@code queued}, {@code held} (queued, but no code may run it), {@code scheduled},
 *     {@code failed} (with an error that is not retried) or {@code idle}
 * @param detail why it is not run, else empty
 * @param cause what queued it last
 * @param failures failed runs in a row
 * @param nextRun when its timer is due
 * @param runs its last runs, newest first, so far as they are remembered
 */
public record KeyInfo(
        String controller,
        Request object,
        String state,
        String detail,
        String cause,
        int failures,
        @Nullable Instant nextRun,
        List<Run> runs) {}
