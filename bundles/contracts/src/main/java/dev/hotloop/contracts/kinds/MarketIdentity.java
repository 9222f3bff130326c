package dev.hotloop.contracts.kinds;

import com.fasterxml.jackson.annotation.JsonAnyGetter;
import com.fasterxml.jackson.annotation.JsonAnySetter;
import dev.hotloop.runtime.ApiKind;
import dev.hotloop.runtime.Meta;
import dev.hotloop.runtime.Resource;
import dev.hotloop.runtime.schema.Column;
import dev.hotloop.runtime.schema.OmitEmpty;
import dev.hotloop.runtime.schema.OneOf;
import dev.hotloop.runtime.schema.Unique;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** The AT Protocol account under which a deployment takes part in the market. */
@ApiKind(group = Groups.MAIN, plural = "marketidentities", export = Exports.MARKET_IDENTITIES)
@Column(name = "Phase", path = ".status.phase")
@Column(name = "Mode", path = ".spec.mode")
@Column(name = "DID", path = ".status.did")
@Column(name = "Handle", path = ".status.handle", wide = true)
@Column(name = "Message", path = ".status.message", wide = true)
public record MarketIdentity(
        Meta metadata, @Nullable Spec spec, @Nullable Status status) implements Resource, MarketIdentityWithers {

    public static MarketIdentity of(Meta metadata, Spec spec) {
        return new MarketIdentity(metadata, spec, null);
    }

    /**
     * How to sign in.
     *
     * @param mode Where the account is kept, and how its session is obtained.
     * @param handle The account's handle.
     * @param pdsUrl The personal data server that holds the account.
     * @param did The account's decentralized identifier.
     * @param association Whether an association needs approval.
     * @param sessionRef The secret that holds the session.
     */
    public record Spec(
            @OneOf(IdentityMode.class) String mode,
            @OmitEmpty @Nullable String handle,
            @OmitEmpty @Nullable String pdsUrl,
            @OmitEmpty @Nullable String did,
            @OneOf(Association.class) @OmitEmpty @Nullable String association,
            @Unique List<String> approvedAssociations,
            @Unique List<String> rejectedAssociations,
            @Nullable SecretRef sessionRef,
            @JsonAnyGetter @JsonAnySetter Map<String, JsonNode> other)
            implements MarketIdentitySpecWithers {
        public static final Spec EMPTY = MarketIdentitySpecWithers.empty();

        public Spec {
            approvedAssociations = List.copyOf(approvedAssociations);
            rejectedAssociations = List.copyOf(rejectedAssociations);
            other = Copies.ofTrees(other);
        }

        public static Spec of(String mode) {
            return EMPTY.withMode(mode);
        }
    }

    /** What was last observed. */
    public record Status(
            @OneOf(Phase.class) @OmitEmpty @Nullable String phase,
            @OmitEmpty @Nullable String did,
            @OmitEmpty @Nullable String handle,
            @OmitEmpty @Nullable String pdsUrl,
            @OmitEmpty @Nullable String serviceDid,
            List<String> associations,
            @OmitEmpty long observedGeneration,
            @OmitEmpty @Nullable String message,
            @Nullable JsonNode pendingAction,
            List<Condition> conditions,
            @JsonAnyGetter @JsonAnySetter Map<String, JsonNode> other)
            implements MarketIdentityStatusWithers {
        public static final Status EMPTY = MarketIdentityStatusWithers.empty();

        public Status {
            associations = List.copyOf(associations);
            pendingAction = Copies.ofTree(pendingAction);
            conditions = List.copyOf(conditions);
            other = Copies.ofTrees(other);
        }
    }

    public static final class Association {
        public static final String REQUIRE_APPROVAL = "RequireApproval";
        public static final String SKIP = "Skip";

        private Association() {}
    }

    public static final class Phase {
        public static final String PENDING = "Pending";
        public static final String AWAITING_SCAN = "AwaitingScan";
        public static final String AWAITING_AUTHORIZATION = "AwaitingAuthorization";
        public static final String AWAITING_APPROVAL = "AwaitingApproval";
        public static final String READY = "Ready";
        public static final String SESSION_EXPIRED = "SessionExpired";
        public static final String FAILED = "Failed";

        private Phase() {}
    }
}
