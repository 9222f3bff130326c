package dev.hotloop.deployer.internal;

import dev.hotloop.deployer.Change;
import java.util.concurrent.CompletableFuture;

/** One new version's way through its waves and its probation. Any thread may call. */
interface Rollout {
    enum Phase {
        WAVES,
        /** It serves all its workspaces, and can still be rolled back by itself. */
        PROBATION,
        DONE,
        /** It was refused or rolled back. */
        FAILED
    }

    /**
     * @param passed how many of the waves it has passed on this host
     * @param message the outcome, once the waves have ended
     */
    record Progress(Phase phase, int passed, int waves, String message) {}

    /** For a change that had no waves. */
    record Ended(Change change) implements Rollout {
        @Override
        public Progress progress() {
            return new Progress(
                    change.outcome().equals(Change.DONE) ? Phase.DONE : Phase.FAILED, 1, 1, change.message());
        }

        @Override
        public CompletableFuture<Change> outcome() {
            return CompletableFuture.completedFuture(change);
        }

        @Override
        public void allow(int upToWave) {}

        @Override
        public void abort(String why) {}
    }

    Progress progress();

    /** Completes with the change, done or failed, when the waves have ended. */
    CompletableFuture<Change> outcome();

    /** Lets the waves up to that number begin. A wave that has begun is not taken back. */
    void allow(int upToWave);

    /**
     * Brings the old version back, in the waves or on probation. Does not wait.
     *
     * @param why a clause
     */
    void abort(String why);
}
