package dev.hotloop.contracts.kinds;

import dev.hotloop.runtime.ApiKind;
import dev.hotloop.runtime.Meta;
import dev.hotloop.runtime.Resource;
import dev.hotloop.runtime.schema.Column;
import dev.hotloop.runtime.schema.NotRequired;
import dev.hotloop.runtime.schema.OmitEmpty;
import dev.hotloop.runtime.schema.OneOf;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** Asks the market for a guest and joins it to a cluster. {@code clusterRef} holds a cluster's name or its key. */
@ApiKind(group = Groups.MAIN, plural = "nodeclaims", export = Exports.CLUSTERS)
@Column(name = "Phase", path = ".status.phase")
@Column(name = "Cluster", path = ".spec.clusterRef.name")
@Column(name = "Node", path = ".spec.nodeName")
@Column(name = "Bidder", path = ".status.contract.winner.did", wide = true)
@Column(name = "Message", path = ".status.message", wide = true)
public record NodeClaim(
        Meta metadata, @Nullable Spec spec, @Nullable Status status) implements Resource, NodeClaimWithers {

    public static NodeClaim of(Meta metadata, Spec spec) {
        return new NodeClaim(metadata, spec, null);
    }

    /**
     * The node to rent.
     *
     * @param nodeName The name under which the guest joins.
     * @param ownerDid The DID of the cluster's owner.
     * @param denyBidderDids Bidders whose bids are not considered.
     */
    public record Spec(
            LocalRef clusterRef,
            String nodeName,
            String ownerDid,
            long apiserverPort,
            String advertiseAddress,
            String tokenFile,
            String nodePasswordFile,
            String serverCAFile,
            List<String> denyBidderDids,
            @OmitEmpty boolean adoptJoinedNode)
            implements NodeClaimSpecWithers {
        public static final Spec EMPTY = NodeClaimSpecWithers.empty();

        public Spec {
            denyBidderDids = List.copyOf(denyBidderDids);
        }

        public static Spec of(
                LocalRef clusterRef,
                String nodeName,
                String ownerDid,
                long apiserverPort,
                String advertiseAddress,
                String tokenFile,
                String nodePasswordFile,
                String serverCAFile) {
            return EMPTY.withClusterRef(clusterRef)
                    .withNodeName(nodeName)
                    .withOwnerDid(ownerDid)
                    .withApiserverPort(apiserverPort)
                    .withAdvertiseAddress(advertiseAddress)
                    .withTokenFile(tokenFile)
                    .withNodePasswordFile(nodePasswordFile)
                    .withServerCAFile(serverCAFile);
        }
    }

    /** What was last observed. */
    public record Status(
            @OneOf(Phase.class) @OmitEmpty @Nullable String phase,
            @NotRequired ContractState contract,
            @OmitEmpty @Nullable String fqdn,
            @OmitEmpty @Nullable String message,
            @Nullable Grant grant,
            @OmitEmpty @Nullable String joinedAt,
            @Nullable JsonNode secrets,
            @Nullable JsonNode infra)
            implements NodeClaimStatusWithers {
        public static final Status EMPTY = NodeClaimStatusWithers.empty();

        public Status {
            contract = Objects.requireNonNullElse(contract, ContractState.EMPTY);
            secrets = Copies.ofTree(secrets);
            infra = Copies.ofTree(infra);
        }
    }

    public static final class Phase {
        public static final String PENDING = "Pending";
        public static final String BIDDING = "Bidding";
        public static final String PROVISIONING = "Provisioning";
        public static final String JOINING = "Joining";
        public static final String RUNNING = "Running";
        public static final String FAILED = "Failed";
        public static final String RELEASED = "Released";
        public static final String LOST = "Lost";
        public static final String ADOPTING = "Adopting";

        private Phase() {}
    }
}
