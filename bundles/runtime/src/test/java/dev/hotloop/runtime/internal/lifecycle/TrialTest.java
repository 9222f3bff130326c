package dev.hotloop.runtime.internal.lifecycle;

import static dev.hotloop.runtime.internal.dispatch.FakeCluster.WIDGET;
import static org.assertj.core.api.Assertions.assertThat;

import dev.hotloop.runtime.Definition;
import dev.hotloop.runtime.Reconciler;
import dev.hotloop.runtime.Result;
import dev.hotloop.runtime.Untyped;
import dev.hotloop.runtime.Workspaces;
import dev.hotloop.runtime.admin.Trial;
import dev.hotloop.runtime.internal.conversion.Conversions;
import dev.hotloop.runtime.internal.dispatch.FakeHost;
import dev.hotloop.runtime.internal.dispatch.Invocation;
import dev.hotloop.runtime.internal.routing.Disabled;
import dev.hotloop.runtime.internal.routing.Policy;
import dev.hotloop.runtime.internal.routing.Route;
import dev.hotloop.runtime.internal.routing.Share;
import dev.hotloop.runtime.internal.routing.Waves;
import dev.hotloop.runtime.internal.support.Signal;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** Version 2 goes on trial against version 1, in twenty workspaces with one object each. */
class TrialTest {
    static final List<String> PATHS = Waves.over(
                    IntStream.range(0, 20).mapToObj(i -> "root:t" + i).toList(), false)
            .paths();
    static final Reconciler<Untyped> GOOD = (request, object, client) -> Result.done();
    static final Reconciler<Untyped> THROWS = (request, object, client) -> {
        throw new IllegalStateException("smudged");
    };

    final FakeHost host = new FakeHost();
    final Signal changed = new Signal();
    final Set<String> reached = ConcurrentHashMap.newKeySet();
    final Semaphore gate = new Semaphore(0);
    /** Only the tests of hangs make it short, since a busy machine can hold up any run. */
    Duration hang = Duration.ofMinutes(1);

    Trial trial;

    @AfterEach
    void close() {
        gate.release(100);
        trial.close();
        host.close();
    }

    @Test
    void aGoodVersionGetsEachWaveOnlyWhenThatIsAllowed() throws InterruptedException {
        start(FakeHost.widgets(), GOOD, GOOD);

        trial.allow(2);
        await(status -> status.passed() == 2);
        assertThat(reached).containsExactlyInAnyOrderElementsOf(PATHS.subList(0, 5));
        assertThat(servedBy(2)).isEqualTo(PATHS.subList(0, 5));

        trial.allow(3);
        await(Trial.Status::settled);
        assertThat(reached).hasSize(20);
        assertThat(servedBy(2)).isEqualTo(PATHS);
    }

    @Test
    void aVersionThatThrowsReachesOneWorkspaceAndLosesIt() throws InterruptedException {
        start(FakeHost.widgets(), GOOD, THROWS);

        assertThat(failure().reason()).contains(PATHS.get(0), "smudged");
        assertThat(reached).containsExactly(PATHS.get(0));
    }

    @Test
    void aShardedHostHasWavesOverWorkspacesThatItDoesNotCacheAndListsThemBeforeItJudges() throws InterruptedException {
        runOld(FakeHost.widgets(), GOOD);
        Semaphore asked = new Semaphore(0);
        host.cluster.uncached = cluster -> {
            asked.release();
            return true;
        };
        host.registry.apply(new Policy(Workspaces.ALL, Disabled.NOTHING, Map.of(), Share.NONE));
        startNew(FakeHost.widgets(), THROWS);
        assertThat(trial.status().elsewhere()).isTrue();

        host.disable(Workspaces.NONE);
        asked.drainPermits();
        trial.allow(Integer.MAX_VALUE);
        assertThat(asked.tryAcquire(3, 30, TimeUnit.SECONDS)).isTrue();
        assertThat(trial.status().wave()).isZero();
        host.cluster.uncached = cluster -> false;

        assertThat(failure().reason()).contains("smudged");
        assertThat(reached).hasSize(1);
    }

    @Test
    void aFirstWaveThatProvesNothingIsNotFollowedByALargerStep() throws InterruptedException {
        start(FakeHost.widgets(), failingIn(PATHS.get(0)), THROWS);

        assertThat(failure().reason()).contains(PATHS.get(1));
        assertThat(reached).containsExactlyInAnyOrderElementsOf(PATHS.subList(0, 2));
    }

    @Test
    void aTenantWhoseObjectFailsUnderBothVersionsStopsNothing() throws InterruptedException {
        start(FakeHost.widgets(), failingIn(PATHS.get(0)), failingIn(PATHS.get(0)));

        trial.allow(3);

        assertThat(await(Trial.Status::settled).failure()).isNull();
        assertThat(servedBy(2)).isEqualTo(PATHS);
    }

    @Test
    void aTenantWhoseObjectWasNotConvertedStopsNothing() throws InterruptedException {
        start(FakeHost.widgets(), GOOD, (request, object, client) -> {
            if (request.workspace().equals(PATHS.get(0))) {
                Conversions.requireConverted(object.metadata().withAnnotation(Conversions.UNCONVERTED, "too big"));
            }
            return Result.done();
        });

        trial.allow(3);

        assertThat(await(status -> status.settled() || status.failure() != null).failure())
                .isNull();
        assertThat(servedBy(2)).isEqualTo(PATHS);
    }

    @Test
    void aVersionThatHangsIsStopped() throws InterruptedException {
        hang = Duration.ofSeconds(1);
        start(FakeHost.widgets(), GOOD, (request, object, client) -> {
            gate.acquire();
            return Result.done();
        });

        assertThat(failure().reason()).contains("it hung");
        assertThat(reached).containsExactly(PATHS.get(0));
    }

    @Test
    void aVersionThatHangsAndIgnoresItsInterruptIsStopped() throws InterruptedException {
        hang = Duration.ofSeconds(1);
        start(FakeHost.widgets(), GOOD, (request, object, client) -> {
            gate.acquireUninterruptibly();
            return Result.done();
        });

        assertThat(failure().reason()).contains("it hung");
        assertThat(reached).containsExactly(PATHS.get(0));
    }

    @Test
    void aVersionWithStateRunsAnObjectOnlyWhileItHasTheWorkspace() throws InterruptedException {
        String first = PATHS.get(0);
        List<Boolean> oldHadIt = new CopyOnWriteArrayList<>();
        List<Boolean> handOvers = new CopyOnWriteArrayList<>();
        start(
                FakeHost.widgets().onHandOver(paths -> handOvers.add(paths.test(first))),
                (request, object, client) -> {
                    if (reached.contains(request.workspace())) {
                        oldHadIt.add(host.registry.slots().get(0).assignment().route(first) instanceof Route.To to
                                && to.version().bundleId() == 1);
                    }
                    return Result.done();
                },
                THROWS);

        assertThat(failure().reason()).contains("smudged");
        assertThat(oldHadIt).isNotEmpty().containsOnly(true);
        assertThat(handOvers).filteredOn(moved -> moved).hasSizeGreaterThanOrEqualTo(4);
        assertThat(reached).containsExactly(first);
    }

    @Test
    void aGoneThatOnlyTheOldVersionGetsThroughFailsTheVersion() throws InterruptedException {
        runOld(FakeHost.widgets().gone((request, last, client) -> {}), GOOD);
        startNew(
                FakeHost.widgets().gone((request, last, client) -> {
                    throw new IllegalStateException("smudged");
                }),
                GOOD);
        trial.allow(3);
        await(Trial.Status::settled);

        // A cure that is slow does not count alone.
        for (int i = 0; i < PATHS.size() && trial.status().failure() == null; i++) {
            long seen = changed.count();
            deleteIn(PATHS.get(i));
            changed.awaitAfter(seen, TimeUnit.SECONDS.toNanos(1));
        }

        assertThat(failure().reason()).contains("smudged");
    }

    @Test
    void anOldVersionWithoutGoneDoesNotUseUpADeletion() throws InterruptedException {
        CountDownLatch calls = new CountDownLatch(6);
        runOld(FakeHost.widgets(), GOOD);
        startNew(
                FakeHost.widgets().gone((request, last, client) -> {
                    calls.countDown();
                    if (calls.getCount() > 0) {
                        throw new IllegalStateException("not yet");
                    }
                }),
                GOOD);
        trial.allow(3);
        await(Trial.Status::settled);

        deleteIn(PATHS.get(0));

        assertThat(calls.await(30, TimeUnit.SECONDS)).isTrue();
        assertThat(trial.status().failure()).isNull();
    }

    @Test
    void anOldVersionIsNotRunOutsideItsWorkspaces() throws InterruptedException {
        CountDownLatch failures = new CountDownLatch(6);
        runOld(FakeHost.widgets().inWorkspaces(PATHS::contains), (request, object, client) -> {
            if (!PATHS.contains(request.workspace())) {
                host.log.add("the old version ran " + request);
            }
            return Result.done();
        });
        startNew(FakeHost.widgets(), (request, object, client) -> {
            if (PATHS.contains(request.workspace())) {
                return Result.done();
            }
            failures.countDown();
            throw new IllegalStateException("the tenant's own fault");
        });
        trial.allow(3);
        await(Trial.Status::settled);

        host.cluster.put(WIDGET, "other", "widget");

        assertThat(failures.await(30, TimeUnit.SECONDS)).isTrue();
        assertThat(host.log).isEmpty();
    }

    @Test
    void aNewControllerThatWouldDeleteOnAReplayIsStopped() throws InterruptedException {
        runOld(FakeHost.widgets(), GOOD);
        startNew(Definition.of("janitor", WIDGET), (request, object, client) -> {
            Invocation.current().beforeDelete("Part a", () -> true);
            return Result.done();
        });

        trial.allow(3);

        assertThat(await(status -> status.failure() != null).failure().reason())
                .contains("would delete Part a", "--allow-deletes");
    }

    @Test
    void aNewControllerMayTakeLongerThanTheOldVersionsOthers() throws InterruptedException {
        hang = Duration.ofMillis(100);
        runOld(FakeHost.widgets(), GOOD);
        startNew(Definition.of("backup", WIDGET), (request, object, client) -> {
            if (request.workspace().equals(PATHS.get(0))) {
                Thread.sleep(1500);
                host.log.add("backed up");
            }
            return Result.done();
        });

        trial.allow(1);

        host.expect("backed up");
    }

    private void deleteIn(String path) {
        host.cluster.delete(WIDGET, host.cluster.objectIn(path.substring("root:".length()), "widget", 1, 0));
    }

    private void start(Definition<Untyped> definition, Reconciler<Untyped> old, Reconciler<Untyped> next)
            throws InterruptedException {
        runOld(definition, old);
        startNew(definition, next);
    }

    private void runOld(Definition<Untyped> definition, Reconciler<Untyped> old) throws InterruptedException {
        CountDownLatch ran = new CountDownLatch(PATHS.size());
        Set<String> seen = ConcurrentHashMap.newKeySet();
        host.register(1, quick(definition), (request, object, client) -> {
            if (seen.add(request.workspace())) {
                ran.countDown();
            }
            return old.reconcile(request, object, client);
        });
        PATHS.forEach(path -> host.cluster.put(WIDGET, path.substring("root:".length()), "widget"));
        assertThat(ran.await(30, TimeUnit.SECONDS)).isTrue();
        // A run is in the history, which tells what is usual, before it stops counting as running.
        while (!host.scheduler().load().runningFor().isEmpty()) {
            Thread.yield();
        }
    }

    private void startNew(Definition<Untyped> definition, Reconciler<Untyped> next) {
        host.register(2, quick(definition), (request, object, client) -> {
            reached.add(request.workspace());
            return next.reconcile(request, object, client);
        });
        trial = host.registry.startTrial(
                FakeHost.bundle(2),
                new Trial.Options(2, List.of(1L), Workspaces.ALL, false, false, 3, 10, hang),
                changed::raise);
    }

    private static Definition<Untyped> quick(Definition<Untyped> definition) {
        return definition.backoff(Duration.ofMillis(5), Duration.ofMillis(20));
    }

    private Trial.Failure failure() throws InterruptedException {
        trial.allow(Integer.MAX_VALUE);
        Trial.Failure failure = await(status -> status.failure() != null).failure();
        assertThat(servedBy(1)).isEqualTo(PATHS);
        return failure;
    }

    private Trial.Status await(Predicate<Trial.Status> condition) throws InterruptedException {
        for (long seen = changed.count(); !condition.test(trial.status()); seen = changed.count()) {
            assertThat(changed.awaitAfter(seen, TimeUnit.SECONDS.toNanos(60)))
                    .as("a change after %s", trial.status())
                    .isTrue();
        }
        return trial.status();
    }

    private List<String> servedBy(long bundleId) {
        Slot slot = host.registry.slots().get(0);
        return PATHS.stream()
                .filter(path ->
                        slot.route(path) instanceof Route.To to && to.version().bundleId() == bundleId)
                .toList();
    }

    private static Reconciler<Untyped> failingIn(String path) {
        return (request, object, client) ->
                (request.workspace().equals(path) ? THROWS : GOOD).reconcile(request, object, client);
    }
}
