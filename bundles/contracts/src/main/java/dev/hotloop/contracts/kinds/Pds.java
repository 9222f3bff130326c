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

/** An AT Protocol personal data server. */
@ApiKind(group = Groups.MAIN, plural = "pds", export = Exports.APPLICATIONS)
@Column(name = "Phase", path = ".status.phase")
@Column(name = "Ready", path = ".status.ready")
@Column(name = "Restarts", path = ".status.restarts")
@Column(name = "Endpoint", path = ".status.endpoint")
@Column(name = "Message", path = ".status.message", wide = true)
public record Pds(
        Meta metadata, @Nullable Spec spec, @Nullable ComponentStatus status) implements ComponentResource, PdsWithers {

    public static Pds of(Meta metadata, Spec spec) {
        return new Pds(metadata, spec, null);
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

            @Default("Full") @OneOf(Mode.class) @OmitEmpty @Nullable
            String mode,

            @OmitEmpty @Nullable String plcURL,
            @Nullable ObjectRef ingressRef,
            @JsonAnyGetter @JsonAnySetter Map<String, JsonNode> other)
            implements ComponentSpec, PdsSpecWithers {
        public static final Spec EMPTY = PdsSpecWithers.empty();

        public Spec {
            hostnames = List.copyOf(hostnames);
            other = Copies.ofTrees(other);
        }
    }

    public static final class Mode {
        public static final String REPO = "Repo";
        public static final String FULL = "Full";

        private Mode() {}
    }
}
