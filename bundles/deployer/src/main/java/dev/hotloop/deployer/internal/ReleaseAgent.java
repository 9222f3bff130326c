package dev.hotloop.deployer.internal;

import dev.hotloop.deployer.DeployException;
import dev.hotloop.deployer.internal.Release.Artifact;
import dev.hotloop.deployer.internal.Release.State;
import dev.hotloop.deployer.internal.Release.Status;
import dev.hotloop.deployer.internal.source.Downloads;
import dev.hotloop.runtime.ApiException;
import dev.hotloop.runtime.Registration;
import dev.hotloop.runtime.admin.Releases;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ObjectNode;

/**
 * Obeys the Releases, on a thread of its own. Each round reads them and the live hosts, takes a step in each
 * {@link ReleaseAttempt}, and stores the status that {@link ReleaseRules} give. While there is no Release it only watches.
 * Thread-safe.
 */
final class ReleaseAgent implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(ReleaseAgent.class);
    private static final Duration IN_WAVES = Duration.ofMillis(50);
    private static final Duration UNSETTLED = Duration.ofSeconds(1);
    /** Hosts that come and go, and changed settings, are noticed by the next round. */
    private static final Duration SETTLED = Duration.ofSeconds(5);
    /** A standby passes waves without trying them, so when a host is gone they wait until its work has been taken over. */
    private static final Duration TAKE_OVER = Duration.ofSeconds(5);

    private static final int LONGEST_MESSAGE = 2000;

    private final Semaphore news = new Semaphore(0);
    private final ReleaseTools tools;
    private final Thread thread = new Thread(this::run, "hotloop-releases");
    private volatile List<Release> releases = List.of();
    private volatile List<Release> obeyed = List.of();
    private volatile List<String> problems = List.of();
    private volatile boolean closed;

    /** By the Release's UID. Used only on the thread, like the fields below. */
    private final Map<String, ReleaseAttempt> attempts = new HashMap<>();

    private @Nullable Releases watched;
    private Registration watch = () -> {};
    private Set<String> lastLive = Set.of();
    private long holdUntil = System.nanoTime();

    ReleaseAgent(Inventory inventory, Operations operations, DeployExecutor executor, Supplier<Downloads> downloads) {
        tools = new ReleaseTools(inventory, operations, executor, downloads, news::release);
        thread.setDaemon(true);
    }

    void start() {
        thread.start();
    }

    /** Has the Releases looked at again, after a change of the settings or of the runtime. */
    void wake() {
        news.release();
    }

    /** The hashes of the jars that the home is to keep. */
    Stream<String> jars() {
        return releases.stream()
                .map(Release::status)
                .flatMap(status -> Stream.of(status.target(), status.current(), status.previous())
                        .filter(Objects::nonNull))
                .map(Artifact::sha256);
    }

    List<String> problems() {
        return problems;
    }

    /**
     * @param symbolicName asked only if there are Releases
     * @throws DeployException if a Release decides what the bundle runs, and would undo a change by hand
     */
    void requireNone(Supplier<String> symbolicName) {
        List<Release> all = obeyed;
        String bundle = all.isEmpty() ? "" : symbolicName.get();
        for (Release release : all) {
            if (release.status().bundle().equals(bundle)) {
                throw new DeployException("The Release " + release.name() + " decides which jar of "
                        + Jar.shortName(release.status().bundle())
                        + " runs. Change it, or delete it first, which leaves the running jar in place.");
            }
        }
    }

    @Override
    public void close() {
        closed = true;
        wake();
        thread.interrupt();
    }

    private void run() {
        try {
            while (!closed) {
                await(tryRound());
                news.drainPermits();
            }
        } catch (InterruptedException e) {
            LOG.debug("The deployer has stopped");
        } finally {
            watch.close();
            attempts.values().forEach(ReleaseAttempt::close);
        }
    }

    /** A rollout signals nothing, so it is looked at. That asks no server. */
    private void await(Duration limit) throws InterruptedException {
        long deadline = System.nanoTime() + limit.toNanos();
        Duration pause = attempts.values().stream().anyMatch(ReleaseAttempt::isInWaves)
                ? IN_WAVES
                : attempts.isEmpty() ? limit : UNSETTLED;
        boolean due = false;
        while (!due) {
            due = news.tryAcquire(pause.toNanos(), TimeUnit.NANOSECONDS)
                    || System.nanoTime() - deadline >= 0
                    || attempts.values().stream().anyMatch(ReleaseAttempt::hasNews);
        }
    }

    /** @return how long the next round can wait for news */
    private Duration tryRound() throws InterruptedException {
        Duration untilNews = Duration.ofDays(1);
        try {
            if (!tools.services().hasRuntime()) {
                watch.close();
                return untilNews;
            }
            boolean settled = round(tools.services().admin().releases());
            return releases.isEmpty() ? untilNews : settled ? SETTLED : UNSETTLED;
        } catch (ApiException.NotFound notInstalled) {
            boolean expected = Stream.of(tools.services().settings().sources()).anyMatch(prefix -> !prefix.isBlank());
            report(expected ? List.of(String.valueOf(notInstalled.getMessage())) : List.of());
            forgetAllBut(List.of());
            return untilNews;
        } catch (ApiException.Forbidden e) {
            // While the host cannot work at all, the runtime names the cause.
            report(tools.services().isReady() ? List.of(String.valueOf(e.getMessage())) : List.of());
            return SETTLED;
        } catch (ApiException.Unavailable toldByTheRuntime) {
            return UNSETTLED;
        } catch (RuntimeException e) {
            if (!closed) {
                report(List.of("Releases are not obeyed: " + Causes.of(e) + "."));
            }
            return SETTLED;
        }
    }

    /** @return whether every Release has come to rest */
    private boolean round(Releases store) throws InterruptedException {
        if (!store.equals(watched)) {
            watch.close();
            watch = store.watch(this::wake);
            watched = store;
        }
        List<JsonNode> objects = store.list();
        List<Release> all =
                objects.stream().map(Release::of).map(ReleaseRules::begin).toList();
        forgetAllBut(all);
        Map<String, String> live = all.isEmpty() ? Map.of() : store.hosts();
        if (!all.isEmpty() && !live.containsKey(store.self())) {
            return false;
        }
        if (!all.isEmpty() && !live.keySet().containsAll(lastLive)) {
            holdUntil = System.nanoTime() + TAKE_OVER.toNanos();
        }
        lastLive = live.keySet();
        boolean settled = true;
        List<String> found = new ArrayList<>();
        List<Release> governing = new ArrayList<>();
        for (int i = 0; i < all.size(); i++) {
            Release release = all.get(i);
            ReleaseAttempt attempt = attempts.computeIfAbsent(release.uid(), uid -> new ReleaseAttempt(tools, release));
            Release.Host own = step(attempt, release, all, live, store.self());
            Status next = ReleaseRules.next(
                    release,
                    own,
                    attempt.target(),
                    live,
                    tools.services().clock().instant());
            boolean moving = next.phase() == Release.Phase.Rolling || own.state() == State.Fetched;
            settled &=
                    own.state() != State.Fetching && (!moving || release.spec().paused());
            if (next.phase().serves() && !release.status().phase().serves()) {
                // Before the status says so, or a host with the older jar could take over from one that ends in
                // between.
                attempt.makeWanted();
            }
            if (!next.equals(Release.of(objects.get(i)).status())) {
                // The watch brings the next round, whoever has written.
                store.writeStatus(((ObjectNode) objects.get(i))
                        .set("status", JsonMapper.shared().valueToTree(next)));
            }
            if (release.with(next).governs()
                    && own.state() != State.Conflict
                    && own.state() != State.SourceNotAllowed) {
                governing.add(release.with(next));
            }
            if (!own.message().isEmpty()) {
                found.add("Release " + release.name() + ": " + own.message());
            }
        }
        obeyed = List.copyOf(governing);
        report(List.copyOf(found));
        return settled;
    }

    private Release.Host step(
            ReleaseAttempt attempt, Release release, List<Release> all, Map<String, String> live, String self)
            throws InterruptedException {
        int wave = System.nanoTime() - holdUntil < 0 ? 0 : ReleaseRules.allowedWave(release, live);
        ReleaseAttempt.Report report;
        try {
            report = attempt.step(release, all, wave);
        } catch (DeployException e) {
            report = new ReleaseAttempt.Report(State.Failed, String.valueOf(e.getMessage()));
        }
        String message = report.message();
        return new Release.Host(
                live.getOrDefault(self, ""),
                self,
                tools.inventory().mainLabel(release.status().bundle()),
                report.state(),
                report.wave(),
                report.waves(),
                message.substring(0, Math.min(message.length(), LONGEST_MESSAGE)));
    }

    /** Ends the attempts that are no longer in any status. */
    private void forgetAllBut(List<Release> all) throws InterruptedException {
        releases = all;
        obeyed = obeyed.stream()
                .filter(old -> all.stream().anyMatch(now -> now.uid().equals(old.uid())))
                .toList();
        for (ReleaseAttempt attempt : List.copyOf(attempts.values())) {
            Release before = attempt.release();
            Status now = all.stream()
                    .filter(release -> release.uid().equals(before.uid()))
                    .map(Release::status)
                    .findAny()
                    .orElse(null);
            if (now == null || now.attempt() != before.status().attempt()) {
                attempts.remove(before.uid());
                try (attempt) {
                    attempt.supersede(now);
                }
            }
        }
    }

    private void report(List<String> found) {
        found.stream().filter(problem -> !problems.contains(problem)).forEach(LOG::warn);
        problems = found;
    }
}
