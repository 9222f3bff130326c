package dev.hotloop.deployer.internal;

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
    record Ended(Progress progress) implements Rollout {
        @Override
        public void allow(int upToWave) {}

        @Override
        public void abort(String why) {}
    }

    Progress progress();

    /** Lets the waves up to that number begin. A wave that has begun is not taken back. */
    void allow(int upToWave);

    /** Brings the old version back, in the waves or on probation. Does not wait. */
    void abort(String why);
}
