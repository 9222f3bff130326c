package dev.hotloop.contracts.kinds;

/** The keys of annotations that more than one controller reads. */
public final class Annotations {

    /** The logical cluster that holds the object; set by kcp. */
    public static final String KCP_CLUSTER = "kcp.io/cluster";

    /** On a {@link HostProcess}: the last invocation whose identity was verified. */
    public static final String VERIFIED_INVOCATION = "socialweb.computer/verified-invocation";

    private Annotations() {}
}
