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

/** The component that asks for bids and holds contracts. */
@ApiKind(group = Groups.MAIN, plural = "requesters", export = Exports.APPLICATIONS)
@Column(name = "Phase", path = ".status.phase")
@Column(name = "Ready", path = ".status.ready")
@Column(name = "Restarts", path = ".status.restarts")
@Column(name = "Endpoint", path = ".status.endpoint")
@Column(name = "Message", path = ".status.message", wide = true)
public record Requester(
        Meta metadata, @Nullable Spec spec, @Nullable ComponentStatus status)
        implements ComponentResource, RequesterWithers {

    public static Requester of(Meta metadata, Spec spec) {
        return new Requester(metadata, spec, null);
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
            @OmitEmpty boolean suspendParticipation,
            @Nullable JsonNode comms,
            @JsonAnyGetter @JsonAnySetter Map<String, JsonNode> other)
            implements ComponentSpec, RequesterSpecWithers {
        public static final Spec EMPTY = RequesterSpecWithers.empty();

        public Spec {
            hostnames = List.copyOf(hostnames);
            bidderDIDs = List.copyOf(bidderDIDs);
            comms = Copies.ofTree(comms);
            other = Copies.ofTrees(other);
        }
    }
}
