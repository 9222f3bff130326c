package dev.hotloop.contracts.kinds;

import dev.hotloop.runtime.ApiKind;
import dev.hotloop.runtime.Meta;
import dev.hotloop.runtime.schema.Column;
import dev.hotloop.runtime.schema.Default;
import dev.hotloop.runtime.schema.OmitEmpty;
import dev.hotloop.runtime.schema.OneOf;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A directory of {@code did:plc} identities. */
@ApiKind(group = Groups.MAIN, plural = "plcs", export = Exports.APPLICATIONS)
@Column(name = "Phase", path = ".status.phase")
@Column(name = "Ready", path = ".status.ready")
@Column(name = "Restarts", path = ".status.restarts")
@Column(name = "Endpoint", path = ".status.endpoint")
@Column(name = "Message", path = ".status.message", wide = true)
public record Plc(
        Meta metadata, @Nullable Spec spec, @Nullable ComponentStatus status) implements ComponentResource, PlcWithers {

    public static Plc of(Meta metadata, Spec spec) {
        return new Plc(metadata, spec, null);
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
            @Nullable ComponentIdentity identity)
            implements ComponentSpec, PlcSpecWithers {
        public static final Spec EMPTY = PlcSpecWithers.empty();

        public Spec {
            hostnames = List.copyOf(hostnames);
        }
    }
}
