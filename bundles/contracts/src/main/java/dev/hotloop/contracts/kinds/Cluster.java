package dev.hotloop.contracts.kinds;

import com.fasterxml.jackson.annotation.JsonProperty;
import dev.hotloop.runtime.ApiKind;
import dev.hotloop.runtime.Meta;
import dev.hotloop.runtime.Resource;
import dev.hotloop.runtime.schema.Column;
import dev.hotloop.runtime.schema.NotRequired;
import dev.hotloop.runtime.schema.OmitEmpty;
import dev.hotloop.runtime.schema.OneOf;
import dev.hotloop.runtime.schema.Range;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** An account's Kubernetes cluster, whose nodes are rented on the market. */
@ApiKind(group = Groups.MAIN, plural = "clusters", export = Exports.CLUSTERS)
@Column(name = "Phase", path = ".status.phase")
@Column(name = "Running", path = ".spec.running")
@Column(name = "Nodes", path = ".spec.nodes")
@Column(name = "URL", path = ".status.URL")
@Column(name = "Account", path = ".spec.account", wide = true)
public record Cluster(
        Meta metadata, @Nullable Spec spec, @Nullable Status status) implements Resource, ClusterWithers {

    public static Cluster of(Meta metadata, Spec spec) {
        return new Cluster(metadata, spec, null);
    }

    /**
     * The cluster to run.
     *
     * @param account The owner's DID.
     * @param running Whether the cluster is to run. False stops it.
     * @param nodes How many nodes to rent.
     */
    public record Spec(
            String account,
            @NotRequired boolean running,
            @Range(min = 0) @OmitEmpty int nodes) implements ClusterSpecWithers {
        public static final Spec EMPTY = ClusterSpecWithers.empty();

        public static Spec of(String account) {
            return EMPTY.withAccount(account);
        }
    }

    /**
     * What was last observed.
     *
     * @param phase Ready while all members of the control plane are. The condition Ready has the reason.
     * @param url Where the control plane is served.
     * @param instance Tells this Cluster from an earlier one of its name.
     * @param nodeExpiry When the first node expires, in Unix seconds. 0 means never.
     */
    public record Status(
            @OneOf(Phase.class) @OmitEmpty @Nullable String phase,
            @JsonProperty("URL") @OmitEmpty @Nullable String url,
            @OmitEmpty @Nullable String instance,
            @Nullable Long nodeExpiry,
            @Nullable Front front,
            @Nullable Scaling scaling,
            List<Condition> conditions)
            implements ClusterStatusWithers {
        public static final Status EMPTY = ClusterStatusWithers.empty();

        public Status {
            conditions = List.copyOf(conditions);
        }
    }

    public record Front(
            @OmitEmpty @Nullable String address,
            @OmitEmpty boolean ready,
            @OmitEmpty @Nullable String message,
            List<HeldPort> heldPorts)
            implements ClusterFrontWithers {
        public static final Front EMPTY = ClusterFrontWithers.empty();

        public Front {
            heldPorts = List.copyOf(heldPorts);
        }
    }

    public record HeldPort(
            int port,
            @OmitEmpty @Nullable String purpose,
            @OmitEmpty @Nullable String holderRef) implements ClusterHeldPortWithers {
        public static HeldPort of(int port) {
            return ClusterHeldPortWithers.empty().withPort(port);
        }
    }

    /**
     * The waits that hold back a change in the number of nodes.
     *
     * @param failures How many claims have failed in a row.
     * @param backoffUntil No claim is made before this time.
     * @param holdSince Since when a surplus node is kept.
     * @param deniedBidders The bidders of failed claims, which new claims avoid for a while.
     */
    public record Scaling(
            @OmitEmpty int failures,
            @OmitEmpty @Nullable String backoffUntil,
            @OmitEmpty @Nullable String holdSince,
            List<DeniedBidder> deniedBidders)
            implements ClusterScalingWithers {
        public static final Scaling EMPTY = ClusterScalingWithers.empty();

        public Scaling {
            deniedBidders = List.copyOf(deniedBidders);
        }
    }

    public record DeniedBidder(String did, String until) implements ClusterDeniedBidderWithers {}

    public static final class Phase {
        public static final String INITIALIZING = "Initializing";
        public static final String READY = "Ready";
        public static final String UNAVAILABLE = "Unavailable";
        public static final String DRAINING = "Draining";

        private Phase() {}
    }
}
