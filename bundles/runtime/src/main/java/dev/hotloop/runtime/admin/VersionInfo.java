package dev.hotloop.runtime.admin;

import org.jspecify.annotations.Nullable;

/**
 * One version of a controller's code.
 *
 * @param version the bundle's version, a plus sign and the start of its jar's SHA-256
 * @param serves {@code *} for the main version, the patterns of a canary, or else empty
 * @param state {@code RUNNING} once everything that it watches is served, even while it stands by or is disabled
 * @param detail what it waits for or why it failed, else empty
 * @param wave null unless the version is in its waves
 */
public record VersionInfo(
        long bundleId,
        String version,
        String serves,
        State state,
        String detail,
        @Nullable Wave wave) {
    /**
     * @param number 0 while the first wave is held
     * @param reached how many workspaces the version has, of the {@code workspaces} that have objects
     */
    public record Wave(int number, int of, int reached, int workspaces) {}
}
