package dev.hotloop.runtime.internal.queue;

import static org.assertj.core.api.Assertions.assertThat;

import dev.hotloop.runtime.internal.cache.Key;
import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;

/** Runs random histories against the queue and against a model that knows only which keys are owed a run, and when. */
class WorkQueueModelTest {
    private static final List<String> ROUTES = List.of("old", "new");
    private static final List<String> CLUSTERS = List.of("a", "b", "c");

    @Property(seed = "20261225", tries = 2000)
    void everyKeyThatIsOwedARunGetsOneAtATimeFromItsRouteAndNoOtherDoes(@ForAll("histories") List<Step> history) {
        World world = new World();
        for (Step step : history) {
            step.action.accept(world);
            world.check();
        }
        world.settle();

        assertThat(world.queue.all()).isEmpty();
        assertThat(world.queue.nextDue()).isEmpty();
        assertThat(world.queue.failing()).isZero();
    }

    @Provide
    Arbitrary<List<Step>> histories() {
        Arbitrary<String> clusters = Arbitraries.of(CLUSTERS);
        Arbitrary<String> routes = Arbitraries.of(ROUTES);
        Arbitrary<Key> keys =
                Combinators.combine(clusters, Arbitraries.of("x", "y")).as((in, name) -> new Key(in, "", name));
        Arbitrary<Duration> delays = Arbitraries.integers().between(1, 5).map(Duration::ofSeconds);
        Arbitrary<Next> endings = Arbitraries.oneOf(
                Arbitraries.just(new Next.Rest()),
                Arbitraries.just(new Next.Again(Wake.fresh("again"))),
                delays.map(delay -> new Next.Later(delay, Wake.replay("refresh"))),
                delays.map(delay -> new Next.Retry(delay, Duration.ZERO, Set.of())));
        Arbitrary<Wake> wakes = Arbitraries.of(Wake.fresh("changed"), Wake.replay("listed"));
        Arbitrary<Step> add = Combinators.combine(keys, wakes)
                .as((key, wake) -> new Step("add " + key.cluster() + key, world -> world.add(key, wake)));
        Arbitrary<Step> take = routes.map(route -> new Step("take " + route, world -> world.take(route)));
        Arbitrary<Step> finish = Combinators.combine(keys, endings)
                .as((key, next) -> new Step("finish " + key.cluster() + key + next, world -> world.finish(key, next)));
        Arbitrary<Step> pass = delays.map(time -> new Step("pass " + time, world -> world.pass(time)));
        Arbitrary<Step> move = Combinators.combine(clusters, routes.injectNull(0.2))
                .as((in, route) -> new Step("route " + in + " to " + route, world -> world.move(in, route)));
        return Arbitraries.oneOf(add, add, take, take, finish, finish, finish, pass, move)
                .list()
                .ofMinSize(10)
                .ofMaxSize(120);
    }

    record Step(String name, Consumer<World> action) {
        @Override
        public String toString() {
            return name;
        }
    }

    static final class World {
        /** Close to overflow, as System.nanoTime may be. */
        long now = Long.MAX_VALUE - Duration.ofSeconds(10).toNanos();

        final Map<String, String> routes = new HashMap<>(Map.of("a", "old", "b", "old", "c", "new"));
        final WorkQueue<String> queue = new WorkQueue<>(routes::get, () -> now, () -> {});
        final Set<Key> owed = new HashSet<>();
        final Set<Key> running = new HashSet<>();
        final Map<Key, Long> due = new HashMap<>();
        final Map<Key, Integer> failures = new HashMap<>();

        void add(Key key, Wake wake) {
            queue.add(key, wake);
            if (routes.containsKey(key.cluster())) {
                owed.add(key);
                due.remove(key);
            }
        }

        boolean take(String route) {
            List<Key> candidates = owed.stream()
                    .filter(key -> !running.contains(key) && route.equals(routes.get(key.cluster())))
                    .toList();
            assertThat(queue.has(route)).isEqualTo(!candidates.isEmpty());
            WorkQueue.Item item = queue.take(route);
            if (candidates.isEmpty()) {
                assertThat(item).isNull();
                return false;
            }
            assertThat(item.key()).isIn(candidates);
            assertThat(item.failures()).isEqualTo(failures.getOrDefault(item.key(), 0));
            owed.remove(item.key());
            running.add(item.key());
            return true;
        }

        void finish(Key key, Next next) {
            if (!running.remove(key)) {
                return;
            }
            queue.finish(key, next);
            if (!routes.containsKey(key.cluster())) {
                owed.remove(key);
                failures.remove(key);
            } else if (next instanceof Next.Again) {
                owed.add(key);
            } else if (next instanceof Next.Retry retry) {
                failures.merge(key, 1, Integer::sum);
                schedule(key, retry.delay());
            } else {
                failures.remove(key);
                if (next instanceof Next.Later later) {
                    schedule(key, later.delay());
                }
            }
        }

        void pass(Duration time) {
            now += time.toNanos();
            queue.fireTimers();
            due.entrySet().removeIf(timer -> timer.getValue() - now <= 0 && owed.add(timer.getKey()));
        }

        void move(String cluster, String route) {
            routes.compute(cluster, (in, before) -> route);
            queue.reroute(cluster);
            if (route == null) {
                List.of(owed, due.keySet(), failures.keySet())
                        .forEach(keys -> keys.removeIf(key -> key.cluster().equals(cluster) && !running.contains(key)));
            }
        }

        void check() {
            assertThat(queue.queued())
                    .isEqualTo(
                            owed.stream().filter(key -> !running.contains(key)).count());
            assertThat(queue.failing()).isEqualTo(failures.size());
            assertThat(queue.nextDue().stream().map(at -> at - now).min())
                    .isEqualTo(due.values().stream().mapToLong(at -> at - now).min());
        }

        void settle() {
            do {
                List.copyOf(running).forEach(key -> finish(key, new Next.Rest()));
                pass(Duration.ofMinutes(1));
            } while (ROUTES.stream().anyMatch(this::take));
        }

        private void schedule(Key key, Duration delay) {
            if (!owed.contains(key)) {
                due.put(key, now + delay.toNanos());
            }
        }
    }
}
