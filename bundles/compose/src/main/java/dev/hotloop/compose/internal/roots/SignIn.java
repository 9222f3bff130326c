package dev.hotloop.compose.internal.roots;

import dev.hotloop.contracts.kinds.MarketIdentity;
import java.util.Objects;
import java.util.Optional;

/** What the status of a root's MarketIdentity means for the root. */
final class SignIn {
    private SignIn() {}

    /** Why the root is Failed. */
    static Optional<String> failure(MarketIdentity.Status identity) {
        return switch (Objects.requireNonNullElse(identity.phase(), "")) {
            case MarketIdentity.Phase.FAILED ->
                Optional.of("The MarketIdentity has failed: "
                        + Objects.requireNonNullElse(identity.message(), "it gives no reason."));
            case MarketIdentity.Phase.SESSION_EXPIRED ->
                Optional.of("The session of the MarketIdentity has expired. Sign in again.");
            default -> Optional.empty();
        };
    }

    /** Why the root is not Ready yet. */
    static Optional<String> pending(MarketIdentity.Status identity) {
        if (!MarketIdentity.Phase.READY.equals(identity.phase())) {
            return Optional.of("Waiting for the MarketIdentity to sign in; it is "
                    + Objects.requireNonNullElse(identity.phase(), MarketIdentity.Phase.PENDING) + ".");
        }
        return hasDid(identity) ? Optional.empty() : Optional.of("Waiting for the MarketIdentity to report its DID.");
    }

    static boolean hasDid(MarketIdentity.Status identity) {
        return !Objects.requireNonNullElse(identity.did(), "").isBlank();
    }
}
