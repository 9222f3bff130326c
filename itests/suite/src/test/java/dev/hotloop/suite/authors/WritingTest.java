package dev.hotloop.suite.authors;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;
import static org.awaitility.Awaitility.await;

import dev.hotloop.runtime.ApiException;
import dev.hotloop.runtime.Client;
import dev.hotloop.runtime.Condition;
import dev.hotloop.runtime.Controller;
import dev.hotloop.runtime.Definition;
import dev.hotloop.runtime.Kind;
import dev.hotloop.runtime.Meta;
import dev.hotloop.runtime.Owner;
import dev.hotloop.runtime.Reconciler;
import dev.hotloop.runtime.Request;
import dev.hotloop.runtime.Result;
import dev.hotloop.runtime.TerminalException;
import dev.hotloop.runtime.Untyped;
import dev.hotloop.runtime.admin.KeyInfo;
import dev.hotloop.runtime.admin.Run;
import dev.hotloop.suite.authors.shelves.Shelf;
import dev.hotloop.suite.runtime.GadgetJars;
import dev.hotloop.testkit.Hotloop;
import dev.hotloop.testkit.Workspace;
import io.fabric8.kubernetes.api.model.ConfigMap;
import io.fabric8.kubernetes.api.model.Event;
import io.fabric8.kubernetes.api.model.Secret;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

/** Sets of children, conditions, errors and Events, as docs/writing.md describes them. */
class WritingTest {
    private static final Duration PATIENCE = Duration.ofMinutes(1);

    @RegisterExtension
    static final Hotloop hotloop = Hotloop.with().exports("shelves");

    private static Workspace workspace;

    @BeforeAll
    static void install(@TempDir Path folder) throws Exception {
        hotloop.install(GadgetJars.build(folder, "shelves", Shelf.class));
        workspace = hotloop.workspace();
    }

    @Test
    void aSetPrunesItsOwnMembersOfEveryKindAndNothingElse() throws Exception {
        Shelf shelf = workspace.create(Shelf.of("set"));
        Shelf neighbour = workspace.create(Shelf.of("neighbour"));
        Client client = clientOf("first", shelf);
        Client second = clientOf("second", shelf);
        client.applyChild(shelf, map("set-single"));
        client.applyChildren(neighbour, List.of(map("set-neighbours")));
        client.as("other").applyChildren(shelf, List.of(map("set-other-managers")));
        second.applyChildren(shelf, List.of(map("set-seconds"), map("set-shared")));
        List<Untyped> wanted = List.of(map("set-kept"), map("set-dropped"), map("set-shared"), secret("set-secret"));
        List<Untyped> made = client.applyChildren(shelf, wanted);
        Map<String, String> labels = made.get(0).metadata().labels();
        client.create(
                map("set-copy").with("metadata", map("set-copy").metadata().withLabels(labels)));
        assertThat(made)
                .allSatisfy(child -> assertThat(child.metadata().controller().map(Owner::uid))
                        .contains(shelf.metadata().uid()));

        assertThat(client.applyChildren(shelf, wanted))
                .extracting(child -> child.metadata().resourceVersion())
                .isEqualTo(made.stream()
                        .map(child -> child.metadata().resourceVersion())
                        .toList());
        client.applyChildren(shelf, List.of(map("set-kept")));
        assertThat(children("set-"))
                .containsExactlyInAnyOrder(
                        "set-kept",
                        "set-single",
                        "set-neighbours",
                        "set-other-managers",
                        "set-seconds",
                        "set-shared",
                        "set-copy");

        second.applyChildren(shelf, List.of());
        assertThat(children("set-")).hasSize(5).doesNotContain("set-seconds", "set-shared");
    }

    @Test
    void nothingIsPrunedAfterAFailedApplyOrInADryRun() throws Exception {
        Shelf shelf = workspace.create(Shelf.of("failing"));
        Client client = clientOf("failing", shelf);
        client.applyChildren(shelf, List.of(map("failing-old")));
        workspace.create(map("failing-tenants"));

        assertThatThrownBy(() -> client.applyChildren(shelf, List.of(map("failing-tenants"))))
                .isInstanceOf(ApiException.Exists.class);
        assertThatThrownBy(() -> client.applyChildren(shelf, List.of(map("failing-new"), map("failing-new"))))
                .hasMessageContaining("failing-new twice");
        assertThatThrownBy(() -> client.applyChildren(shelf, List.of(Shelf.of("failing-shelf"))))
                .hasMessageContaining("Add owns(Shelf.class)");
        client.dryRun().applyChildren(shelf, List.of());

        assertThat(children("failing-")).containsExactlyInAnyOrder("failing-old", "failing-tenants");
    }

    @Test
    void aTerminalErrorBecomesStatusAndWaitsForAChange() {
        AtomicInteger attempts = new AtomicInteger();
        Definition<Shelf> definition = only("terminal", "terminal")
                .onEveryChange()
                .backoff(Duration.ofMillis(1), Duration.ofMillis(1))
                .onError((shelf, error, client) ->
                        client.setCondition(shelf, Condition.of("Ready", false, "Refused", error.getMessage())));
        run(definition, (request, shelf, client) -> {
            if (shelf.spec().items().contains("anvil")) {
                // Each message differs, so each run writes, and that write must not cause the next run.
                throw new TerminalException("Too heavy, said " + attempts.incrementAndGet());
            }
            Condition ready = Condition.of("Ready", true, "Stocked", "").on(shelf);
            client.applyStatus(shelf, new Shelf.Status("aisle 1", List.of(ready)));
            return Result.done();
        });
        Shelf shelf = workspace.create(Shelf.of("terminal"));
        awaitReady(shelf, true, 1);

        workspace.edit(shelf, now -> now.holding("anvil"));
        assertThat(awaitReady(shelf, false, 2).status().address()).isEqualTo("aisle 1");
        // The watch is in order, so the status write has been heard by the time that this one is handled.
        awaitReady(workspace.create(Shelf.of("terminal-later")), true, 1);
        await().atMost(PATIENCE).until(() -> why("terminal").state().equals("failed"));
        KeyInfo why = why("terminal");
        assertThat(why.nextRun()).isNull();
        assertThat(why.runs().get(0).outcome()).isEqualTo(Run.Outcome.ERROR);
        assertThat(why.runs().get(0).message()).isEqualTo("Too heavy, said " + attempts.get());
        assertThat(why.runs()).extracting(Run::cause).doesNotContain("retry");

        workspace.edit(shelf, now -> now.holding("book"));
        awaitReady(shelf, true, 3);
    }

    @Test
    void aTerminalErrorIsRetriedUntilItHasBeenReported() {
        AtomicInteger reports = new AtomicInteger();
        Definition<Shelf> definition = only("unreported", "unreported")
                .backoff(Duration.ofMillis(1), Duration.ofMillis(1))
                .onError((shelf, error, client) -> {
                    if (reports.incrementAndGet() < 3) {
                        throw new ApiException.Unavailable("The server is away.");
                    }
                });
        run(definition, (request, shelf, client) -> {
            throw new IllegalStateException(new TerminalException("Never"));
        });
        workspace.create(Shelf.of("unreported"));

        await().atMost(PATIENCE).until(() -> why("unreported").state().equals("failed"));
        assertThat(reports).hasValueGreaterThanOrEqualTo(3);
    }

    @Test
    void eventsAreMergedAndOutliveTheVersionThatRecordedThem() throws Exception {
        Shelf shelf = workspace.create(Shelf.of("events"));
        CompletableFuture<Client> opened = new CompletableFuture<>();
        var registration = hotloop.host().run(Controller.of(only("teller", "events"), (request, same, client) -> {
            opened.complete(client);
            return Result.done();
        }));
        Client client = opened.get(1, TimeUnit.MINUTES);
        client.dryRun().event(shelf).normal("Dry", "It is not recorded");
        client.event("no API object").normal("Odd", "It is only logged");
        for (int i = 0; i < 10; i++) {
            client.event(shelf).normal("Dusted", "All clean");
        }
        client.event(shelf).warning("Sagging", "\uD83D\uDCDA".repeat(2000));
        registration.close();

        workspace.awaitList(
                Event.class,
                events -> assertThat(events)
                        .filteredOn(event -> shelf.metadata()
                                .uid()
                                .equals(event.getInvolvedObject().getUid()))
                        .extracting(
                                Event::getType,
                                Event::getReason,
                                Event::getMessage,
                                Event::getCount,
                                Event::getReportingComponent)
                        .containsExactlyInAnyOrder(
                                tuple("Normal", "Dusted", "All clean", 10, "teller"),
                                tuple("Warning", "Sagging", "\uD83D\uDCDA".repeat(1024), 1, "teller")));
    }

    private static Definition<Shelf> only(String controller, String prefix) {
        return Definition.of(controller, Shelf.class).only(shelf -> shelf.name().startsWith(prefix));
    }

    private static void run(Definition<Shelf> definition, Reconciler<Shelf> reconciler) {
        hotloop.host().run(Controller.of(definition, reconciler));
    }

    /** A reconcile's client stays valid for as long as its controller serves the workspace. */
    private static Client clientOf(String controller, Shelf shelf) throws Exception {
        CompletableFuture<Client> opened = new CompletableFuture<>();
        Definition<Shelf> definition =
                only(controller, shelf.name()).owns(ConfigMap.class).owns(Secret.class);
        run(definition, (request, same, client) -> {
            opened.complete(client);
            return Result.done();
        });
        return opened.get(1, TimeUnit.MINUTES);
    }

    private static Shelf awaitReady(Shelf shelf, boolean ready, long generation) {
        return workspace.await(
                shelf,
                live -> assertThat(Condition.find(live, "Ready"))
                        .map(found -> tuple(found.isTrue(), found.observedGeneration()))
                        .contains(tuple(ready, generation)));
    }

    private static KeyInfo why(String name) {
        return hotloop.host()
                .admin()
                .why(name, new Request(workspace.cluster(), workspace.path(), "", name))
                .get(0);
    }

    private static List<String> children(String prefix) {
        return Stream.concat(workspace.list(ConfigMap.class).stream(), workspace.list(Secret.class).stream())
                .map(child -> child.getMetadata().getName())
                .filter(name -> name.startsWith(prefix))
                .toList();
    }

    private static Untyped map(String name) {
        return Untyped.of(Kind.of(ConfigMap.class), Meta.named(name).withNamespace("default"));
    }

    private static Untyped secret(String name) {
        return Untyped.of(Kind.of(Secret.class), Meta.named(name).withNamespace("default"));
    }
}
