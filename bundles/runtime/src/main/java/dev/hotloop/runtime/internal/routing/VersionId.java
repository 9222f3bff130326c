package dev.hotloop.runtime.internal.routing;

/**
 * Identifies one registration of one controller.
 *
 * @param serial differs when the same bundle registers the controller again, as after {@code stop} and {@code start}
 */
public record VersionId(long bundleId, long serial) {}
