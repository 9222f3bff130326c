package dev.hotloop.contracts.kinds;

import com.fasterxml.jackson.annotation.JsonAnyGetter;
import com.fasterxml.jackson.annotation.JsonAnySetter;
import dev.hotloop.runtime.ApiKind;
import dev.hotloop.runtime.Meta;
import dev.hotloop.runtime.schema.Claim;
import dev.hotloop.runtime.schema.Column;
import dev.hotloop.runtime.schema.KeyedBy;
import dev.hotloop.runtime.schema.OmitEmpty;
import dev.hotloop.runtime.schema.OneOf;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** A whole market: its directory, relay and ingress, and the deployments on it. */
@ApiKind(group = Groups.MAIN, plural = "marketnetworks", export = Exports.APPLICATIONS)
@Claim(resource = "events")
@Column(name = "Phase", path = ".status.phase")
@Column(name = "Ready", path = ".status.componentSummary.ready")
@Column(name = "Desired", path = ".status.componentSummary.desired")
@Column(name = "Profile", path = ".spec.profile")
@Column(name = "Message", path = ".status.message", wide = true)
public record MarketNetwork(
        Meta metadata, @Nullable Spec spec, @Nullable RootStatus status) implements RootResource, MarketNetworkWithers {

    public static MarketNetwork of(Meta metadata, Spec spec) {
        return new MarketNetwork(metadata, spec, null);
    }

    /** What is asked for. */
    public record Spec(
            String profile,
            @OmitEmpty boolean suspend,
            Map<String, ComponentOverride> components,
            @Nullable JsonNode comms,
            @Nullable JsonNode ingress,
            @Nullable JsonNode guestLabel,
            @Nullable JsonNode bindAddress,
            @KeyedBy("name") List<App> apps)
            implements RootSpec, MarketNetworkSpecWithers {
        public static final Spec EMPTY = MarketNetworkSpecWithers.empty();

        public Spec {
            components = Copies.ofMap(components);
            comms = Copies.ofTree(comms);
            ingress = Copies.ofTree(ingress);
            guestLabel = Copies.ofTree(guestLabel);
            bindAddress = Copies.ofTree(bindAddress);
            apps = List.copyOf(apps);
        }

        public static Spec of(String profile) {
            return EMPTY.withProfile(profile);
        }
    }

    public record App(
            String name,
            @OneOf(AppKind.class) String kind,
            String profile,
            @JsonAnyGetter @JsonAnySetter Map<String, JsonNode> other)
            implements MarketNetworkAppWithers {
        public App {
            other = Copies.ofTrees(other);
        }

        public static App of(String name, String kind, String profile) {
            return MarketNetworkAppWithers.empty().withName(name).withKind(kind).withProfile(profile);
        }
    }

    public static final class AppKind {
        public static final String MARKET_BIDDER = "MarketBidder";
        public static final String MARKET_REQUESTER = "MarketRequester";
        public static final String GATEWAY = "Gateway";
        public static final String SSH_GATEWAY = "SshGateway";

        private AppKind() {}
    }
}
