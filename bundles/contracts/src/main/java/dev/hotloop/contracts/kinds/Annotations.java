package dev.hotloop.contracts.kinds;

/** The keys of annotations that more than one controller reads. */
public final class Annotations {

    /** The logical cluster that holds the object; set by kcp. */
    public static final String KCP_CLUSTER = "kcp.io/cluster";

    /** On a {@link HostProcess}: the last invocation whose identity was verified. */
    public static final String VERIFIED_INVOCATION = "socialweb.computer/verified-invocation";

    /** On what a host runs for a cluster: the UID of that {@link Cluster}. */
    public static final String CLUSTER_UID = "socialweb.computer/cluster-uid";

    /** On what a host runs for a cluster: the workspace of that {@link Cluster}. */
    public static final String CLUSTER_HOME = "socialweb.computer/cluster-home";

    private Annotations() {}
}
