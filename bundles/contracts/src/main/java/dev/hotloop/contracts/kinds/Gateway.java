package dev.hotloop.contracts.kinds;

import dev.hotloop.runtime.ApiKind;
import dev.hotloop.runtime.Meta;
import dev.hotloop.runtime.schema.Claim;
import dev.hotloop.runtime.schema.Column;
import dev.hotloop.runtime.schema.NotRequired;
import dev.hotloop.runtime.schema.OmitEmpty;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** A deployment that rents compute for the users of its web API. */
@ApiKind(group = Groups.MAIN, plural = "gateways", export = Exports.APPLICATIONS)
@Claim(resource = "events")
@Column(name = "Phase", path = ".status.phase")
@Column(name = "Ready", path = ".status.componentSummary.ready")
@Column(name = "Desired", path = ".status.componentSummary.desired")
@Column(name = "Profile", path = ".spec.profile")
@Column(name = "DID", path = ".status.did", wide = true)
@Column(name = "Message", path = ".status.message", wide = true)
public record Gateway(
        Meta metadata, @Nullable Spec spec, @Nullable RootStatus status) implements RootResource, GatewayWithers {

    public static Gateway of(Meta metadata, Spec spec) {
        return new Gateway(metadata, spec, null);
    }

    /** What is asked for. */
    public record Spec(
            String profile,
            @OmitEmpty boolean suspend,
            Map<String, ComponentOverride> components,
            @Nullable JsonNode comms,
            @Nullable JsonNode ingress,
            @NotRequired RootIdentity identity,
            @Nullable Network network,
            List<String> bidderDids,
            @OmitEmpty @Nullable String operator,
            @Nullable JsonNode requesterIngress,
            @Nullable JsonNode options,
            @Nullable JsonNode quota,
            @Nullable JsonNode marketNetwork,
            @Nullable JsonNode webAppFront,
            @Nullable JsonNode clusterProvider,
            @Nullable JsonNode requesterRef)
            implements RootSpec, GatewaySpecWithers {
        public static final Spec EMPTY = GatewaySpecWithers.empty();

        public Spec {
            components = Copies.ofMap(components);
            comms = Copies.ofTree(comms);
            ingress = Copies.ofTree(ingress);
            identity = Objects.requireNonNullElse(identity, RootIdentity.EMPTY);
            bidderDids = List.copyOf(bidderDids);
            requesterIngress = Copies.ofTree(requesterIngress);
            options = Copies.ofTree(options);
            quota = Copies.ofTree(quota);
            marketNetwork = Copies.ofTree(marketNetwork);
            webAppFront = Copies.ofTree(webAppFront);
            clusterProvider = Copies.ofTree(clusterProvider);
            requesterRef = Copies.ofTree(requesterRef);
        }

        public static Spec of(String profile) {
            return EMPTY.withProfile(profile);
        }
    }
}
