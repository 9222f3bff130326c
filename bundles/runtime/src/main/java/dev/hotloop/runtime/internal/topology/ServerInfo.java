package dev.hotloop.runtime.internal.topology;

/**
 * The server that the host has found.
 *
 * @param base the URL that workspaces are addressed under
 * @param plain whether it is an ordinary Kubernetes cluster, seen as the one workspace {@link #PLAIN_WORKSPACE}
 * @param namespace where the host's own objects are kept
 */
public record ServerInfo(String base, boolean plain, String provider, String namespace) {
    /** Both the path and the cluster of a plain cluster's workspace. */
    public static final String PLAIN_WORKSPACE = "default";

    /** The URL of a workspace, by path or cluster, without any export in between. */
    public String direct(String workspace) {
        return plain ? base : base + "/clusters/" + workspace;
    }
}
