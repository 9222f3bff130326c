package dev.hotloop.runtime.admin;

/**
 * One version of a controller's code.
 *
 * @param version the bundle's version, a plus sign and the start of its jar's SHA-256
 * @param serves {@code *} for the main version, the patterns of a canary, or empty for one that stands by
 * @param state {@code RUNNING} once everything that it watches is served, even while it stands by or is disabled
 * @param detail what it waits for or why it failed, else empty
 */
public record VersionInfo(long bundleId, String version, String serves, State state, String detail) {}
