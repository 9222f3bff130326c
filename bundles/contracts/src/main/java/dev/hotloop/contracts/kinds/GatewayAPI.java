package dev.hotloop.contracts.kinds;

import com.fasterxml.jackson.annotation.JsonAnyGetter;
import com.fasterxml.jackson.annotation.JsonAnySetter;
import dev.hotloop.runtime.ApiKind;
import dev.hotloop.runtime.Meta;
import dev.hotloop.runtime.schema.Column;
import dev.hotloop.runtime.schema.Default;
import dev.hotloop.runtime.schema.OmitEmpty;
import dev.hotloop.runtime.schema.OneOf;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** The web API of a {@link Gateway}. */
@ApiKind(group = Groups.MAIN, plural = "gatewayapis", export = Exports.APPLICATIONS)
@Column(name = "Phase", path = ".status.phase")
@Column(name = "Ready", path = ".status.ready")
@Column(name = "Restarts", path = ".status.restarts")
@Column(name = "Endpoint", path = ".status.endpoint")
@Column(name = "Message", path = ".status.message", wide = true)
public record GatewayAPI(
        Meta metadata, @Nullable Spec spec, @Nullable ComponentStatus status)
        implements ComponentResource, GatewayAPIWithers {

    public static GatewayAPI of(Meta metadata, Spec spec) {
        return new GatewayAPI(metadata, spec, null);
    }

    /** What is asked for. */
    public record Spec(
            @OmitEmpty boolean suspend,
            @OmitEmpty @Nullable String restartedAt,
            @OneOf(RestartPolicy.class) @OmitEmpty @Nullable String restartPolicy,
            @OmitEmpty @Nullable String stateDir,
            @Nullable ObjectRef vaultRef,
            List<String> hostnames,
            @Nullable Network network,
            @Nullable Limits limits,
            @Nullable ComponentTls tls,
            @Nullable ServiceAuth serviceAuth,
            @Nullable Storage storage,
            @Default("{}") @Nullable Serve serve,
            @Nullable ComponentIdentity identity,
            @Nullable ObjectRef pdsRef,
            @Nullable ObjectRef requesterRef,
            @JsonAnyGetter @JsonAnySetter Map<String, JsonNode> other)
            implements ComponentSpec, GatewayAPISpecWithers {
        public static final Spec EMPTY = GatewayAPISpecWithers.empty();

        public Spec {
            hostnames = List.copyOf(hostnames);
            other = Copies.ofTrees(other);
        }
    }
}
