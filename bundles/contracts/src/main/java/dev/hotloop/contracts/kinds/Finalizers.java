package dev.hotloop.contracts.kinds;

/** The finalizers, named for the kind that carries them. */
public final class Finalizers {
    public static final String ROOT = "apps.socialweb.computer/components";
    public static final String STATE_SYNC = "statesync.socialweb.computer/release";
    public static final String COMPUTE_VM = "computevm.socialweb.computer/release";
    public static final String COMPUTE_CONTRACT = "computecontract.socialweb.computer/release";
    public static final String INFRA = "infra.socialweb.computer/release";
    public static final String CLUSTER = "cluster.socialweb.computer/teardown";
    public static final String NODE = "node.socialweb.computer/teardown";
    public static final String NODE_CLAIM = "nodeclaim.socialweb.computer/release";
    public static final String ATPROTO_IDENTITY = "atprotoidentity.socialweb.computer/revocation";
    public static final String CLUSTER_MEMBER = "socialweb.computer/cluster-member";

    private Finalizers() {}
}
