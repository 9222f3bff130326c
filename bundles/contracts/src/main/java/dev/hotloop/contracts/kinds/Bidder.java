package dev.hotloop.contracts.kinds;

import com.fasterxml.jackson.annotation.JsonAnyGetter;
import com.fasterxml.jackson.annotation.JsonAnySetter;
import dev.hotloop.runtime.ApiKind;
import dev.hotloop.runtime.Meta;
import dev.hotloop.runtime.schema.Column;
import dev.hotloop.runtime.schema.Default;
import dev.hotloop.runtime.schema.OmitEmpty;
import dev.hotloop.runtime.schema.OneOf;
import dev.hotloop.runtime.schema.Unique;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** The component that answers requests for proposals. */
@ApiKind(group = Groups.MAIN, plural = "bidders", export = Exports.APPLICATIONS)
@Column(name = "Phase", path = ".status.phase")
@Column(name = "Ready", path = ".status.ready")
@Column(name = "Restarts", path = ".status.restarts")
@Column(name = "Endpoint", path = ".status.endpoint")
@Column(name = "Message", path = ".status.message", wide = true)
public record Bidder(
        Meta metadata, @Nullable Spec spec, @Nullable ComponentStatus status)
        implements ComponentResource, BidderWithers {

    public static Bidder of(Meta metadata, Spec spec) {
        return new Bidder(metadata, spec, null);
    }

    /**
     * What is asked for.
     *
     * @param suspendParticipation Stops trading. The process goes on, to finish its contracts.
     * @param restartedAt A new value restarts the process.
     * @param stateDir Where the process keeps its files, on the machine that runs it.
     */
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
            @Nullable ObjectRef policyEngineRef,
            List<String> bidderDIDs,
            @Unique List<String> computeKinds,
            @OmitEmpty @Nullable String policy,
            @OmitEmpty @Nullable String operator,
            @OmitEmpty boolean suspendParticipation,
            @Nullable JsonNode comms,
            @JsonAnyGetter @JsonAnySetter Map<String, JsonNode> other)
            implements ComponentSpec, BidderSpecWithers {
        public static final Spec EMPTY = BidderSpecWithers.empty();

        public Spec {
            hostnames = List.copyOf(hostnames);
            bidderDIDs = List.copyOf(bidderDIDs);
            computeKinds = List.copyOf(computeKinds);
            comms = Copies.ofTree(comms);
            other = Copies.ofTrees(other);
        }
    }
}
