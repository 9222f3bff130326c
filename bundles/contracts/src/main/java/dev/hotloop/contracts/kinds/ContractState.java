package dev.hotloop.contracts.kinds;

import dev.hotloop.runtime.schema.OmitEmpty;
import dev.hotloop.runtime.schema.OneOf;
import dev.hotloop.runtime.schema.Required;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The market records of one rental. The keys of {@code timestamps} are values of {@link Phase}. */
public record ContractState(
        @OneOf(Phase.class) @OmitEmpty @Nullable String phase,
        @OneOf(Outcome.class) @OmitEmpty @Nullable String outcome,
        Map<String, String> timestamps,
        @Nullable Long version,
        @OmitEmpty @Nullable String vmUri,
        @OmitEmpty @Nullable String rfpUri,
        @OmitEmpty @Nullable String acceptUri,
        @OmitEmpty @Nullable String receiptUri,
        @OmitEmpty @Nullable String receiptCid,
        @OmitEmpty @Nullable String submitEventRef,
        @OmitEmpty @Nullable String vmName,
        @OmitEmpty @Nullable String requesterDid,
        @OmitEmpty @Nullable String marketDid,
        @OmitEmpty @Nullable String vmAddress,
        @OmitEmpty @Nullable String error,
        @Nullable StrongRef payload,
        @Nullable StrongRef rfp,
        @Nullable StrongRef policy,
        @Nullable StrongRef bid,
        @Nullable StrongRef accept,
        @Nullable StrongRef receipt,
        @Nullable Long bids,
        @Nullable Boolean receiptOk,
        @Nullable Winner winner,
        @Nullable AcceptPending acceptPending,
        List<GuestNetwork> networks,
        @Nullable Release release,
        @Nullable Termination termination,
        @Nullable HostKeys hostKeys,
        @Nullable Sandbox sandbox,
        @Nullable SecretsRequested secretsRequested,
        @Nullable SecretsApplied secretsApplied,
        @Nullable GuestRequester guestRequester,
        @Nullable R2Release r2Release)
        implements ContractStateWithers {
    public static final ContractState EMPTY = ContractStateWithers.empty();

    public ContractState {
        timestamps = Copies.ofMap(timestamps);
        networks = List.copyOf(networks);
    }

    public record Winner(String did) implements ContractStateWinnerWithers {}

    public record AcceptPending(String bidUri) implements ContractStateAcceptPendingWithers {}

    public record GuestNetwork(
            String tag,
            @OneOf(NetKind.class) @OmitEmpty @Nullable String kind,
            String address,
            @OmitEmpty @Nullable String at,
            StrongRef event)
            implements ContractStateGuestNetworkWithers {
        public static GuestNetwork of(String tag, String address, StrongRef event) {
            return ContractStateGuestNetworkWithers.empty()
                    .withTag(tag)
                    .withAddress(address)
                    .withEvent(event);
        }
    }

    public record Release(
            StrongRef event,
            StrongRef payload,
            boolean ok,
            @Nullable Long status) implements ContractStateReleaseWithers {
        public static Release of(StrongRef event, StrongRef payload, boolean ok) {
            return ContractStateReleaseWithers.empty()
                    .withEvent(event)
                    .withPayload(payload)
                    .withOk(ok);
        }
    }

    public record Termination(
            String reason,
            @Nullable Long exitCode,
            String observedAt,
            StrongRef event,
            StrongRef payload,
            @Nullable StrongRef request)
            implements ContractStateTerminationWithers {
        public static Termination of(String reason, String observedAt, StrongRef event, StrongRef payload) {
            return ContractStateTerminationWithers.empty()
                    .withReason(reason)
                    .withObservedAt(observedAt)
                    .withEvent(event)
                    .withPayload(payload);
        }
    }

    public record HostKeys(@Required List<HostKey> keys, String observedAt, StrongRef event, StrongRef payload)
            implements ContractStateHostKeysWithers {
        public HostKeys {
            keys = List.copyOf(keys);
        }
    }

    public record HostKey(String type, String publicKey, String fingerprint) implements ContractStateHostKeyWithers {}

    public record Sandbox(
            long exitCode,
            @OmitEmpty boolean timedOut,
            @OmitEmpty @Nullable String stdout,
            @OmitEmpty @Nullable String stderr,
            @OmitEmpty @Nullable String observedAt)
            implements ContractStateSandboxWithers {
        public static Sandbox of(long exitCode) {
            return ContractStateSandboxWithers.empty().withExitCode(exitCode);
        }
    }

    public record SecretsRequested(String requestedAt, StrongRef event, StrongRef payload)
            implements ContractStateSecretsRequestedWithers {}

    public record SecretsApplied(
            String appliedAt,
            @OmitEmpty @Nullable String via,
            @Nullable Long count,
            StrongRef event,
            StrongRef payload) implements ContractStateSecretsAppliedWithers {
        public static SecretsApplied of(String appliedAt, StrongRef event, StrongRef payload) {
            return ContractStateSecretsAppliedWithers.empty()
                    .withAppliedAt(appliedAt)
                    .withEvent(event)
                    .withPayload(payload);
        }
    }

    public record GuestRequester(
            String did,
            List<String> accounts,
            @OneOf(RequesterState.class) String state,
            @OmitEmpty @Nullable String message,
            String reportedAt,
            StrongRef event,
            StrongRef payload)
            implements ContractStateGuestRequesterWithers {
        public GuestRequester {
            accounts = List.copyOf(accounts);
        }

        public static GuestRequester of(
                String did, String state, String reportedAt, StrongRef event, StrongRef payload) {
            return ContractStateGuestRequesterWithers.empty()
                    .withDid(did)
                    .withState(state)
                    .withReportedAt(reportedAt)
                    .withEvent(event)
                    .withPayload(payload);
        }
    }

    public record R2Release(
            @OneOf(R2Phase.class) String phase,
            @OmitEmpty boolean ok,
            @OmitEmpty @Nullable String message,
            @OmitEmpty @Nullable String requestedAt,
            @OmitEmpty @Nullable String answeredAt)
            implements ContractStateR2ReleaseWithers {
        public static R2Release of(String phase) {
            return ContractStateR2ReleaseWithers.empty().withPhase(phase);
        }
    }

    public static final class Phase {
        public static final String REQUESTED = "requested";
        public static final String RFP_SUBMITTED = "rfp_submitted";
        public static final String WINNER_SELECTED = "winner_selected";
        public static final String ACCEPTED = "accepted";
        public static final String RECEIPT = "receipt";
        public static final String NETWORK = "network";
        public static final String RELEASED = "released";

        private Phase() {}
    }

    public static final class Outcome {
        public static final String NO_BIDS = "no_bids";
        public static final String BIDS_DENIED = "bids_denied";
        public static final String POLICY_REJECTED = "policy_rejected";
        public static final String RETURNED = "returned";
        public static final String RECEIPT_INVALID = "receipt_invalid";
        public static final String NETWORK_TIMEOUT = "network_timeout";
        public static final String COMPLETE = "complete";

        private Outcome() {}
    }

    public static final class RequesterState {
        public static final String PENDING = "Pending";
        public static final String VERIFIED = "Verified";
        public static final String REFUSED = "Refused";

        private RequesterState() {}
    }

    public static final class R2Phase {
        public static final String REQUESTED = "Requested";
        public static final String RELEASED = "Released";
        public static final String FAILED = "Failed";
        public static final String TIMED_OUT = "TimedOut";

        private R2Phase() {}
    }
}
