package dev.hotloop.contracts.kinds;

import dev.hotloop.runtime.ApiKind;
import dev.hotloop.runtime.Meta;
import dev.hotloop.runtime.schema.Claim;
import dev.hotloop.runtime.schema.Column;
import dev.hotloop.runtime.schema.OmitEmpty;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** A deployment that rents compute on the market. */
@ApiKind(group = Groups.MAIN, plural = "marketrequesters", export = Exports.APPLICATIONS)
@Claim(resource = "events")
@Column(name = "Phase", path = ".status.phase")
@Column(name = "Ready", path = ".status.componentSummary.ready")
@Column(name = "Desired", path = ".status.componentSummary.desired")
@Column(name = "Profile", path = ".spec.profile")
@Column(name = "DID", path = ".status.did", wide = true)
@Column(name = "Message", path = ".status.message", wide = true)
public record MarketRequester(
        Meta metadata, @Nullable Spec spec, @Nullable RootStatus status)
        implements RootResource, MarketRequesterWithers {

    public static MarketRequester of(Meta metadata, Spec spec) {
        return new MarketRequester(metadata, spec, null);
    }

    /**
     * The deployment to run.
     *
     * @param profile A name for this kind of deployment, which the status repeats.
     * @param suspend Takes the deployment off the market, and keeps its components.
     * @param components Overrides for components, by Kind or Kind/name.
     * @param identity The account to sign in with.
     * @param network Passed on to the components. The identity mode localRepo needs it.
     * @param bidderDids Passed on to the component that trades.
     * @param association RequireApproval or Skip, unless the identity says which.
     * @param comms Passed on to the Requester.
     * @param ingress Has no effect.
     * @param secretsFallback Has no effect.
     * @param atircParentRef Has no effect.
     * @param peer Has no effect.
     * @param requesterIngress Has no effect.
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
            List<String> bidderDids,
            @Nullable JsonNode secretsFallback,
            @Nullable JsonNode atircParentRef,
            @Nullable JsonNode peer,
            @Nullable JsonNode requesterIngress,
            @Nullable JsonNode association,
            @Nullable JsonNode options,
            @Nullable JsonNode quota)
            implements RootSpec, MarketRequesterSpecWithers {
        public static final Spec EMPTY = MarketRequesterSpecWithers.empty();

        public Spec {
            components = Copies.ofMap(components);
            comms = Copies.ofTree(comms);
            ingress = Copies.ofTree(ingress);
            bidderDids = List.copyOf(bidderDids);
            secretsFallback = Copies.ofTree(secretsFallback);
            atircParentRef = Copies.ofTree(atircParentRef);
            peer = Copies.ofTree(peer);
            requesterIngress = Copies.ofTree(requesterIngress);
            association = Copies.ofTree(association);
            options = Copies.ofTree(options);
            quota = Copies.ofTree(quota);
        }

        public static Spec of(String profile, RootIdentity identity) {
            return EMPTY.withProfile(profile).withIdentity(identity);
        }
    }
}
