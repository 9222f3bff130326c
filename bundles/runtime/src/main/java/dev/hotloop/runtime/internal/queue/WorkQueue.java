package dev.hotloop.runtime.internal.queue;

import dev.hotloop.runtime.internal.cache.Key;
import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Objects;
import java.util.OptionalLong;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.function.LongSupplier;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The keys of one controller. Not thread-safe.
 *
 * <ul>
 *   <li>A key waits at most once, and is not handed out while it runs. A wake during a run makes it run once more.
 *   <li>Workspaces take turns, so a flood delays only its own. Fresh keys go before replays.
 *   <li>A wake ends a timer, unless it is the echo of a failed run's own write, or the server asked for a pause.
 *   <li>Each workspace has a route, and a key is handed only to whoever asks for that route.
 * </ul>
 *
 * @param <R> a route; compared by {@code equals}
 */
public final class WorkQueue<R> {
    private static final int MOST_STAMPS = 64;
    private static final int EARLIER_ECHOES = 16;
    private static final Duration LONGEST = Duration.ofDays(3650);
    private static final Wake RETRY = Wake.fresh("retry");
    /** Marks the timer of a key that has failed for good. It is never due, and only keeps echoes from waking the key. */
    private static final Wake NO_RETRY = Wake.fresh("no retry");

    /** @param failures in a row, before this run */
    public record Item(Key key, Wake wake, Duration waited, int failures) {}

    /** @param dueIn null if it has no timer. A key that neither runs, waits nor is due has failed for good. */
    public record Status<R>(
            Key key,
            @Nullable R route,
            boolean running,
            boolean queued,
            String cause,
            int failures,
            @Nullable Duration dueIn) {
        public <S> Status<S> map(Function<R, S> convert) {
            return new Status<>(
                    key, route == null ? null : convert.apply(route), running, queued, cause, failures, dueIn);
        }
    }

    private final Function<String, @Nullable R> router;
    private final LongSupplier nanos;
    private final Runnable onQueued;
    private final Map<String, Lane<R>> lanes = new HashMap<>();
    private final Map<R, RoundRobin> byRoute = new HashMap<>();
    private final NavigableSet<Entry.Timer> timers = new TreeSet<>();
    private long serial;
    private int queued;
    private int failing;

    /**
     * @param router gives a cluster's route, or null if its keys are to be discarded. Its answer stands until
     *     {@link #reroute}.
     */
    public WorkQueue(Function<String, @Nullable R> router, LongSupplier nanos, Runnable onQueued) {
        this.router = router;
        this.nanos = nanos;
        this.onQueued = onQueued;
    }

    public void add(Key key, Wake wake) {
        Lane<R> lane = lanes.get(key.cluster());
        if (lane == null) {
            R route = router.apply(key.cluster());
            if (route == null) {
                return;
            }
            lane = new Lane<>(key.cluster(), route);
            lanes.put(lane.cluster, lane);
        }
        if (lane.route == null) {
            return;
        }
        Entry entry = lane.entries.computeIfAbsent(key, Entry::new);
        if (entry.running) {
            entry.stamps = entry.stamps.isEmpty() ? new HashSet<>() : entry.stamps;
            entry.stamps.add(entry.stamps.size() < MOST_STAMPS ? wake.stamp() : 0);
            note(entry, wake);
        } else if (entry.timer == null) {
            enqueue(lane, entry, wake);
        } else if (!entry.echoes.contains(wake.stamp())) {
            if (entry.notBefore - nanos.getAsLong() > 0) {
                schedule(entry, entry.notBefore, wake);
            } else {
                enqueue(lane, entry, wake);
            }
        }
    }

    /** Removes the key if it waits for its first run, as a new object. */
    public boolean withdrawIfNew(Key key) {
        Lane<R> lane = lanes.get(key.cluster());
        Entry entry = lane == null ? null : lane.entries.get(key);
        if (lane == null
                || entry == null
                || entry.wake == null
                || entry.wake.type() != Wake.Type.CREATED
                || !entry.lastCause.isEmpty()
                || !lane.fresh.remove(entry)) {
            return false;
        }
        queued--;
        line(lane);
        forget(lane, entry);
        return true;
    }

    public boolean has(R route) {
        RoundRobin waiting = byRoute.get(route);
        return waiting != null && !waiting.isEmpty();
    }

    /** The next key for that route, which then runs until {@link #finish}. */
    public @Nullable Item take(R route) {
        RoundRobin waiting = byRoute.get(route);
        Entry entry = waiting == null ? null : waiting.take();
        if (entry == null) {
            return null;
        }
        Wake wake = Objects.requireNonNull(entry.wake);
        entry.lastCause = wake.cause();
        entry.wake = null;
        entry.running = true;
        entry.stamps = Set.of();
        queued--;
        return new Item(entry.key, wake, Duration.ofNanos(nanos.getAsLong() - entry.queuedAt), entry.failures);
    }

    public void finish(Key key, Next next) {
        Lane<R> lane = Objects.requireNonNull(lanes.get(key.cluster()));
        Entry entry = Objects.requireNonNull(lane.entries.get(key));
        Wake woken = entry.wake;
        Set<Long> heard = entry.stamps;
        long now = nanos.getAsLong();
        entry.running = false;
        entry.wake = null;
        entry.stamps = Set.of();
        entry.notBefore = now;
        if (!(next instanceof Next.Again)) {
            setFailures(entry, next instanceof Next.Retry ? entry.failures + 1 : 0);
            entry.echoes = next instanceof Next.Retry retry ? joined(retry.echoes(), entry.echoes) : Set.of();
        }
        if (lane.route == null) {
            forget(lane, entry);
        } else if (next instanceof Next.Retry retry) {
            entry.notBefore = now + bounded(retry.atLeast());
            if (woken == null || entry.echoes.containsAll(heard)) {
                long due = now + Math.max(bounded(retry.delay()), bounded(retry.atLeast()));
                schedule(entry, due, retry.delay().equals(Next.NEVER) ? NO_RETRY : RETRY);
            } else if (entry.notBefore != now) {
                schedule(entry, entry.notBefore, woken);
            } else {
                enqueue(lane, entry, woken);
            }
        } else if (next instanceof Next.Again again) {
            enqueue(lane, entry, again.wake());
        } else if (woken != null) {
            enqueue(lane, entry, woken);
        } else if (next instanceof Next.Later later) {
            schedule(entry, now + bounded(later.delay()), later.wake());
        } else {
            forget(lane, entry);
        }
    }

    /**
     * Earlier runs' echoes are kept too, since one can arrive after the next run has begun. If it counted as a change,
     * each run's write would cause another run, with no back-off.
     */
    private static Set<Long> joined(Set<Long> latest, Set<Long> earlier) {
        if (earlier.isEmpty()) {
            return latest;
        }
        Set<Long> all = new LinkedHashSet<>(latest);
        earlier.stream().limit(EARLIER_ECHOES).forEach(all::add);
        return all;
    }

    /** Queues the keys whose timers are due. */
    public void fireTimers() {
        long now = nanos.getAsLong();
        while (!timers.isEmpty() && timers.first().due() - now <= 0) {
            Entry.Timer timer = timers.first();
            enqueue(Objects.requireNonNull(lanes.get(timer.entry().key.cluster())), timer.entry(), timer.wake());
        }
    }

    /** When {@link #fireTimers} next has something to do, on the queue's clock. */
    public OptionalLong nextDue() {
        return timers.isEmpty()
                ? OptionalLong.empty()
                : OptionalLong.of(timers.first().due());
    }

    /** Asks the router again about one cluster. */
    public void reroute(String cluster) {
        Lane<R> lane = lanes.get(cluster);
        if (lane != null) {
            redirect(lane, router.apply(cluster));
        }
    }

    /** Derives a cluster's route from its present one, without asking the router. */
    public void changeRoute(String cluster, UnaryOperator<R> change) {
        Lane<R> lane = lanes.get(cluster);
        if (lane != null && lane.route != null) {
            redirect(lane, change.apply(lane.route));
        }
    }

    /** Drops a cluster's keys. Those that run are dropped when they finish. */
    public void discard(String cluster) {
        Lane<R> lane = lanes.get(cluster);
        if (lane != null) {
            redirect(lane, null);
        }
    }

    /** Asks the router again about every cluster whose route passes the test. */
    public void rerouteIf(Predicate<R> stale) {
        for (Lane<R> lane : List.copyOf(lanes.values())) {
            if (lane.route == null || stale.test(lane.route)) {
                redirect(lane, router.apply(lane.cluster));
            }
        }
        // A route may be a bundle's code, which must not be kept.
        byRoute.values().removeIf(RoundRobin::isEmpty);
    }

    /** How many keys wait for a worker, whatever their route. */
    public int queued() {
        return queued;
    }

    /** How many keys failed their last run. */
    public int failing() {
        return failing;
    }

    /** For each cluster with waiting keys whose route passes the test, how long the first in line has waited. */
    public Map<String, Duration> longestWaits(Predicate<R> routes) {
        long now = nanos.getAsLong();
        Map<String, Duration> waits = new HashMap<>();
        for (Lane<R> lane : lanes.values()) {
            if (lane.route != null && routes.test(lane.route)) {
                Stream.of(lane.fresh, lane.replay)
                        .filter(line -> !line.isEmpty())
                        .mapToLong(line -> now - line.iterator().next().queuedAt)
                        .max()
                        .ifPresent(longest -> waits.put(lane.cluster, Duration.ofNanos(longest)));
            }
        }
        return waits;
    }

    public List<Status<R>> all() {
        return lanes.values().stream()
                .flatMap(lane -> lane.entries.values().stream().map(entry -> status(lane, entry)))
                .toList();
    }

    public @Nullable Status<R> status(Key key) {
        Lane<R> lane = lanes.get(key.cluster());
        Entry entry = lane == null ? null : lane.entries.get(key);
        return lane == null || entry == null ? null : status(lane, entry);
    }

    private Status<R> status(Lane<R> lane, Entry entry) {
        boolean waits = entry.wake != null && !entry.running;
        return new Status<>(
                entry.key,
                lane.route,
                entry.running,
                waits,
                waits && entry.wake != null ? entry.wake.cause() : entry.lastCause,
                entry.failures,
                entry.timer == null || entry.timer.wake().equals(NO_RETRY)
                        ? null
                        : Duration.ofNanos(entry.timer.due() - nanos.getAsLong()));
    }

    private void redirect(Lane<R> lane, @Nullable R route) {
        if (Objects.equals(route, lane.route)) {
            return;
        }
        RoundRobin before = lane.route == null ? null : byRoute.get(lane.route);
        if (before != null) {
            before.leave(lane);
        }
        lane.route = route;
        if (route != null) {
            line(lane);
            return;
        }
        queued -= lane.fresh.size() + lane.replay.size();
        lane.fresh.clear();
        lane.replay.clear();
        lane.entries.values().stream().filter(entry -> !entry.running).toList().forEach(entry -> forget(lane, entry));
    }

    private void enqueue(Lane<R> lane, Entry entry, Wake wake) {
        cancelTimer(entry);
        if (entry.wake == null) {
            queued++;
            onQueued.run();
        } else if (entry.wake.fresh() || !wake.fresh()) {
            return;
        }
        note(entry, wake);
        lane.replay.remove(entry);
        (wake.fresh() ? lane.fresh : lane.replay).add(entry);
        line(lane);
    }

    /** The first cause stands, unless a fresh one follows a replay. */
    private void note(Entry entry, Wake wake) {
        if (entry.wake == null || (wake.fresh() && !entry.wake.fresh())) {
            entry.wake = wake;
            entry.queuedAt = nanos.getAsLong();
        }
    }

    private void line(Lane<R> lane) {
        byRoute.computeIfAbsent(Objects.requireNonNull(lane.route), route -> new RoundRobin())
                .update(lane);
    }

    private void schedule(Entry entry, long due, Wake wake) {
        cancelTimer(entry);
        entry.timer = new Entry.Timer(due, serial++, entry, wake);
        timers.add(entry.timer);
    }

    private void cancelTimer(Entry entry) {
        if (entry.timer != null) {
            timers.remove(entry.timer);
            entry.timer = null;
        }
    }

    private void forget(Lane<R> lane, Entry entry) {
        cancelTimer(entry);
        setFailures(entry, 0);
        lane.entries.remove(entry.key);
        if (lane.entries.isEmpty()) {
            lanes.remove(lane.cluster);
        }
    }

    private void setFailures(Entry entry, int failures) {
        failing += Integer.signum(failures) - Integer.signum(entry.failures);
        entry.failures = failures;
    }

    private static long bounded(Duration delay) {
        return delay.isNegative() ? 0 : (delay.compareTo(LONGEST) > 0 ? LONGEST : delay).toNanos();
    }
}
