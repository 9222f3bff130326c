package dev.hotloop.deployer.internal;

import dev.hotloop.deployer.Change;

/** The sentences that several kinds of change share. */
final class Messages {
    private Messages() {}

    /** @param reason a clause, then the remedy */
    static String refused(Change change, String reason) {
        String what = (change.bundle() + " " + change.to()).strip();
        return switch (Action.of(change)) {
            case ROLLBACK -> "Cannot roll back to " + what + ": " + reason;
            case UNDEPLOY -> "Cannot undeploy " + change.bundle() + ": " + reason;
            case PROMOTE, RESTORE -> "Cannot " + change.action() + " " + what + ": " + reason;
            case DEPLOY, CANARY -> "Cannot deploy " + what + ": " + reason;
        };
    }

    static String refusedUntouched(Change change, String reason) {
        return refused(change, reason) + (change.from().isEmpty() ? "" : " " + change.from() + " keeps running.");
    }
}
