package dev.hotloop.contracts.kinds;

import dev.hotloop.runtime.ApiKind;
import dev.hotloop.runtime.Meta;
import dev.hotloop.runtime.Resource;
import dev.hotloop.runtime.schema.Column;
import dev.hotloop.runtime.schema.OmitEmpty;
import dev.hotloop.runtime.schema.OneOf;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** An AT Protocol identity that may act for an account or for one of its clusters. */
@ApiKind(group = Groups.MAIN, plural = "atprotoidentities", export = Exports.ATPROTO_IDENTITIES)
@Column(name = "State", path = ".status.state")
@Column(name = "Scope", path = ".spec.scope")
@Column(name = "DID", path = ".spec.did")
public record AtprotoIdentity(
        Meta metadata, @Nullable Spec spec, @Nullable Status status) implements Resource, AtprotoIdentityWithers {

    public static AtprotoIdentity of(Meta metadata, Spec spec) {
        return new AtprotoIdentity(metadata, spec, null);
    }

    /** What is asked for. */
    public record Spec(
            String did,
            @OneOf(Scope.class) String scope,
            @Nullable LocalRef clusterRef,
            @OmitEmpty boolean revoked) implements AtprotoIdentitySpecWithers {
        public static final Spec EMPTY = AtprotoIdentitySpecWithers.empty();

        public static Spec of(String did, String scope) {
            return EMPTY.withDid(did).withScope(scope);
        }
    }

    /** What was last observed. */
    public record Status(
            @OneOf(State.class) @OmitEmpty @Nullable String state, List<Condition> conditions)
            implements AtprotoIdentityStatusWithers {
        public static final Status EMPTY = AtprotoIdentityStatusWithers.empty();

        public Status {
            conditions = List.copyOf(conditions);
        }
    }

    public static final class Scope {
        public static final String ACCOUNT = "Account";
        public static final String CLUSTER = "Cluster";

        private Scope() {}
    }

    public static final class State {
        public static final String ACTIVE = "Active";
        public static final String REVOKED = "Revoked";
        public static final String REVOCATION_PENDING = "RevocationPending";
        public static final String COLD_DEFERRED = "ColdDeferred";

        private State() {}
    }
}
