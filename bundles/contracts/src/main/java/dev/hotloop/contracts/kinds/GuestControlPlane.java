package dev.hotloop.contracts.kinds;

import dev.hotloop.runtime.ApiKind;
import dev.hotloop.runtime.Meta;
import dev.hotloop.runtime.schema.Column;
import dev.hotloop.runtime.schema.Default;
import dev.hotloop.runtime.schema.Matches;
import dev.hotloop.runtime.schema.OmitEmpty;
import dev.hotloop.runtime.schema.OneOf;
import dev.hotloop.runtime.schema.Range;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The component that guests report to, and that issues their identities. */
@ApiKind(group = Groups.MAIN, plural = "guestcontrolplanes", export = Exports.APPLICATIONS)
@Column(name = "Phase", path = ".status.phase")
@Column(name = "Ready", path = ".status.ready")
@Column(name = "Restarts", path = ".status.restarts")
@Column(name = "Endpoint", path = ".status.endpoint")
@Column(name = "Message", path = ".status.message", wide = true)
public record GuestControlPlane(
        Meta metadata, @Nullable Spec spec, @Nullable ComponentStatus status)
        implements ComponentResource, GuestControlPlaneWithers {

    public static GuestControlPlane of(Meta metadata, Spec spec) {
        return new GuestControlPlane(metadata, spec, null);
    }

    /**
     * What is asked for.
     *
     * @param vaultRef An OpenBaoServer in this workspace. The default is the one named bidder.
     * @param identity The MarketIdentity that gives the DID. It must be in this workspace.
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
            @OmitEmpty @Nullable String hostKeyRef,

            @Default("sshsig") @Matches("^[a-z0-9][a-z0-9-]{0,62}$") @OmitEmpty @Nullable
            String guestLoginMount,

            @Default("kcp") @OmitEmpty @Nullable String role,
            @Default("30") @Range(min = 1) @Nullable Integer grantSyncSeconds,
            @Default("30") @Range(min = 1) @Nullable Integer issuerRetrySeconds,
            @Range(min = 1) @Nullable Integer hostKeyAttempts,
            @Nullable Boolean relayEnabled)
            implements ComponentSpec, GuestControlPlaneSpecWithers {
        public static final Spec EMPTY = GuestControlPlaneSpecWithers.empty();

        public Spec {
            hostnames = List.copyOf(hostnames);
        }
    }
}
