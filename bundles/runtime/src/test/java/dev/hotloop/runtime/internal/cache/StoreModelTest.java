package dev.hotloop.runtime.internal.cache;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.charset.StandardCharsets;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;

/**
 * Plays a server whose watch lags by any amount and is sometimes replaced by a list, or raced by a list of one cluster.
 * Clusters are excluded and included, as in a take-over. The server's revision is the only
 * clock. The keys differ only in their cluster or their name.
 */
class StoreModelTest {
    private static final List<Key> KEYS = List.of(new Key("a", "", "x"), new Key("b", "", "x"), new Key("a", "", "y"));

    enum Action {
        OTHERS_WRITE,
        OTHERS_DELETE,
        OWN_WRITE,
        OWN_DELETE,
        EVENT_ARRIVES,
        RELIST,
        CATCH_UP_BEGINS,
        CLUSTER_IS_LISTED,
        CLUSTER_LIST_ARRIVES,
        EXCLUDE,
        INCLUDE
    }

    record Step(Action action, Key key) {}

    @Property(seed = "20261225", tries = 3000)
    void aReaderNeverSeesAStateOlderThanItsOwnWriteOrItsTakeOver(@ForAll("histories") List<Step> history) {
        World world = new World();
        for (Step step : history) {
            world.take(step);
            world.ownVersions.forEach((key, version) -> {
                if (world.store.leavesToServer(key.cluster())) {
                    return;
                }
                Stored read = world.store.get(key);
                if (read != null) {
                    assertThat(read.version()).isGreaterThanOrEqualTo(version);
                } else {
                    assertThat(world.deletedAt.get(key)).isGreaterThanOrEqualTo(version);
                }
            });
            assertThat(world.store.list("a"))
                    .containsExactlyInAnyOrderElementsOf(KEYS.stream()
                            .filter(key -> key.cluster().equals("a"))
                            .map(world.store::get)
                            .filter(Objects::nonNull)
                            .toList());
        }
    }

    @Property(seed = "20261226", tries = 3000)
    void storeAndListenersEndAsTheServerIs(@ForAll("histories") List<Step> history) {
        World world = new World();
        history.forEach(world::take);
        for (Action action : List.of(Action.INCLUDE, Action.CLUSTER_IS_LISTED, Action.CLUSTER_LIST_ARRIVES)) {
            for (int i = 0; i <= history.size(); i++) {
                KEYS.forEach(key -> world.take(new Step(action, key)));
            }
        }
        world.events.forEach(Runnable::run);

        assertThat(world.faults).isEmpty();
        for (Key key : KEYS) {
            assertThat(stamp(world.store.get(key))).isEqualTo(stamp(world.server.get(key)));
            assertThat(stamp(world.heard.get(key))).isEqualTo(stamp(world.server.get(key)));
        }
        assertThat(world.store.size()).isEqualTo(world.server.size());
        assertThat(world.budget.usage().values().stream()
                        .mapToInt(Usage::objects)
                        .sum())
                .isEqualTo(world.server.size());
        KEYS.forEach(key -> world.store.forget(key.cluster()));
        assertThat(world.budget.usage()).isEmpty();
    }

    @Provide
    Arbitrary<List<Step>> histories() {
        Arbitrary<Action> actions =
                Arbitraries.oneOf(Arbitraries.of(Action.class), Arbitraries.just(Action.EVENT_ARRIVES));
        return Combinators.combine(actions, Arbitraries.of(KEYS))
                .as(Step::new)
                .list()
                .ofMaxSize(60);
    }

    private static Long stamp(Stored object) {
        return object == null ? null : object.stamp();
    }

    private static final class World {
        /** Has room for about two objects, so the histories mix whole objects with ones held by identity. */
        final Budget budget = new Budget(() -> 600, () -> Long.MAX_VALUE);

        final Store store = new Store(budget, View.WHOLE, new Packer());
        final Map<Key, Stored> server = new HashMap<>();
        final Map<Key, Long> uids = new HashMap<>();
        final Map<Key, Long> deletedAt = new HashMap<>();
        final Map<Key, Long> ownVersions = new HashMap<>();
        final Map<Key, Stored> heard = new HashMap<>();
        final Deque<Runnable> events = new ArrayDeque<>();
        final Deque<CatchUp> catchUps = new ArrayDeque<>();
        final Deque<Runnable> clusterLists = new ArrayDeque<>();
        /** The store would only log a listener's failure. */
        final List<AssertionError> faults = new ArrayList<>();

        long revision = 1;

        World() {
            store.subscribe(change -> {
                try {
                    hear(change);
                } catch (AssertionError fault) {
                    faults.add(fault);
                }
            });
            store.replace(List.of(), revision);
        }

        void take(Step step) {
            Key key = step.key;
            switch (step.action) {
                case OTHERS_WRITE -> write(key);
                case OTHERS_DELETE -> delete(key);
                case OWN_WRITE -> {
                    store.confirm(write(key));
                    ownVersions.put(key, revision);
                }
                case OWN_DELETE -> {
                    Stored believed = store.get(key);
                    Stored actual = server.get(key);
                    if (believed != null && actual != null && believed.uid() == actual.uid()) {
                        delete(key);
                        store.confirmGone(believed);
                        ownVersions.put(key, revision);
                    }
                }
                case EVENT_ARRIVES -> {
                    if (!events.isEmpty()) {
                        events.remove().run();
                    }
                }
                case RELIST -> {
                    events.clear();
                    store.beginList();
                    store.replace(List.copyOf(server.values()), revision);
                }
                case CATCH_UP_BEGINS -> {
                    store.beginCatchUp(key.cluster(), CatchUp.NOW, List.of());
                    catchUps.addAll(store.takeCatchUps());
                }
                case EXCLUDE -> {
                    store.exclude(key.cluster());
                    heard.keySet().removeIf(other -> other.cluster().equals(key.cluster()));
                    assertThat(budget.usage()).doesNotContainKey(key.cluster());
                }
                case INCLUDE -> {
                    for (Key other : KEYS) {
                        Long latest = server.containsKey(other)
                                ? (Long) server.get(other).version()
                                : deletedAt.get(other);
                        if (latest != null && other.cluster().equals(key.cluster()) && store.excludes(key.cluster())) {
                            ownVersions.put(other, latest);
                        }
                    }
                    store.include(key.cluster());
                    catchUps.addAll(store.takeCatchUps());
                }
                case CLUSTER_IS_LISTED -> {
                    CatchUp catchUp = catchUps.poll();
                    if (catchUp != null) {
                        Listing listing = new Listing(
                                server.values().stream()
                                        .filter(object -> object.key().cluster().equals(catchUp.cluster()))
                                        .toList(),
                                String.valueOf(revision),
                                Set.of());
                        clusterLists.add(() -> store.complete(catchUp, listing));
                    }
                }
                case CLUSTER_LIST_ARRIVES -> {
                    if (!clusterLists.isEmpty()) {
                        clusterLists.remove().run();
                    }
                }
            }
        }

        /** Each object is added once, changed only forwards, and deleted before its successor is added. */
        private void hear(Change change) {
            Stored object = change.object();
            if (store.excludes(object.key().cluster())) {
                assertThat(change.type()).isIn(Change.Type.CREATED, Change.Type.DELETED);
                return;
            }
            Stored before =
                    change.type() == Change.Type.DELETED ? heard.remove(object.key()) : heard.put(object.key(), object);
            switch (change.type()) {
                case KNOWN, LISTED, CREATED -> assertThat(before).isNull();
                case CHANGED -> {
                    assertThat(stamp(change.before())).isEqualTo(stamp(before));
                    assertThat(object.uid()).isEqualTo(before.uid());
                    assertThat(object.version()).isGreaterThan(before.version());
                }
                case DELETED, UNBOUND -> assertThat(object.uid()).isEqualTo(before.uid());
            }
        }

        private Stored write(Key key) {
            uids.putIfAbsent(key, revision);
            Stored object = next(key);
            server.put(key, object);
            events.add(() -> store.put(object));
            return object;
        }

        private void delete(Key key) {
            if (server.remove(key) != null) {
                Stored last = next(key);
                uids.remove(key);
                deletedAt.put(key, revision);
                events.add(() -> store.remove(last));
            }
        }

        private Stored next(Key key) {
            String json = "{\"metadata\":{\"name\":\"%s\",\"uid\":\"u%d\",\"resourceVersion\":\"%d\"}}"
                    .formatted(key.name(), uids.get(key), ++revision);
            return Scanner.scan(json.getBytes(StandardCharsets.UTF_8), key.cluster());
        }
    }
}
