package dev.hotloop.testkit;

/**
 * One request that has reached a {@link FaultProxy}.
 *
 * @param url its path and query
 * @param body empty if it has none
 */
public record Call(String method, String url, String body) {
    public boolean isWatch() {
        return url.contains("watch=true");
    }

    /** Whether it asks the server to store or delete something. A host's own Lease and decisions do not count. */
    public boolean isWrite() {
        return !method.equals("GET") && !url.contains("dryRun=All") && !isCoordination();
    }

    /** Whether it is about the hosts' Leases, the ConfigMap of their decisions, or Releases. */
    public boolean isCoordination() {
        return concerns("leases")
                ? url.contains("hotloop") || body.contains("hotloop.dev/hosts")
                : url.contains("/apis/hotloop.dev/")
                        || url.contains("hotloop-decisions")
                        || body.contains("\"hotloop-decisions\"");
    }

    /** Whether it is about that resource, such as {@code configmaps}, or one of its objects. */
    public boolean concerns(String plural) {
        String path = url.split("\\?", 2)[0] + "/";
        int api = path.indexOf("/api", path.lastIndexOf("/clusters/") + 1);
        return path.indexOf("/" + plural + "/", api) >= 0;
    }

    /** Whether it is addressed to the workspace with that logical cluster name or path. */
    public boolean isIn(String cluster) {
        return url.contains("/clusters/" + cluster + "/");
    }

    /** Leaves out the body, which may be a Secret. */
    @Override
    public String toString() {
        return method + " " + url;
    }
}
