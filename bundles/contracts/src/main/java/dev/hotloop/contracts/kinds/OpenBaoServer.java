package dev.hotloop.contracts.kinds;

import com.fasterxml.jackson.annotation.JsonAnyGetter;
import com.fasterxml.jackson.annotation.JsonAnySetter;
import dev.hotloop.runtime.ApiKind;
import dev.hotloop.runtime.Meta;
import dev.hotloop.runtime.Resource;
import dev.hotloop.runtime.schema.Column;
import dev.hotloop.runtime.schema.OmitEmpty;
import dev.hotloop.runtime.schema.OneOf;
import dev.hotloop.runtime.schema.SchemaLabel;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** An OpenBao server on a host. */
@ApiKind(group = Groups.MAIN, plural = "openbaoservers", export = Exports.HOST_PROCESSES)
@SchemaLabel(key = "contracts.socialweb.computer/vaults", value = "v1alpha1")
@Column(name = "Phase", path = ".status.phase")
@Column(name = "Sealed", path = ".status.sealed")
@Column(name = "Address", path = ".status.address")
@Column(name = "Message", path = ".status.message", wide = true)
public record OpenBaoServer(
        Meta metadata, @Nullable Spec spec, @Nullable Status status) implements Resource, OpenBaoServerWithers {

    public static OpenBaoServer of(Meta metadata, Spec spec) {
        return new OpenBaoServer(metadata, spec, null);
    }

    /** What is asked for. */
    public record Spec(
            @OmitEmpty @Nullable String unit,
            @OmitEmpty @Nullable String slice,
            @OmitEmpty @Nullable String exec,
            @OmitEmpty @Nullable String listen,
            List<String> after,
            List<String> wants,
            @OneOf(RestartPolicy.class) @OmitEmpty @Nullable String restartPolicy,
            @Nullable Backend storage,
            @Nullable JsonNode declared,
            @JsonAnyGetter @JsonAnySetter Map<String, JsonNode> other)
            implements OpenBaoServerSpecWithers {
        public static final Spec EMPTY = OpenBaoServerSpecWithers.empty();

        public Spec {
            after = List.copyOf(after);
            wants = List.copyOf(wants);
            declared = Copies.ofTree(declared);
            other = Copies.ofTrees(other);
        }
    }

    public record Backend(@Nullable Database postgres) implements OpenBaoServerBackendWithers {
        public static final Backend EMPTY = OpenBaoServerBackendWithers.empty();
    }

    public record Database(String socketDir, String user, String database) implements OpenBaoServerDatabaseWithers {}

    /** What was last observed. */
    public record Status(
            @OneOf(Phase.class) @OmitEmpty @Nullable String phase,
            boolean initialized,
            boolean sealed,
            @OmitEmpty boolean ready,
            @OmitEmpty @Nullable String address,
            @OmitEmpty @Nullable String caBundle,
            @OmitEmpty @Nullable String version,
            @OmitEmpty @Nullable String hostProcess,
            @OmitEmpty @Nullable String unsealedInstance,
            @OmitEmpty @Nullable String unsealedAt,
            @OmitEmpty long observedGeneration,
            @OmitEmpty @Nullable String message,
            @Nullable Refs refs,
            List<ClientEntry> clients,
            List<Condition> conditions,
            @Nullable JsonNode runtime,
            @Nullable JsonNode sync,
            @Nullable JsonNode plugins,
            @Nullable JsonNode tidy)
            implements OpenBaoServerStatusWithers {
        public static final Status EMPTY = OpenBaoServerStatusWithers.empty();

        public Status {
            clients = List.copyOf(clients);
            conditions = List.copyOf(conditions);
            runtime = Copies.ofTree(runtime);
            sync = Copies.ofTree(sync);
            plugins = Copies.ofTree(plugins);
            tidy = Copies.ofTree(tidy);
        }

        public static Status of(boolean initialized, boolean sealed) {
            return EMPTY.withInitialized(initialized).withSealed(sealed);
        }
    }

    public record Refs(
            @OmitEmpty @Nullable String unsealKeys,
            @OmitEmpty @Nullable String ca,
            @OmitEmpty @Nullable String clientCert,
            @OmitEmpty @Nullable String clientKey,
            @OmitEmpty @Nullable String certAuthMount,
            @OmitEmpty @Nullable String certAuthRole,
            @OmitEmpty @Nullable String kvMount)
            implements OpenBaoServerRefsWithers {
        public static final Refs EMPTY = OpenBaoServerRefsWithers.empty();
    }

    public record ClientEntry(
            String name,
            @OmitEmpty @Nullable String certAuthMount,
            @OmitEmpty @Nullable String certAuthRole,
            @OmitEmpty @Nullable String policy,
            @OmitEmpty @Nullable String kvMount,
            @OmitEmpty @Nullable String clientCert,
            @OmitEmpty @Nullable String clientKey)
            implements OpenBaoServerClientEntryWithers {
        public static ClientEntry of(String name) {
            return OpenBaoServerClientEntryWithers.empty().withName(name);
        }
    }

    public static final class Phase {
        public static final String PENDING = "Pending";
        public static final String STARTING = "Starting";
        public static final String SEALED = "Sealed";
        public static final String READY = "Ready";
        public static final String FAILED = "Failed";

        private Phase() {}
    }
}
