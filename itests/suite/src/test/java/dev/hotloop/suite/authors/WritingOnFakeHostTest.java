package dev.hotloop.suite.authors;

import static org.assertj.core.api.Assertions.assertThat;

import dev.hotloop.runtime.Client;
import dev.hotloop.runtime.Condition;
import dev.hotloop.runtime.Controller;
import dev.hotloop.runtime.Definition;
import dev.hotloop.runtime.Kind;
import dev.hotloop.runtime.Meta;
import dev.hotloop.runtime.Reconciler;
import dev.hotloop.runtime.Result;
import dev.hotloop.runtime.TerminalException;
import dev.hotloop.runtime.Untyped;
import dev.hotloop.runtime.fabric8.Fabric8;
import dev.hotloop.suite.authors.shelves.Shelf;
import dev.hotloop.testkit.FakeHost;
import dev.hotloop.testkit.Workspace;
import io.fabric8.kubernetes.api.model.ConfigMap;
import io.fabric8.kubernetes.api.model.Event;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** What only a clock that stands still can show: that nothing more is run or written. */
class WritingOnFakeHostTest {
    @RegisterExtension
    final FakeHost host = FakeHost.with();

    private final AtomicInteger runs = new AtomicInteger();

    @Test
    void reportingAFailureDoesNotEndItsBackOff(Workspace workspace) {
        run((request, shelf, client) -> {
            throw new IllegalStateException("Failure " + runs.incrementAndGet());
        });
        Shelf shelf = workspace.create(Shelf.of("a"));

        awaitMessage(workspace, shelf, "Failure 1");
        host.advance(Duration.ofMinutes(1));
        awaitMessage(workspace, shelf, "Failure 2");
    }

    @Test
    void aTerminalErrorIsRunAgainOnlyForAChange(Workspace workspace) {
        run((request, shelf, client) -> {
            throw new TerminalException("Failure " + runs.incrementAndGet());
        });
        Shelf shelf = workspace.create(Shelf.of("a"));

        host.advance(Duration.ofDays(1));
        awaitMessage(workspace, shelf, "Failure 1");
        workspace.edit(shelf, now -> now.holding("book"));
        awaitMessage(workspace, shelf, "Failure 2");
    }

    @Test
    void sayingTheSameAgainWritesNothing(Workspace workspace) {
        run((request, shelf, client) -> {
            runs.incrementAndGet();
            Untyped child = Untyped.of(Kind.of(ConfigMap.class), Meta.named("a").withNamespace("default"));
            client.applyChildren(shelf, List.of(child));
            Fabric8.of(client).configMaps().withName("a").patch("{\"data\": {\"by\": \"fabric8\"}}");
            Condition ready = Condition.of("Ready", true, "Stocked", "").on(shelf);
            client.applyStatus(shelf, new Shelf.Status("aisle 1", List.of(ready)));
            client.setCondition(shelf, Condition.of("Dusty", false, "Dusted", ""));
            return Result.refreshAfter(Duration.ofMinutes(1));
        });
        workspace.create(Shelf.of("a"));
        host.runUntilIdle();
        long writes = host.writes();
        int before = runs.get();

        host.advance(Duration.ofMinutes(3));
        assertThat(runs).hasValue(before + 3);
        assertThat(host.writes()).isEqualTo(writes);
        workspace.await(
                ConfigMap.class,
                "default",
                "a",
                map -> assertThat(map.getData()).containsEntry("by", "fabric8"));
    }

    @Test
    void aChildWithTheLabelsOfAnOwnerThatIsInASetItselfIsPruned(Workspace workspace) {
        run((request, shelf, client) -> {
            Map<String, String> labels = shelf.metadata().labels();
            client.applyChildren(
                    shelf,
                    shelf.spec().items().stream()
                            .map(item ->
                                    Meta.named(item).withNamespace("default").withLabels(labels))
                            .map(meta -> Untyped.of(Kind.of(ConfigMap.class), meta))
                            .toList());
            return Result.done();
        });
        Shelf shelf = workspace.create(Shelf.of("a"));
        workspace.patch(shelf, """
                {"metadata": {"labels": {"children.hotloop.dev/aisles-0": "1"}}, "spec": {"items": ["book"]}}""");
        ConfigMap book = workspace.await(ConfigMap.class, "book");

        workspace.edit(shelf, now -> now.holding("lamp"));

        workspace.awaitGone(book);
    }

    @Test
    void aFloodOfEventsIsLimitedAndTheRestFollows(Workspace workspace) {
        run((request, shelf, client) -> {
            for (int i = 0; i < 1000; i++) {
                client.event(shelf).normal("Counted", "Number " + i);
            }
            return Result.done();
        });
        workspace.create(Shelf.of("a"));

        host.advance(Duration.ofMinutes(5));
        workspace.awaitList(
                Event.class,
                events -> assertThat(events)
                        .extracting(Event::getMessage)
                        .hasSizeBetween(25, 50)
                        .contains("Number 999"));
    }

    @Test
    void onAnotherClusterEachTenantPrunesAndReachesOnlyItsOwn(Workspace one, Workspace other) {
        Definition<Shelf> definition = Definition.of("shelves", Shelf.class).ownsOn("fleet", ConfigMap.class);
        host.run(Controller.of(definition, (request, shelf, client) -> {
            Client fleet = client.on("fleet");
            fleet.applyChildren(
                    shelf,
                    shelf.spec().items().stream()
                            .map(item -> Untyped.of(Kind.of(ConfigMap.class), Meta.named(item)))
                            .toList());
            String seen = Fabric8.of(fleet).configMaps().inAnyNamespace().list().getItems().stream()
                    .map(map -> map.getMetadata().getName())
                    .toList()
                    .toString();
            Fabric8.of(fleet).configMaps().withName("book").patch("{\"data\": {\"seen\": \"" + seen + "\"}}");
            return Result.done();
        }));
        other.create(Shelf.of("a", "book", "vase"));
        Shelf shelf = one.create(Shelf.of("a", "book", "lamp", "vase"));
        host.runUntilIdle();

        one.edit(shelf, now -> now.holding("book", "lamp"));
        host.runUntilIdle();
        assertThat(seenBy(one)).isEqualTo("[book, lamp]");
        assertThat(seenBy(other)).isEqualTo("[book, vase]");
    }

    private String seenBy(Workspace tenant) {
        return host.on("fleet", tenant).list(ConfigMap.class).stream()
                .filter(map -> map.getMetadata().getName().equals("book"))
                .findAny()
                .orElseThrow()
                .getData()
                .get("seen");
    }

    private void run(Reconciler<Shelf> reconciler) {
        Definition<Shelf> definition = Definition.of("shelves", Shelf.class)
                .owns(ConfigMap.class)
                .onEveryChange()
                .backoff(Duration.ofMinutes(1), Duration.ofMinutes(1))
                .onError((shelf, error, client) ->
                        client.setCondition(shelf, Condition.of("Ready", false, "Failed", error.getMessage())));
        host.run(Controller.of(definition, reconciler));
        // Otherwise the first object could be run twice: for its creation, and in the replay of the start.
        host.runUntilIdle();
    }

    private static void awaitMessage(Workspace workspace, Shelf shelf, String message) {
        workspace.await(
                shelf,
                live -> assertThat(Condition.find(live, "Ready").map(Condition::message))
                        .contains(message));
    }
}
