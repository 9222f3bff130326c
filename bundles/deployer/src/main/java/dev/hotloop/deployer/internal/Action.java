package dev.hotloop.deployer.internal;

import dev.hotloop.deployer.Change;
import java.util.Locale;

/** The values of {@link Change#action}. */
enum Action {
    DEPLOY,
    CANARY,
    PROMOTE,
    ROLLBACK,
    UNDEPLOY,
    RESTORE;

    /** As it is stored and shown. */
    String label() {
        return name().toLowerCase(Locale.ROOT);
    }

    boolean matches(Change change) {
        return label().equals(change.action());
    }

    /** For a change that this release has begun. */
    static Action of(Change change) {
        return valueOf(change.action().toUpperCase(Locale.ROOT));
    }
}
