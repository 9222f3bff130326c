package dev.hotloop.contracts.kinds;

import dev.hotloop.runtime.ApiKind;
import dev.hotloop.runtime.Meta;
import dev.hotloop.runtime.schema.Claim;
import dev.hotloop.runtime.schema.Column;
import dev.hotloop.runtime.schema.OmitEmpty;
import dev.hotloop.runtime.schema.Unique;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** A deployment that offers compute on the market. */
@ApiKind(group = Groups.MAIN, plural = "marketbidders", export = Exports.APPLICATIONS)
@Claim(resource = "events")
@Column(name = "Phase", path = ".status.phase")
@Column(name = "Ready", path = ".status.componentSummary.ready")
@Column(name = "Desired", path = ".status.componentSummary.desired")
@Column(name = "Profile", path = ".spec.profile")
@Column(name = "DID", path = ".status.did", wide = true)
@Column(name = "Message", path = ".status.message", wide = true)
public record MarketBidder(
        Meta metadata, @Nullable Spec spec, @Nullable RootStatus status) implements RootResource, MarketBidderWithers {

    public static MarketBidder of(Meta metadata, Spec spec) {
        return new MarketBidder(metadata, spec, null);
    }

    /**
     * The deployment to run.
     *
     * @param profile A name for this kind of deployment, which the status repeats.
     * @param suspend Takes the deployment off the market, and keeps its components.
     * @param components Overrides for components, by Kind or Kind/name.
     * @param identity The account to sign in with.
     * @param network Passed on to the components. The identity mode localRepo needs it.
     * @param policy Decides whom to trade with. The default is bidder-tangled-vouch; open is insecure.
     * @param operator Passed on to the Bidder.
     * @param bidderDids Passed on to the component that trades.
     * @param computeKinds The kinds of guest to offer.
     * @param association RequireApproval or Skip, unless the identity says which.
     * @param kcp Settings for the GuestControlPlane.
     * @param comms Passed on to the Bidder.
     * @param ingress Has no effect.
     * @param guestNetwork Has no effect.
     * @param firecracker Has no effect.
     * @param signingKeyRotation Has no effect.
     * @param options Has no effect.
     * @param quota Has no effect.
     */
    public record Spec(
            String profile,
            @OmitEmpty boolean suspend,
            Map<String, ComponentOverride> components,
            @Nullable JsonNode comms,
            @Nullable JsonNode ingress,
            RootIdentity identity,
            @Nullable Network network,
            @OmitEmpty @Nullable String policy,
            @OmitEmpty @Nullable String operator,
            @Unique List<String> bidderDids,
            @Unique List<String> computeKinds,
            @Nullable JsonNode association,
            @Nullable JsonNode guestNetwork,
            @Nullable JsonNode firecracker,
            @Nullable JsonNode kcp,
            @Nullable JsonNode signingKeyRotation,
            @Nullable JsonNode options,
            @Nullable JsonNode quota)
            implements RootSpec, MarketBidderSpecWithers {
        public static final Spec EMPTY = MarketBidderSpecWithers.empty();

        public Spec {
            components = Copies.ofMap(components);
            comms = Copies.ofTree(comms);
            ingress = Copies.ofTree(ingress);
            bidderDids = List.copyOf(bidderDids);
            computeKinds = List.copyOf(computeKinds);
            association = Copies.ofTree(association);
            guestNetwork = Copies.ofTree(guestNetwork);
            firecracker = Copies.ofTree(firecracker);
            kcp = Copies.ofTree(kcp);
            signingKeyRotation = Copies.ofTree(signingKeyRotation);
            options = Copies.ofTree(options);
            quota = Copies.ofTree(quota);
        }

        public static Spec of(String profile, RootIdentity identity) {
            return EMPTY.withProfile(profile).withIdentity(identity);
        }
    }
}
