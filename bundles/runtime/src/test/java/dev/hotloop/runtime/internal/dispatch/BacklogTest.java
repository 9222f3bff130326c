package dev.hotloop.runtime.internal.dispatch;

import static dev.hotloop.runtime.internal.dispatch.FakeCluster.PART;
import static dev.hotloop.runtime.internal.dispatch.FakeCluster.WIDGET;
import static dev.hotloop.runtime.internal.dispatch.FakeHost.widgets;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.hotloop.runtime.Request;
import dev.hotloop.runtime.Workspaces;
import dev.hotloop.runtime.internal.cache.Change;
import dev.hotloop.runtime.internal.cache.Key;
import dev.hotloop.runtime.internal.cache.Stored;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** What waits is bounded for each workspace, and no wake-up is lost with it. */
class BacklogTest {
    private static final int LARGE = 900_000;

    private final FakeHost host = new FakeHost(Map.of("historyKeys", 10));
    private final FakeCluster cluster = host.cluster;

    @AfterEach
    void close() {
        host.close();
    }

    @Test
    void pastItsBytesAPausedTenantsDeletionsComeWithOnlyTheirMetadata() throws Exception {
        host.register(
                1,
                widgets()
                        .gone((request, last, client) -> host.log.add(
                                last.metadata().uid() + (last.json().has("spec") ? " whole" : " trimmed"))));
        host.disable(Workspaces.ALL);
        for (int i = 0; i < 20; i++) {
            comeAndGo("big", "w" + i, LARGE);
        }
        comeAndGo("other", "x", LARGE);

        host.disable(Workspaces.matching("root:other"));
        for (int i = 0; i < 20; i++) {
            host.expect("w" + i + (i < Tombstones.MOST_BYTES / LARGE ? " whole" : " trimmed"));
        }
        host.disable(Workspaces.NONE);
        host.expect("x whole");
    }

    @Test
    void pastItsCountOnlyObjectsThatWereNeverReconciledAreLeftOut() throws Exception {
        host.register(1, widgets().gone((request, last, client) -> host.log.add(last.name())));
        Stored seen = cluster.objectIn("t", "seen", 1, 0);
        cluster.put(WIDGET, seen);
        host.expect("v1 seen");
        await().until(() -> host.scheduler().statuses().isEmpty());
        host.disable(Workspaces.ALL);
        for (int i = 0; i < Tombstones.MOST + 50; i++) {
            comeAndGo("t", "w" + i, 0);
        }
        cluster.delete(WIDGET, seen);
        assertThat(host.scheduler().load().queued()).isEqualTo(Tombstones.MOST + 1);

        host.disable(Workspaces.NONE);

        await().atMost(Duration.ofSeconds(60)).until(() -> host.log.contains("seen"));
        assertThat(host.log).hasSize(Tombstones.MOST + 1);
    }

    @Test
    void whileGoneFailsNoMoreThanItsCountWaitForIt() throws Exception {
        AtomicBoolean broken = new AtomicBoolean(true);
        host.register(1, widgets().gone((request, last, client) -> {
            if (broken.get()) {
                host.log.add("failed");
                throw new IllegalStateException("broken");
            }
            host.log.add(last.name());
        }));
        Stored first = cluster.objectIn("t", "first", 1, 0);
        Stored late = cluster.objectIn("t", "late", 1, 0);
        cluster.put(WIDGET, first);
        cluster.put(WIDGET, late);
        await().until(() -> host.log.contains("v1 late"));
        cluster.delete(WIDGET, first);
        await().until(() -> host.log.contains("failed"));
        host.disable(Workspaces.ALL);
        for (int i = 1; i < Tombstones.MOST; i++) {
            comeAndGo("t", "w" + i, 0);
        }

        cluster.delete(WIDGET, late);
        broken.set(false);
        host.disable(Workspaces.NONE);

        await().atMost(Duration.ofSeconds(60))
                .until(() -> host.scheduler().statuses().isEmpty());
        assertThat(host.log).contains("first", "w1").doesNotContain("late");
    }

    @Test
    void aMapperThatFellBehindGetsTheNewestStateAndWhatSkippedStatesNamedIsWoken() throws Exception {
        CountDownLatch release = new CountDownLatch(1);
        cluster.put(WIDGET, "t", "a");
        host.register(1, widgets().watches(PART, (source, part) -> {
            try {
                release.await();
            } catch (InterruptedException e) {
                throw new AssertionError(e);
            }
            if (part.json().at("/metadata/resourceVersion").asString().equals("30")) {
                host.log.add("newest");
            }
            return List.of();
        }));
        host.expect("v1 a");

        for (int version = 1; version <= 30; version++) {
            cluster.put(PART, cluster.objectIn("t", "p", version, LARGE));
        }
        release.countDown();

        host.expect("newest", "v1 a");
    }

    @Test
    void aBacklogKeepsABoundedNumberOfStatesAndNames() {
        MapperBacklog backlog = new MapperBacklog();
        backlog.path = "root:t";
        for (int i = 0; i < 2 * MapperBacklog.MOST_NAMES; i++) {
            Stored object = cluster.objectIn("t", "p" + i, 1, 0);
            backlog.add(null, new Change(Change.Type.CREATED, object));
            backlog.add(null, new Change(Change.Type.DELETED, object));
        }

        List<MapperBacklog.Item> items =
                Stream.generate(backlog::poll).takeWhile(Objects::nonNull).toList();

        assertThat(items).filteredOn(MapperBacklog.Event.class::isInstance).hasSize(MapperBacklog.MOST_EVENTS);
        assertThat(items).filteredOn(MapperBacklog.Named.class::isInstance).hasSize(MapperBacklog.MOST_NAMES + 1);
        assertThat(items)
                .contains(
                        new MapperBacklog.Gap(false),
                        new MapperBacklog.Named(null, new Key("t", "", Request.ALL), Change.Type.DELETED, false));
    }

    @Test
    void aFloodErasesOnlyItsOwnHistory() {
        host.register(1, widgets());
        RunHistory history = host.registry.slots().get(0).history();
        cluster.put(WIDGET, "quiet", "a");
        await().until(() -> history.reconciles() == 1);

        for (int i = 0; i < 50; i++) {
            cluster.put(WIDGET, "flood", "w" + i);
        }
        await().until(() -> history.reconciles() == 51);

        assertThat(history.of(new Key("quiet", "", "a"))).hasSize(1);
        assertThat(history.of(new Key("flood", "", "w40"))).isEmpty();
        assertThat(history.of(new Key("flood", "", "w41"))).hasSize(1);
    }

    private void comeAndGo(String tenant, String name, int padding) {
        Stored object = cluster.objectIn(tenant, name, 1, padding);
        cluster.put(WIDGET, object);
        cluster.delete(WIDGET, object);
    }
}
