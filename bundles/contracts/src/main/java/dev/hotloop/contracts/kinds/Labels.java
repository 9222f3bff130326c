package dev.hotloop.contracts.kinds;

/** The keys of labels that more than one controller reads. */
public final class Labels {

    /** On a composed child: its root, as in {@code marketbidder.app}. */
    public static final String ROOT = "apps.socialweb.computer/root";

    /** On a composed child: the kind of its root. */
    public static final String ROOT_KIND = "apps.socialweb.computer/root-kind";

    /** On a composed child: the logical cluster of its root. */
    public static final String ROOT_CLUSTER = "apps.socialweb.computer/root-cluster";

    /** On a component: its own kind. */
    public static final String COMPONENT = "apps.socialweb.computer/component";

    /** On a composed child: such as {@code socialweb.computer.marketbidder}. */
    public static final String MANAGED_BY = "app.kubernetes.io/managed-by";

    /** On what a host runs for a cluster: the key of that cluster. */
    public static final String CLUSTER = "socialweb.computer/cluster";

    /** On a member of a cluster's control plane: the member's name. */
    public static final String MEMBER = "socialweb.computer/member";

    private Labels() {}
}
