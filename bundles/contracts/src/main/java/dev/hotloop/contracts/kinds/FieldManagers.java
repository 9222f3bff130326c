package dev.hotloop.contracts.kinds;

import java.util.Locale;

/** The field managers under which the controllers write. */
public final class FieldManagers {
    public static final String BIDDER = "socialweb.computer/bidder";
    public static final String BIDDER_SPEC = "socialweb.computer/bidder-spec";
    public static final String BIDDER_CONTRACT = "socialweb.computer/bidder-contract";
    public static final String BIDDER_RELEASE = "socialweb.computer/bidder-release";
    public static final String REQUESTER_RELEASE = "socialweb.computer/requester-release";
    public static final String STATE_SYNC = "socialweb.computer/statesync";
    public static final String STATE_SYNC_FINALIZER = "socialweb.computer/statesync/finalizer";
    public static final String GUEST_CONTROL_PLANE = "socialweb.computer/guestcontrolplane";
    public static final String CLUSTER_PROVIDER = "socialweb.computer/clusterprovider";
    public static final String CLUSTER_FRONT = "socialweb.computer/cluster-front";
    public static final String COMPUTE_VM = "socialweb.computer/computevm";
    public static final String NODE_MARKET = "socialweb.computer/nodemarket";

    private FieldManagers() {}

    /** The manager that writes for a root or component of this kind, such as {@code socialweb.computer/requester}. */
    public static String of(String kind) {
        return "socialweb.computer/" + kind.trim().toLowerCase(Locale.ROOT);
    }
}
