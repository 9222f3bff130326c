package dev.hotloop.runtime.internal.lifecycle;

/**
 * The jars with which a host serves a bundle, by their shown versions.
 *
 * @param canary empty for none, like {@code canaryIn}
 */
public record ServedVersions(String main, String canary, String canaryIn) {}
