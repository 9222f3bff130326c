package dev.hotloop.cluster.internal.pass;

import dev.hotloop.contracts.kinds.Cluster;
import dev.hotloop.contracts.kinds.Finalizers;
import dev.hotloop.contracts.kinds.Postgres;
import dev.hotloop.contracts.kinds.Times;
import dev.hotloop.runtime.Result;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;

/** The plan for a deleted Cluster: the steps reap, store and finish, each only when the one before is complete. */
final class Teardown {
    private Teardown() {}

    /** @param problem why the step is not complete even if its writes succeed, or empty */
    private record Step(String name, List<Write> writes, String problem) {}

    static Plan plan(Observed seen, ClusterSettings settings, Instant now) {
        return plan(seen.cluster(), step(seen), settings, now);
    }

    static Plan unreadable(Cluster cluster, String error, ClusterSettings settings, Instant now) {
        return plan(cluster, new Step("reap", List.of(), error), settings, now);
    }

    /** Asks for the store's data to be wiped, and deletes it. */
    static List<Write> wipe(Postgres store) {
        List<Write> writes = new ArrayList<>();
        if (!store.specOrEmpty().deleteData()) {
            writes.add(new Write.Edit<>(store, Teardown::withDeleteData));
        }
        if (!store.metadata().deleting()) {
            writes.add(new Write.Delete(store));
        }
        return writes;
    }

    static Postgres withDeleteData(Postgres store) {
        return store.withSpec(store.specOrEmpty().withDeleteData(true));
    }

    private static Step step(Observed seen) {
        Reap reap = Reap.plan(seen);
        if (!reap.done()) {
            return new Step("reap", reap.writes(), "Waiting for " + reap.waitingFor() + " to go.");
        }
        Optional<Postgres> store = seen.host().heldBy(seen.cluster()).store();
        if (store.isPresent()) {
            return new Step(
                    "store",
                    wipe(store.get()),
                    "Waiting for Postgres " + store.get().name() + " to go.");
        }
        Write release = new Write.Edit<>(
                seen.cluster(), latest -> latest.withMetadata(latest.metadata().withoutFinalizer(Finalizers.CLUSTER)));
        return new Step("finish", List.of(release), "");
    }

    private static Plan plan(Cluster cluster, Step step, ClusterSettings settings, Instant now) {
        StatusDraft draining =
                StatusDraft.of(cluster, now).phase(Cluster.Phase.DRAINING, "Draining", "The Cluster was deleted.");
        Instant start =
                Objects.requireNonNull(cluster.metadata().deletionTimestamp()).plus(settings.grace());
        if (now.isBefore(start)) {
            return Plan.of(draining, List.of(), Result.waiting("the grace period", Duration.between(now, start)));
        }
        StatusDraft report = Stop.shut(draining);
        return new Plan(report, step.writes(), List.of(), errors -> {
            String problem = errors.write().isEmpty() ? step.problem() : errors.write();
            return problem.isEmpty()
                    ? Plan.Ending.of(report, Result.done())
                    : unfinished(report, step.name(), problem, start, settings.teardown());
        });
    }

    private static Plan.Ending unfinished(
            StatusDraft report, String step, String problem, Instant start, ClusterSettings.Retries retries) {
        Instant now = report.now();
        RetrySchedule attempts = RetrySchedule.at(now, start, retries);
        Instant blockedFrom = start.plus(retries.blockedAfter());
        Duration wait = Duration.between(now, attempts.next());
        if (now.isBefore(blockedFrom)) {
            wait = Durations.min(wait, Duration.between(now, blockedFrom));
        }
        Result result = Result.waiting("Step " + step + ": " + problem, wait);
        if (now.isBefore(blockedFrom) || attempts.count() < retries.blockedAttempts()) {
            return Plan.Ending.of(report, result);
        }
        String message = "Step " + step + " is not done after " + attempts.count() + " attempts; the next is at "
                + Times.seconds(attempts.next()) + ". " + problem;
        return Plan.Ending.of(report.set(StatusDraft.TEARDOWN_BLOCKED, true, "TeardownStepFailing", message), result);
    }
}
