package dev.hotloop.contracts.kinds;

import dev.hotloop.runtime.schema.OmitEmpty;
import org.jspecify.annotations.Nullable;

/** The identity that a guest may assume. */
public record Grant(
        String issuer,
        String subject,
        String audience,
        @OmitEmpty @Nullable String role) implements GrantWithers {
    public static Grant of(String issuer, String subject, String audience) {
        return GrantWithers.empty().withIssuer(issuer).withSubject(subject).withAudience(audience);
    }
}
