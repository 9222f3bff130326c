package dev.hotloop.deployer.internal;

import dev.hotloop.deployer.Caller;
import dev.hotloop.deployer.Change;
import dev.hotloop.runtime.admin.Trial;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;
import org.osgi.framework.Bundle;

/** The state of a version that has a {@link Trial} in the runtime. {@link Rollouts} changes it, on the deployer's thread. */
final class TrialRollout implements Rollout {
    /** @param jar as {@link Probation#earlier} names it */
    record Earlier(String jar, Bundle bundle) {}

    /**
     * The change whose waves these are.
     *
     * @param decision what to store once they have passed
     * @param success the first sentence of the message
     * @param staysBeside whether the earlier versions can stay installed during the probation
     * @param tellsHosts whether the outcome is made the wanted version of all hosts
     */
    record Request(
            Change change, Caller caller, Decision decision, String success, boolean staysBeside, boolean tellsHosts) {}

    final Bundle bundle;
    final List<Earlier> earlier;
    final Trial trial;
    final Instant began;
    final CompletableFuture<Change> outcome = new CompletableFuture<>();

    /** Null once the waves have ended, and for a probation that was resumed. */
    volatile @Nullable Request request;

    volatile @Nullable Instant probationEnds;
    volatile @Nullable String abortReason;
    /** Until when the first wave waits for other hosts to give up the bundle's work, if it does. */
    @Nullable
    Instant takeOverBy;

    boolean tookOver;
    /** The last wave of which the caller and the history know. */
    int told;

    private final Runnable review;
    private volatile int allowed;
    private volatile Phase phase;
    private volatile String message = "";

    /** @param review has the deployer's thread look at this soon */
    TrialRollout(Bundle bundle, List<Earlier> earlier, Trial trial, Instant began, Runnable review) {
        this.bundle = bundle;
        this.earlier = earlier;
        this.trial = trial;
        this.began = began;
        this.review = review;
        this.phase = Phase.WAVES;
    }

    String symbolicName() {
        return bundle.getSymbolicName();
    }

    void enter(Phase next, String text) {
        message = text;
        phase = next;
    }

    /** Whether its waves are under way, and nobody has held them. */
    boolean isMoving() {
        return phase == Phase.WAVES && allowed == Integer.MAX_VALUE;
    }

    /** Whether these are the waves of that change. */
    boolean isFor(Change change) {
        Request now = request;
        return now != null && now.change().id().equals(change.id());
    }

    @Override
    public Progress progress() {
        Phase now = phase;
        Trial.Status status = trial.status();
        int waves = status.sizes().size();
        return new Progress(now, now == Phase.WAVES || now == Phase.FAILED ? status.passed() : waves, waves, message);
    }

    @Override
    public CompletableFuture<Change> outcome() {
        return outcome;
    }

    @Override
    public void allow(int upToWave) {
        allowed = upToWave;
        review.run();
    }

    int allowed() {
        return allowed;
    }

    @Override
    public void abort(String why) {
        abortReason = why;
        review.run();
    }
}
