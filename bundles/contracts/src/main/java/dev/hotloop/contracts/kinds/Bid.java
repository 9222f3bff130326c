package dev.hotloop.contracts.kinds;

import dev.hotloop.runtime.ApiKind;
import dev.hotloop.runtime.Meta;
import dev.hotloop.runtime.Resource;
import dev.hotloop.runtime.schema.Column;
import dev.hotloop.runtime.schema.Default;
import dev.hotloop.runtime.schema.NotRequired;
import dev.hotloop.runtime.schema.OmitEmpty;
import dev.hotloop.runtime.schema.OneOf;
import dev.hotloop.runtime.schema.Range;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A bidder's answer to one request for proposals. */
@ApiKind(group = Groups.MAIN, plural = "bids", export = Exports.COMPUTE_VMS)
@Column(name = "Phase", path = ".status.phase")
@Column(name = "Cost", path = ".spec.offer.cost")
@Column(name = "VM", path = ".status.computeVM")
@Column(name = "Expires", path = ".spec.expiresAt")
@Column(name = "Requester", path = ".spec.requester", wide = true)
@Column(name = "Message", path = ".status.message", wide = true)
public record Bid(
        Meta metadata, @Nullable Spec spec, @Nullable Status status) implements Resource, BidWithers {

    public static Bid of(Meta metadata, Spec spec) {
        return new Bid(metadata, spec, null);
    }

    /**
     * The offer, and the request that it answers.
     *
     * @param rfp The request for proposals.
     * @param expiresAt When the offer lapses.
     */
    public record Spec(
            StrongRef rfp,
            String requester,
            @OmitEmpty @Nullable String payloadNsid,
            String provider,
            String expiresAt,
            @Default("86400") @Range(min = 0) @Nullable Integer ttlSecondsAfterFinished,
            Offer offer,
            Policy policy)
            implements BidSpecWithers {
        public static final Spec EMPTY = BidSpecWithers.empty();

        public static Spec of(
                StrongRef rfp, String requester, String provider, String expiresAt, Offer offer, Policy policy) {
            return EMPTY.withRfp(rfp)
                    .withRequester(requester)
                    .withProvider(provider)
                    .withExpiresAt(expiresAt)
                    .withOffer(offer)
                    .withPolicy(policy);
        }
    }

    public record Offer(String kind, @OmitEmpty long cost) implements BidOfferWithers {
        public static Offer of(String kind) {
            return BidOfferWithers.empty().withKind(kind);
        }
    }

    public record Policy(@OmitEmpty @Nullable String scope, List<StrongRef> attached, String verdict)
            implements BidPolicyWithers {
        public Policy {
            attached = List.copyOf(attached);
        }

        public static Policy of(String verdict) {
            return BidPolicyWithers.empty().withVerdict(verdict);
        }
    }

    /** What was last observed. */
    public record Status(
            @OneOf(Phase.class) @OmitEmpty @Nullable String phase,
            @OmitEmpty @Nullable String message,
            @Nullable StrongRef bid,
            @Nullable StrongRef accept,
            @OmitEmpty @Nullable String claimedBy,
            @OmitEmpty @Nullable String computeVM,
            @OmitEmpty long publishAttempts,
            @OmitEmpty @Nullable String lastError,
            @NotRequired Timings timings,
            @Nullable Terminated terminated,
            @Nullable Submit submit,
            List<Condition> conditions)
            implements BidStatusWithers {
        public static final Status EMPTY = BidStatusWithers.empty();

        public Status {
            timings = Objects.requireNonNullElse(timings, Timings.EMPTY);
            conditions = List.copyOf(conditions);
        }
    }

    public record Timings(
            @OmitEmpty @Nullable String rfpSeenAt,
            @OmitEmpty @Nullable String decidedAt,
            @OmitEmpty @Nullable String publishedAt,
            @OmitEmpty @Nullable String acceptedAt,
            @OmitEmpty @Nullable String finishedAt)
            implements BidTimingsWithers {
        public static final Timings EMPTY = BidTimingsWithers.empty();
    }

    public record Terminated(
            String receiptUri,
            @OmitEmpty @Nullable String receiptCid,
            String acceptAuthor,
            String reason,
            String at,
            @OmitEmpty @Nullable String payloadUri,
            @OmitEmpty @Nullable String payloadCid,
            @OmitEmpty @Nullable String eventUri,
            @OmitEmpty @Nullable String eventCid)
            implements BidTerminatedWithers {
        public static Terminated of(String receiptUri, String acceptAuthor, String reason, String at) {
            return BidTerminatedWithers.empty()
                    .withReceiptUri(receiptUri)
                    .withAcceptAuthor(acceptAuthor)
                    .withReason(reason)
                    .withAt(at);
        }
    }

    public record Submit(
            @OmitEmpty @Nullable String endpoint,
            @OmitEmpty int attempts,
            @OmitEmpty @Nullable String lastAttemptAt,
            @OmitEmpty @Nullable String submittedAt,
            @OmitEmpty @Nullable String lastError)
            implements BidSubmitWithers {
        public static final Submit EMPTY = BidSubmitWithers.empty();
    }

    public static final class Phase {
        public static final String DECIDING = "Deciding";
        public static final String PUBLISHED = "Published";
        public static final String WON = "Won";
        public static final String LOST = "Lost";
        public static final String EXPIRED = "Expired";
        public static final String FAILED = "Failed";

        private Phase() {}
    }
}
