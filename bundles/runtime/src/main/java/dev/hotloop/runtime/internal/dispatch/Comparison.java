package dev.hotloop.runtime.internal.dispatch;

import dev.hotloop.runtime.admin.Run;
import dev.hotloop.runtime.admin.Trial;
import dev.hotloop.runtime.internal.cache.Key;
import dev.hotloop.runtime.internal.cache.Stored;
import dev.hotloop.runtime.internal.conversion.Conversions;
import dev.hotloop.runtime.internal.dispatch.Verdict.Attempt;
import dev.hotloop.runtime.internal.dispatch.Verdict.Outcome;
import dev.hotloop.runtime.internal.queue.Next;
import dev.hotloop.runtime.internal.queue.Wake;
import dev.hotloop.runtime.internal.queue.WorkQueue;
import dev.hotloop.runtime.internal.routing.Route;
import java.time.Duration;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BooleanSupplier;
import java.util.function.LongFunction;
import org.jspecify.annotations.Nullable;

/**
 * Gives one controller's runs to a {@link Verdict} during a {@link Trial}, and stops the new version's doubtful deletes.
 * Thread-safe: its lock guards the verdict, and is taken before the scheduler's.
 */
public final class Comparison {
    /** The reason for an earlier version's run. */
    public static final Wake WAKE = Wake.fresh("compared with the new version");

    /** The longest back-offs during a trial, which must not wait minutes for its evidence. */
    private static final Duration OPEN_RETRY = Duration.ofMillis(200);

    private static final Duration EXCUSED_RETRY = Duration.ofSeconds(10);

    private final Trial.Options options;
    private final Scheduler scheduler;
    private final LongFunction<@Nullable ControllerVersion<?>> versions;
    private final boolean lendsKeys;
    private final Runnable onProgress;
    private final Verdict verdict;
    private final Hangs hangs;
    /** The replayed objects that have neither succeeded nor been excused yet. */
    private final Set<Key> awaited = ConcurrentHashMap.newKeySet();
    /** The objects whose deletes are stopped until they succeed. */
    private final Set<Key> guarded = new HashSet<>();
    /** By object that is due, what the earlier version's present run has deleted. */
    private final Map<Key, Set<String>> deleted = new HashMap<>();

    /**
     * @param versions gives the controller's version with that bundle id
     * @param lendsKeys whether an earlier version may run a key without having its workspace
     * @param onProgress hears that the replay has ended or an object has failed. It must not block.
     */
    public Comparison(
            Trial.Options options,
            Scheduler scheduler,
            RunHistory history,
            LongFunction<@Nullable ControllerVersion<?>> versions,
            boolean lendsKeys,
            Runnable onProgress) {
        this.options = options;
        this.scheduler = scheduler;
        this.versions = versions;
        this.lendsKeys = lendsKeys;
        this.onProgress = onProgress;
        this.verdict = new Verdict(options.earlier().size(), options.failures(), options.percent());
        this.hangs = new Hangs(options, scheduler.invocations(), history);
    }

    /** Call this before the keys are handed over. */
    public void await(Collection<Key> keys) {
        awaited.addAll(keys);
    }

    /** Whether every awaited key has been judged, apart from those that the new version cannot run. */
    public boolean isReplayed() {
        for (Iterator<Key> keys = awaited.iterator(); keys.hasNext(); keys.remove()) {
            if (willRun(keys.next())) {
                return false;
            }
        }
        return true;
    }

    /** Stops runs that hang, and forgets objects that have left. To be called several times a second. */
    public synchronized void review(Duration reconcileLimit) {
        // A controller without a predecessor has no times to be judged by.
        if (options.earlier().stream().anyMatch(id -> versions.apply(id) != null)) {
            hangs.review(verdict, reconcileLimit);
        }
        for (Key key : verdict.failing()) {
            if (!willRun(key)) {
                verdict.forget(key, System.nanoTime());
            }
            if (!verdict.isOpen(key)) {
                awaited.remove(key);
            }
        }
    }

    public synchronized Trial.@Nullable Failure failure() {
        Verdict.Finding found = verdict.finding();
        if (found == null) {
            return null;
        }
        String object =
                found.key().request(scheduler.lastPathOf(found.key().cluster())).toString();
        Attempt run = found.attempt();
        return new Trial.Failure(
                options.earlier().get(found.earlier()),
                switch (run.outcome()) {
                    case DELETES ->
                        "it would delete %s, which the version before it keeps for %s. Nothing was deleted. If that is meant, deploy with --allow-deletes"
                                .formatted(run.detail(), object);
                    case HUNG ->
                        "it hung for %d s on %s, which the version before it handles sooner"
                                .formatted(
                                        Duration.ofNanos(run.ended() - run.started())
                                                .toSeconds(),
                                        object);
                    default ->
                        "it failed on %s, which the version before it handles (%s)".formatted(object, run.detail());
                });
    }

    public synchronized long successes() {
        return verdict.successes();
    }

    public synchronized boolean hasOpenCases() {
        return verdict.hasOpenCases();
    }

    public synchronized boolean seesOutage() {
        return verdict.seesOutage();
    }

    /** The objects that wait for a run of that earlier version. */
    public synchronized List<Key> dueTo(long bundleId) {
        return verdict.failing().stream()
                .filter(key -> {
                    ControllerVersion<?> earlier = nextToRun(key);
                    return earlier != null && earlier.id().bundleId() == bundleId;
                })
                .toList();
    }

    /** Counts it as a failure of the earlier version that it has not run the object, if that is still due. */
    public synchronized void excuse(Key key) {
        long now = System.nanoTime();
        verdict.earlierVersionRan(key, new Attempt(Outcome.HUNG, 0, now, now, ""), Set.of());
        settle(key);
    }

    /** The earlier version that must run the key before the new one lets go of it, if any. */
    synchronized @Nullable ControllerVersion<?> borrower(Key key) {
        return lendsKeys && verdict.finding() == null ? nextToRun(key) : null;
    }

    /** The earlier version that the key is due to, after passing over those that must not be given it. */
    private @Nullable ControllerVersion<?> nextToRun(Key key) {
        while (verdict.dueTo(key) >= 0) {
            ControllerVersion<?> version = versions.apply(options.earlier().get(verdict.dueTo(key)));
            if (version != null && handles(version, key)) {
                return version;
            }
            verdict.earlierVersionIgnores(key, System.nanoTime());
            settle(key);
        }
        return null;
    }

    /** A version without {@code gone} would use up a deletion that the new one has yet to hear of. */
    private boolean handles(ControllerVersion<?> version, Key key) {
        return scheduler.routing().to().covers(version.id(), scheduler.lastPathOf(key.cluster()))
                && (version.spec().gone() != null || scheduler.tombstones().first(key) == null);
    }

    /** Called before each run of any version. */
    synchronized void begin(Job job) {
        Key key = job.item().key();
        Invocation invocation = job.invocation();
        if (isNew(invocation)) {
            if (!options.allowDeletes()
                    && (awaited.contains(key) || job.item().wake().type() == Wake.Type.HANDED_OVER)) {
                guarded.add(key);
            }
            if (guarded.contains(key)) {
                invocation.onDelete = (target, exists) -> guard(key, invocation, target, exists);
            }
        } else if (isDueTo(key, invocation)) {
            Set<String> targets = ConcurrentHashMap.newKeySet();
            deleted.put(key, targets);
            invocation.onDelete = (target, exists) -> targets.add(target);
        }
    }

    /**
     * Called after each run that the host allowed.
     *
     * @param called whether the controller's code ran
     * @return what becomes of the key
     */
    synchronized Next end(Job job, Run.Outcome result, String message, boolean called, Next next) {
        Key key = job.item().key();
        Invocation invocation = job.invocation();
        invocation.onDelete = null;
        Set<String> deletes = deleted.remove(key);
        if (invocation.cancelled == Invocation.Cancellation.HANDED_OVER) {
            return next;
        }
        Outcome outcome = outcomeOf(invocation, result, next);
        String detail = outcome == Outcome.DELETES ? invocation.stoppedDelete : message;
        Attempt run = new Attempt(outcome, stateOf(invocation.object), invocation.started, System.nanoTime(), detail);
        if (!isNew(invocation)) {
            if (deletes != null && isDueTo(key, invocation)) {
                if (called || outcome != Outcome.SUCCEEDED) {
                    verdict.earlierVersionRan(key, run, deletes);
                } else {
                    verdict.earlierVersionIgnores(key, run.ended());
                }
                settle(key);
                onProgress.run();
            }
            return next;
        }
        if (outcome == Outcome.SUCCEEDED) {
            guarded.remove(key);
        }
        // Any tenant can make an object that a controller of one version cannot read, and one of another can.
        boolean unconverted = outcome != Outcome.SUCCEEDED && message.contains(Conversions.UNCONVERTED);
        if ((called || outcome != Outcome.SUCCEEDED) && !unconverted) {
            verdict.newVersionRan(key, job.item().wake().type(), run);
        } else {
            verdict.forget(key, run.ended());
        }
        settle(key);
        return sooner(key, next);
    }

    /** What becomes of a key that an earlier version has borrowed, given how the new one's run ended. */
    synchronized Next afterLoan(Key key, Next next) {
        return verdict.isOpen(key) ? new Next.Again(Wake.fresh("retry")) : next;
    }

    private Next sooner(Key key, Next next) {
        if (!(next instanceof Next.Retry retry)
                || !verdict.isFailing(key)
                || retry.delay().equals(Next.NEVER)) {
            return next;
        }
        Duration longest = verdict.isOpen(key) ? OPEN_RETRY : EXCUSED_RETRY;
        return new Next.Retry(Collections.min(List.of(retry.delay(), longest)), retry.atLeast(), retry.echoes());
    }

    private void settle(Key key) {
        boolean last = !verdict.isOpen(key) && awaited.remove(key) && awaited.isEmpty();
        if (last || verdict.finding() != null || verdict.dueTo(key) >= 0) {
            onProgress.run();
        }
    }

    private void guard(Key key, Invocation invocation, String target, BooleanSupplier exists) {
        Stored object = invocation.object;
        synchronized (this) {
            if (object == null || object.deleting() || verdict.earlierDeleted(key, target)) {
                return;
            }
        }
        if (exists.getAsBoolean()) {
            scheduler.invocations().stopDelete(invocation, target);
        }
    }

    private boolean isNew(Invocation invocation) {
        return invocation.version.id().bundleId() == options.bundleId();
    }

    private boolean isDueTo(Key key, Invocation invocation) {
        int index = verdict.dueTo(key);
        return index >= 0
                && options.earlier().get(index) == invocation.version.id().bundleId();
    }

    /** Whether the new version runs the key, or will without a further event. */
    private boolean willRun(Key key) {
        WorkQueue.Status<Route> status = scheduler.status(key);
        if (status == null
                || !(status.route() instanceof Route.To to)
                || to.version().bundleId() != options.bundleId()) {
            return false;
        }
        // A run of a former version that ignores its interrupt blocks its key.
        return !status.running()
                || scheduler.invocations().jobs().stream()
                        .noneMatch(job -> job.item().key().equals(key)
                                && job.invocation().routedTo.bundleId() != options.bundleId());
    }

    private static Outcome outcomeOf(Invocation invocation, Run.Outcome result, Next next) {
        if (invocation.cancelled != null) {
            return invocation.cancelled == Invocation.Cancellation.DELETES ? Outcome.DELETES : Outcome.HUNG;
        }
        return switch (result) {
            case ERROR ->
                next instanceof Next.Retry retry && retry.delay().equals(Next.NEVER) ? Outcome.GAVE_UP : Outcome.FAILED;
            case OUTAGE, CANCELLED -> Outcome.UNAVAILABLE;
            case DONE, REFRESH, WAITING -> Outcome.SUCCEEDED;
        };
    }

    /** A run's own write of the status leaves this alone. */
    private static long stateOf(@Nullable Stored object) {
        return object == null
                ? 0
                : object.uid() * 31 + (object.generation() == 0 ? object.version() : object.generation());
    }
}
