package dev.hotloop.marketintents.internal;

import dev.hotloop.marketintents.internal.Ledger.Progress;
import dev.hotloop.runtime.ApiException;
import dev.hotloop.runtime.Dispatcher;
import dev.hotloop.runtime.Registration;
import dev.hotloop.runtime.Request;
import dev.hotloop.runtime.Result;
import dev.hotloop.runtime.Task;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Decides when a subscriber is synced in each workspace, and runs its task once. Thread-safe.
 *
 * <p>The version that serves a topic lists it on the server, and marks it complete in the ledger when every listed
 * object has been accepted or is missing from a later list. It marks it stalled if the subscriber fails or hangs in that
 * workspace, or an object does not arrive. Whichever version finds every topic marked, and one workspace complete, runs the task. A workspace is
 * synced when the task has run and it is complete; its objects are then delivered again. Between the task and that
 * moment only its missing objects are delivered, since the subscriber would act on an incomplete index.
 */
final class SyncBarrier {
    private static final Logger LOG = LoggerFactory.getLogger(SyncBarrier.class);

    /** The job that runs the task. Every other job is the path of a workspace to check. */
    private static final String TASK = "its whenSynced task";

    // As multiples of the back-off's base.
    private static final int FIRST_RELIST = 4;
    private static final int STALLED_AFTER = 10;

    private final Recipient recipient;
    private final @Nullable Task task;
    private final Ledger ledger;
    private final TopicSource source;
    private final Dispatcher.Options options;
    private final Dispatcher<String> jobs;

    /** The workspaces whose second pass this version has not begun, and does not know to have begun before it. */
    private final Map<String, Unsynced> unsynced = new ConcurrentHashMap<>();

    private final int workspaces;

    /** Only its workspace's job touches the times. */
    private final class Unsynced {
        final FirstPass pass;
        volatile boolean complete;
        Duration relistAfter = options.backoffBase().multipliedBy(FIRST_RELIST);
        long relistAt = System.nanoTime() + relistAfter.toNanos();

        Unsynced(List<Topic> topics) {
            pass = new FirstPass(topics);
        }

        boolean complete() {
            if (!complete && pass.topics().stream().allMatch(SyncBarrier.this::isComplete)) {
                complete = true;
            }
            return complete;
        }

        boolean marked() {
            return complete
                    || pass.topics().stream()
                            .allMatch(topic -> ledger.progress(topic).isPresent());
        }

        boolean relistIsDue() {
            if (System.nanoTime() - relistAt < 0) {
                return false;
            }
            relistAfter = min(relistAfter.multipliedBy(2), options.backoffMax());
            relistAt = System.nanoTime() + relistAfter.toNanos();
            return true;
        }
    }

    /** A subscriber without a task is synced from the start. */
    SyncBarrier(
            Recipient recipient,
            Ledger ledger,
            TopicSource source,
            Dispatcher.Factory dispatchers,
            Dispatcher.Options options) {
        this.recipient = recipient;
        this.task = recipient.subscription().synced().orElse(null);
        this.ledger = ledger;
        this.source = source;
        this.options = options;
        this.jobs = dispatchers.create(recipient.name(), options, job -> job.equals(TASK) ? runTask() : check(job));
        if (task != null) {
            recipient.topics().stream()
                    .collect(Collectors.groupingBy(Topic::workspace))
                    .forEach((workspace, topics) -> unsynced.put(workspace, new Unsynced(topics)));
        }
        workspaces = unsynced.size();
        if (ledger.synced()) {
            unsynced.values().removeIf(Unsynced::complete);
        }
    }

    /** Checks the workspaces of these topics now. */
    void resume(Predicate<Topic> topics) {
        unsynced.forEach((workspace, state) -> {
            if (state.pass.topics().stream().anyMatch(topics)) {
                jobs.add(workspace, workspace);
            }
        });
        if (task != null && workspaces == 0) {
            jobs.add(TASK, TASK);
        }
    }

    boolean synced(String workspace) {
        Unsynced state = unsynced.get(workspace);
        return state == null || (ledger.synced() && state.complete());
    }

    /** Whether the object must wait for its workspace's second pass. */
    boolean holdsBack(Topic topic, String uid) {
        Unsynced state = unsynced.get(topic.workspace());
        return state != null && ledger.synced() && !state.complete() && !state.pass.awaits(topic, uid);
    }

    void attempted(Topic topic, String uid) {
        Unsynced state = unsynced.get(topic.workspace());
        if (state != null && !state.complete) {
            state.pass.attempted(uid);
        }
    }

    void accepted(Topic topic, String uid) {
        Unsynced state = unsynced.get(topic.workspace());
        if (state != null && !state.complete && state.pass.accepted(topic, uid)) {
            jobs.add(topic.workspace(), topic.workspace());
        }
    }

    void close() {
        jobs.close();
    }

    void cancel(Duration grace) {
        jobs.cancel(grace);
    }

    private Result check(String workspace) {
        Unsynced state = unsynced.get(workspace);
        if (state == null) {
            return Result.done();
        }
        boolean relist = state.relistIsDue();
        for (Topic topic : state.pass.topics()) {
            if (isComplete(topic)) {
                state.pass.listed(topic, Set.of());
            } else if (source.serves(topic)) {
                check(state.pass, topic, relist);
            } else if (relist) {
                LOG.info("{} is not synced yet: this version does not serve {}", recipient, topic);
            }
        }
        boolean complete = state.complete();
        if (complete || (state.marked() && !ledger.synced())) {
            jobs.add(TASK, TASK);
        }
        return complete
                ? Result.done()
                : Result.waiting("for the first pass", Duration.ofNanos(state.relistAt - System.nanoTime()));
    }

    private void check(FirstPass pass, Topic topic, boolean relist) {
        Optional<Set<String>> before = pass.missing(topic);
        try {
            if (before.isEmpty()) {
                // Objects that an earlier version delivered are held back now, so they must not be waited for again.
                Optional<Set<String>> stalledOn =
                        ledger.progress(topic).map(Progress::missing).filter(uids -> !uids.isEmpty());
                pass.listed(topic, stalledOn.orElseGet(() -> source.list(topic)));
                if (ledger.synced()) {
                    source.requeue(topic, Request.ALL);
                }
            } else if (relist && !before.get().isEmpty()) {
                pass.listed(topic, source.list(topic));
                source.requeue(topic, Request.ALL);
            }
        } catch (ApiException.Invalid e) {
            LOG.warn("{} is not synced yet: {} cannot be listed: {}", recipient, topic, e.getMessage());
            ledger.setProgress(topic, new Progress(false, before.orElse(Set.of())));
            return;
        }
        Set<String> missing = pass.missing(topic).orElseThrow();
        if (missing.isEmpty() || stalled(pass)) {
            ledger.setProgress(topic, new Progress(missing.isEmpty(), missing));
        }
        if (relist && !missing.isEmpty()) {
            LOG.info(
                    "{} is not synced yet: it has not accepted {} of the objects of kind {}",
                    recipient,
                    missing.size(),
                    topic);
        }
    }

    /** An object past the host's limits is in the server's list but never reaches the controller, so no call fails. */
    private boolean stalled(FirstPass pass) {
        Duration failing = options.backoffBase().multipliedBy(STALLED_AFTER);
        return pass.stalledFor(failing)
                || (pass.idleFor(failing) && pass.idleFor(options.backoffMax().dividedBy(3)));
    }

    private Result runTask() throws Exception {
        if (task != null && !ledger.synced()) {
            boolean due = unsynced.values().stream().allMatch(Unsynced::marked)
                    && (unsynced.isEmpty() || unsynced.values().stream().anyMatch(Unsynced::complete));
            if (!due) {
                return Result.done();
            }
            Optional<Registration> lock = ledger.tryLockSyncedTask();
            if (lock.isEmpty()) {
                return Mailbox.LOCKED;
            }
            try (Registration held = lock.get()) {
                if (!ledger.synced()) {
                    task.run();
                    ledger.markSynced();
                }
            }
        }
        unsynced.forEach((workspace, state) -> {
            if (state.complete()) {
                unsynced.remove(workspace);
                // The runtime gives them to whichever version serves the workspace.
                state.pass.topics().forEach(topic -> source.requeue(topic, Request.ALL));
            }
        });
        return Result.done();
    }

    private boolean isComplete(Topic topic) {
        return ledger.progress(topic).filter(Progress::complete).isPresent();
    }

    private static Duration min(Duration one, Duration other) {
        return one.compareTo(other) < 0 ? one : other;
    }
}
