package dev.hotloop.runtime.admin;

import java.util.List;

/**
 * The host as a whole.
 *
 * @param ready whether the server answers and no controller waits, has failed or is stalled everywhere
 * @param server the base URL, or empty while the kubeconfig cannot be read
 * @param provider the path of the workspace that holds the exports
 * @param role {@code active}, {@code standby} or {@code sharded}
 * @param problems what is wrong, each in one line with its remedy
 */
public record HostInfo(boolean ready, String server, String provider, String role, List<String> problems) {}
