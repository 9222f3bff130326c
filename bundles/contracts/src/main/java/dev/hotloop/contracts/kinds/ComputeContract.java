package dev.hotloop.contracts.kinds;

import dev.hotloop.runtime.ApiKind;
import dev.hotloop.runtime.Meta;
import dev.hotloop.runtime.Resource;
import dev.hotloop.runtime.schema.Column;
import dev.hotloop.runtime.schema.Default;
import dev.hotloop.runtime.schema.KeyedBy;
import dev.hotloop.runtime.schema.Matches;
import dev.hotloop.runtime.schema.OmitEmpty;
import dev.hotloop.runtime.schema.OneOf;
import dev.hotloop.runtime.schema.Range;
import dev.hotloop.runtime.schema.Required;
import dev.hotloop.runtime.schema.Unique;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A requester's wish to rent one guest, and how far the rental has come. */
@ApiKind(group = Groups.MAIN, plural = "computecontracts", export = Exports.COMPUTE_CONTRACTS)
@Column(name = "Phase", path = ".status.phase")
@Column(name = "Step", path = ".status.contract.phase")
@Column(name = "Address", path = ".status.contract.vmAddress")
@Column(name = "Release", path = ".spec.release")
@Column(name = "Bidder", path = ".status.chosen.did", wide = true)
@Column(name = "Message", path = ".status.message", wide = true)
public record ComputeContract(
        Meta metadata, @Nullable Spec spec, @Nullable Status status) implements Resource, ComputeContractWithers {

    public static ComputeContract of(Meta metadata, Spec spec) {
        return new ComputeContract(metadata, spec, null);
    }

    /** Whether a bidder may still be running a guest for this contract. Asking for release does not change that. */
    public boolean holdsGuest() {
        Status now = statusOrEmpty();
        ContractState state = now.contract();
        if (state == null
                || state.termination() != null
                || Phase.RELEASED.equals(now.phase())
                || Phase.FAILED.equals(now.phase())) {
            return false;
        }
        return state.receipt() != null
                || (state.acceptUri() != null && !state.acceptUri().isEmpty())
                || (state.accept() != null && !state.accept().uri().isEmpty());
    }

    /**
     * The guest to rent.
     *
     * @param vmName The guest's name.
     * @param bidderDids The bidders to ask.
     * @param denyBidderDids Bidders whose bids are not considered.
     * @param sshAuthorizedKeys Public keys that may log in to the guest.
     * @param computeKind The kind of guest.
     * @param cpus The number of processors.
     * @param mem The amount of memory, such as 2G.
     * @param release Ends the rental.
     * @param ttlSecondsAfterFinished How long this object stays after the rental has ended.
     */
    public record Spec(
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
            @Nullable GuestAssociation association,
            @Nullable SecretRef secretsRef,
            @OmitEmpty boolean release,
            @OmitEmpty @Nullable String releaseRequestedAt,
            @OmitEmpty @Nullable String ownerDid,
            @OmitEmpty boolean adopt,
            @Default("691200") @Range(min = 0) @Nullable Integer ttlSecondsAfterFinished,
            @Nullable NodeJoin nodeJoin)
            implements ComputeContractSpecWithers {
        public static final Spec EMPTY = ComputeContractSpecWithers.empty();

        public Spec {
            bidderDids = List.copyOf(bidderDids);
            denyBidderDids = List.copyOf(denyBidderDids);
            sshAuthorizedKeys = List.copyOf(sshAuthorizedKeys);
            guestTools = List.copyOf(guestTools);
            tunnels = List.copyOf(tunnels);
        }
    }

    public record NodeJoin(
            LocalRef clusterRef,
            @Nullable Download meshd,
            @Nullable Download nodeAgent) implements ComputeContractNodeJoinWithers {
        public static NodeJoin of(LocalRef clusterRef) {
            return ComputeContractNodeJoinWithers.empty().withClusterRef(clusterRef);
        }
    }

    public record Download(String downloadBase, @Required List<Pin> pins) implements ComputeContractDownloadWithers {
        public Download {
            pins = List.copyOf(pins);
        }
    }

    public record Pin(String arch, String sha256) implements ComputeContractPinWithers {}

    /** What was last observed. */
    public record Status(
            @OneOf(Phase.class) @OmitEmpty @Nullable String phase,
            @OmitEmpty long observedGeneration,
            @OmitEmpty @Nullable String message,
            @OmitEmpty @Nullable String secretsUrl,
            @OmitEmpty @Nullable String secretsFetchedAt,
            @Nullable ContractState contract,
            @Nullable Grant grant,
            @Nullable StrongRef association,
            @OmitEmpty @Nullable String associationMessage,
            @OneOf(Revokes.class) @OmitEmpty @Nullable String atircRevokes,
            List<ReceivedBid> bids,
            @Nullable Chosen chosen,
            @Nullable Execution execution,
            @Nullable Release release,
            List<PendingEvent> pendingEvents,
            @Nullable HeldSession heldSession,
            List<Condition> conditions)
            implements ComputeContractStatusWithers {
        public static final Status EMPTY = ComputeContractStatusWithers.empty();

        public Status {
            bids = List.copyOf(bids);
            pendingEvents = List.copyOf(pendingEvents);
            conditions = List.copyOf(conditions);
        }
    }

    public record ReceivedBid(
            String did,
            String uri,
            @OmitEmpty @Nullable String offer,
            @OmitEmpty long cost,
            String arrivedAt,
            @OneOf(Verdict.class) String verdict)
            implements ComputeContractReceivedBidWithers {
        public static ReceivedBid of(String did, String uri, String arrivedAt, String verdict) {
            return ComputeContractReceivedBidWithers.empty()
                    .withDid(did)
                    .withUri(uri)
                    .withArrivedAt(arrivedAt)
                    .withVerdict(verdict);
        }
    }

    public record Chosen(
            String uri,
            String did,
            long considered,
            @OneOf(ChoiceReason.class) String reason) implements ComputeContractChosenWithers {}

    public record Execution(
            @OmitEmpty @Nullable String step,
            @OmitEmpty @Nullable String stepStartedAt,
            @OmitEmpty @Nullable String lastEventAt,
            @OmitEmpty @Nullable String lastError,
            @OmitEmpty int attempts)
            implements ComputeContractExecutionWithers {
        public static final Execution EMPTY = ComputeContractExecutionWithers.empty();
    }

    public record Release(
            @OmitEmpty @Nullable String startedAt,
            @OmitEmpty @Nullable String deadline,
            @OmitEmpty long attempts,
            @OmitEmpty @Nullable String lastError,
            @OmitEmpty @Nullable String requestedAt)
            implements ComputeContractReleaseWithers {
        public static final Release EMPTY = ComputeContractReleaseWithers.empty();
    }

    public record PendingEvent(
            String uri,
            @OmitEmpty @Nullable String cid,
            @OmitEmpty @Nullable String receiptUri,
            @OmitEmpty @Nullable String receivedAt)
            implements ComputeContractPendingEventWithers {
        public static PendingEvent of(String uri) {
            return ComputeContractPendingEventWithers.empty().withUri(uri);
        }
    }

    public record HeldSession(
            String name, @OmitEmpty @Nullable String guestKeyPath, String until)
            implements ComputeContractHeldSessionWithers {
        public static HeldSession of(String name, String until) {
            return ComputeContractHeldSessionWithers.empty().withName(name).withUntil(until);
        }
    }

    public static final class Phase {
        public static final String PENDING = "Pending";
        public static final String REQUESTING = "Requesting";
        public static final String HELD = "Held";
        public static final String RELEASING = "Releasing";
        public static final String RELEASED = "Released";
        public static final String FAILED = "Failed";

        private Phase() {}
    }

    public static final class Revokes {
        public static final String PENDING = "Pending";
        public static final String DONE = "Done";
        public static final String ABANDONED = "Abandoned";

        private Revokes() {}
    }

    public static final class Verdict {
        public static final String CONSIDERED = "considered";
        public static final String DENIED = "denied";
        public static final String CHOSEN = "chosen";
        public static final String NOT_CHOSEN = "notChosen";
        public static final String POLICY_REJECTED = "policyRejected";

        private Verdict() {}
    }

    public static final class ChoiceReason {
        public static final String FIRST_FREE = "firstFree";
        public static final String BEST_WITHIN_WINDOW = "bestWithinWindow";
        public static final String POLICY = "policy";
        public static final String RESUMED = "resumed";

        private ChoiceReason() {}
    }
}
