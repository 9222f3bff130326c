package dev.hotloop.contracts.kinds;

import dev.hotloop.runtime.ApiKind;
import dev.hotloop.runtime.Meta;
import dev.hotloop.runtime.Resource;
import dev.hotloop.runtime.schema.Column;
import dev.hotloop.runtime.schema.OmitEmpty;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What one guest may do with the identity that its host issues. */
@ApiKind(group = Groups.MAIN, plural = "guestidentitygrants", export = Exports.COMPUTE_VMS)
@Column(name = "VM", path = ".spec.computeVMRef.name")
@Column(name = "Applied", path = ".status.applied")
@Column(name = "Role", path = ".status.role")
@Column(name = "Error", path = ".status.lastError", wide = true)
public record GuestIdentityGrant(
        Meta metadata, @Nullable Spec spec, @Nullable Status status) implements Resource, GuestIdentityGrantWithers {

    public static GuestIdentityGrant of(Meta metadata, Spec spec) {
        return new GuestIdentityGrant(metadata, spec, null);
    }

    /**
     * What is asked for.
     *
     * @param computeVMRef The VM that the grant is for.
     */
    public record Spec(
            LocalRef computeVMRef, String entity, String api, String actx, List<String> scopes, List<TokenClaim> claims)
            implements GuestIdentityGrantSpecWithers {
        public static final Spec EMPTY = GuestIdentityGrantSpecWithers.empty();

        public Spec {
            scopes = List.copyOf(scopes);
            claims = List.copyOf(claims);
        }

        public static Spec of(LocalRef computeVMRef, String entity, String api, String actx) {
            return EMPTY.withComputeVMRef(computeVMRef)
                    .withEntity(entity)
                    .withApi(api)
                    .withActx(actx);
        }
    }

    public record TokenClaim(String name, String value) implements GuestIdentityGrantTokenClaimWithers {}

    /** What was last observed. */
    public record Status(
            boolean applied,
            @OmitEmpty long observedGeneration,
            @OmitEmpty @Nullable String role,
            @OmitEmpty @Nullable String audience,
            @OmitEmpty @Nullable String appliedAt,
            @OmitEmpty @Nullable String lastError,
            List<Condition> conditions)
            implements GuestIdentityGrantStatusWithers {
        public static final Status EMPTY = GuestIdentityGrantStatusWithers.empty();

        public Status {
            conditions = List.copyOf(conditions);
        }

        public static Status of(boolean applied) {
            return EMPTY.withApplied(applied);
        }
    }
}
