package dev.hotloop.contracts.kinds;

import dev.hotloop.runtime.schema.Default;
import dev.hotloop.runtime.schema.KeyedBy;
import dev.hotloop.runtime.schema.Matches;
import dev.hotloop.runtime.schema.MaxLength;
import dev.hotloop.runtime.schema.OmitEmpty;
import dev.hotloop.runtime.schema.OneOf;
import dev.hotloop.runtime.schema.Range;
import dev.hotloop.runtime.schema.Unique;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One rental of an {@link Infra} or {@link EphemeralInfra}. */
public record InfraContract(
        @MaxLength(63) @Matches("^[a-z0-9]([-a-z0-9]*[a-z0-9])?$")
        String name,

        @Default("Staged") @OneOf(State.class) @OmitEmpty @Nullable
        String state,

        @OmitEmpty @Nullable String releaseRequestedAt,
        @OmitEmpty @Nullable String vmName,
        List<String> bidderDids,
        List<String> denyBidderDids,
        List<String> sshAuthorizedKeys,
        @OmitEmpty @Nullable String userData,

        @Default("vm") @OneOf(ComputeKind.class) @OmitEmpty @Nullable
        String computeKind,

        @OmitEmpty boolean net,
        @OmitEmpty @Nullable String policy,
        @OmitEmpty @Nullable String policyArgs,
        @OmitEmpty long vmReadyTimeoutSec,
        @Range(min = 0) @OmitEmpty int cpus,

        @Matches("^[0-9]+[KMGTkmgt]?i?[Bb]?$") @OmitEmpty @Nullable
        String mem,

        @Unique @OneOf(GuestTool.class) List<String> guestTools,
        @KeyedBy("tag") List<Tunnel> tunnels,
        @Nullable GuestAgent agent,
        @Nullable GuestAssociation association)
        implements InfraContractWithers {
    public InfraContract {
        bidderDids = List.copyOf(bidderDids);
        denyBidderDids = List.copyOf(denyBidderDids);
        sshAuthorizedKeys = List.copyOf(sshAuthorizedKeys);
        guestTools = List.copyOf(guestTools);
        tunnels = List.copyOf(tunnels);
    }

    public static InfraContract of(String name) {
        return InfraContractWithers.empty().withName(name);
    }

    public static final class State {
        public static final String STAGED = "Staged";
        public static final String REQUESTED = "Requested";
        public static final String RELEASED = "Released";

        private State() {}
    }
}
