package dev.hotloop.suite.runtime;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.awaitility.Awaitility.await;

import dev.hotloop.runtime.Client;
import dev.hotloop.runtime.Controller;
import dev.hotloop.runtime.Definition;
import dev.hotloop.runtime.Gone;
import dev.hotloop.runtime.Kind;
import dev.hotloop.runtime.Meta;
import dev.hotloop.runtime.Queue;
import dev.hotloop.runtime.Reconciler;
import dev.hotloop.runtime.Request;
import dev.hotloop.runtime.Result;
import dev.hotloop.runtime.Untyped;
import dev.hotloop.runtime.admin.Run;
import dev.hotloop.runtime.admin.State;
import dev.hotloop.suite.runtime.gadgets.Gadget;
import dev.hotloop.testkit.Host;
import dev.hotloop.testkit.Hotloop;
import dev.hotloop.testkit.Workspace;
import io.fabric8.kubernetes.api.model.ConfigMap;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import org.awaitility.core.ThrowingRunnable;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

/** What each part of a controller's definition does. */
@Tag("slow")
class ControllerTest {
    @RegisterExtension
    static final Hotloop hotloop = Hotloop.with().exports("gadgets");

    @BeforeAll
    static void install(@TempDir Path folder) throws Exception {
        hotloop.install(GadgetJars.build(folder, "gadgets"));
    }

    @Test
    void objectsOfOneNameInTwoWorkspacesAreKeptApart(Host host, Workspace early) {
        Gadget one = early.create(Gadget.of("twin", 1));
        run(Definition.of("apart", Gadget.class), ControllerTest::copy);
        awaitSeen(early, one, 1);
        Workspace late = hotloop.workspace();
        Gadget other = late.create(Gadget.of("twin", 2));

        awaitSeen(late, other, 2);
        early.delete(one);
        awaitSeen(late, late.edit(other, gadget -> gadget.sized(3)), 3);
        assertThat(host.runs())
                .filteredOn(run -> run.controller().equals("apart"))
                .extracting(run -> run.object().workspace())
                .containsOnly(early.path(), late.path());
    }

    @Test
    void aStatusWriteDoesNotWakeItsOwnController(Host host, Workspace workspace) {
        run(Definition.of("quiet", Gadget.class), ControllerTest::copy);
        awaitSeen(workspace, workspace.create(Gadget.of("first", 1)), 1);
        // The watch is in order, so the first one's events have been heard by the time this one is handled.
        awaitSeen(workspace, workspace.create(Gadget.of("second", 1)), 1);
        host.awaitIdle();

        assertThat(runs("quiet", "first")).hasSize(1);
    }

    @Test
    void aReconcileReadsItsOwnWrites(Workspace workspace) {
        CompletableFuture<List<Object>> read = new CompletableFuture<>();
        run(
                Definition.of("reader", Gadget.class)
                        .only(gadget -> gadget.name().equals("root")),
                (request, root, client) -> {
                    Gadget made = client.create(Gadget.of("made", 5));
                    Object afterCreate = client.get(Gadget.class, "made")
                            .map(gadget -> gadget.spec().size())
                            .orElse(-1);
                    client.delete(made);
                    read.complete(List.of(afterCreate, client.list(Gadget.class).size()));
                    return Result.done();
                });
        workspace.create(Gadget.of("root", 1));

        assertThat(read).succeedsWithin(Witness.PATIENCE).isEqualTo(List.of(5, 1));
    }

    @Test
    void aChangedOrDeletedChildWakesItsOwner(Workspace workspace) {
        Untyped child = Untyped.of(Kind.of(ConfigMap.class), Meta.named("child").withNamespace("default"))
                .with("data", Map.of("key", "wanted"));
        run(Definition.of("owner", Gadget.class).owns(ConfigMap.class), (request, gadget, client) -> {
            client.applyChild(gadget, child);
            return Result.done();
        });
        workspace.create(Gadget.of("parent", 1));
        Untyped first = workspace.await(child, exists -> {});

        workspace.patch(first, "{\"data\": {\"key\": \"edited\"}}");
        workspace.await(
                child, now -> assertThat(now.json().at("/data/key").asString()).isEqualTo("wanted"));
        workspace.delete(first);
        workspace.await(
                child,
                now -> assertThat(now.metadata().uid())
                        .isNotEqualTo(first.metadata().uid()));
    }

    @Test
    void aQueueKeepsRequestsFromBeforeRegistrationAndWakesByPath(Workspace workspace) {
        Queue queue = new Queue();
        AtomicInteger outside = new AtomicInteger(1);
        Gadget gadget = workspace.create(Gadget.of("fed", 0));
        queue.add(Request.at(workspace.path(), "fed"), Request.at(workspace.path(), "absent"));
        run(
                Definition.of("fed", Gadget.class).events(queue),
                (request, now, client) -> copy(request, now.sized(outside.get()), client));
        awaitSeen(workspace, gadget, 1);

        outside.set(2);
        queue.add(Request.at(workspace.path(), Request.ALL));

        awaitSeen(workspace, gadget, 2);
        assertThat(runs("fed", "absent")).isEmpty();
    }

    @Test
    void aFinalizerIsThereBeforeTheFirstReconcileAndStaysUntilCleanUpIsDone(Workspace workspace) {
        List<List<String>> finalizers = new CopyOnWriteArrayList<>();
        AtomicBoolean cleaned = new AtomicBoolean();
        Reconciler<Gadget> cleanUp = (request, gadget, client) ->
                cleaned.get() ? Result.done() : Result.waiting("not yet", Duration.ofMillis(20));
        run(
                Definition.of("keeper", Gadget.class).finalizer("test.hotloop.dev/kept", cleanUp),
                (request, gadget, client) -> {
                    finalizers.add(gadget.metadata().finalizers());
                    return copy(request, gadget, client);
                });
        Gadget gadget = workspace.create(Gadget.of("kept", 1));
        awaitSeen(workspace, gadget, 1);

        workspace.delete(gadget);
        eventually(() -> assertThat(runs("keeper", "kept"))
                .filteredOn(run -> run.message().equals("not yet"))
                .hasSizeGreaterThan(2));
        assertThat(workspace.get(Gadget.class, "kept")).isPresent();
        cleaned.set(true);

        workspace.awaitGone(gadget);
        assertThat(finalizers).containsOnly(List.of("test.hotloop.dev/kept"));
    }

    @Test
    void aStrippedFinalizerReturnsAndCleanUpRuns(Host host, Workspace workspace) {
        CompletableFuture<String> cleaned = new CompletableFuture<>();
        run(
                Definition.of("restorer", Gadget.class)
                        .finalizer("test.hotloop.dev/restored", (request, last, client) -> {
                            cleaned.complete(last.name());
                            return Result.done();
                        }),
                ControllerTest::copy);
        Gadget gadget = workspace.create(Gadget.of("replaced", 1));
        awaitSeen(workspace, gadget, 1);
        host.awaitIdle();

        workspace.patch(gadget, "{\"metadata\": {\"finalizers\": null}}");

        workspace.await(
                gadget, now -> assertThat(now.metadata().finalizers()).containsExactly("test.hotloop.dev/restored"));
        workspace.delete(gadget);
        workspace.awaitGone(gadget);
        assertThat(cleaned).isCompletedWithValue("replaced");
    }

    @Test
    void anObjectIsReconciledWhenItComesToPassOnlyAndNotForOtherLabels(Host host, Workspace workspace) {
        run(
                Definition.of("picky", Gadget.class)
                        .only(gadget -> gadget.metadata().label("opt-in").isPresent()),
                ControllerTest::copy);
        Gadget gadget = workspace.create(Gadget.of("labelled", 1));
        Gadget marker = workspace.create(Gadget.of("marker", 1));
        host.awaitIdle();

        workspace.patch(gadget, "{\"metadata\": {\"labels\": {\"opt-in\": \"yes\"}}}");
        awaitSeen(workspace, gadget, 1);
        host.awaitIdle();
        int before = runs("picky", "labelled").size();
        workspace.patch(gadget, "{\"metadata\": {\"labels\": {\"other\": \"yes\"}}}");
        // Updates are inspected in order, so the one above has been by the time the marker is reconciled.
        workspace.patch(marker, "{\"metadata\": {\"labels\": {\"opt-in\": \"yes\"}}}");
        awaitSeen(workspace, marker, 1);
        host.awaitIdle();

        assertThat(runs("picky", "labelled")).hasSize(before);
    }

    @Test
    void goneIsToldThatAnObjectWasDeleted(Workspace workspace) {
        CompletableFuture<Gone.Reason> told = new CompletableFuture<>();
        run(
                Definition.of("told", Gadget.class)
                        .inWorkspaces(workspace.path()::equals)
                        .gone((request, last, reason, client) -> told.complete(reason)),
                ControllerTest::copy);
        Gadget gadget = workspace.create(Gadget.of("deleted", 1));
        awaitSeen(workspace, gadget, 1);

        workspace.delete(gadget);

        assertThat(told).succeedsWithin(Witness.PATIENCE).isEqualTo(Gone.Reason.DELETED);
    }

    @Test
    void aFailureIsRetriedAndForgottenOnSuccess(Host host, Workspace workspace) {
        AtomicInteger failuresLeft = new AtomicInteger(3);
        run(
                Definition.of("flaky", Gadget.class).backoff(Duration.ofMillis(5), Duration.ofMillis(50)),
                (request, gadget, client) -> {
                    if (failuresLeft.getAndDecrement() > 0) {
                        throw new IllegalStateException("not this time");
                    }
                    return copy(request, gadget, client);
                });
        awaitSeen(workspace, workspace.create(Gadget.of("one", 1)), 1);
        host.awaitIdle();

        assertThat(runs("flaky", "one")).extracting(Run::failuresBefore).containsExactly(0, 1, 2, 3);
        assertThat(host.controller("flaky").errors()).isEqualTo(3);
        assertThat(host.controller("flaky").failing()).isZero();
    }

    @Test
    void anObjectThatGoesDuringItsReconcileIsNoError(Host host, Workspace workspace) {
        CompletableFuture<Gadget> gone = new CompletableFuture<>();
        run(
                Definition.of("late", Gadget.class).gone((request, last, client) -> gone.complete(last)),
                (request, gadget, client) -> {
                    workspace.delete(gadget);
                    return copy(request, gadget, client);
                });
        workspace.create(Gadget.of("brief", 4));

        assertThat(gone)
                .succeedsWithin(Witness.PATIENCE)
                .matches(last -> last.spec().size() == 4);
        assertThat(host.controller("late").errors()).isZero();
    }

    @Test
    void workspacesOutOfScopeAreLeftAlone(Workspace served, Workspace other) {
        Gadget ignored = other.create(Gadget.of("scoped", 1));
        run(Definition.of("scoped", Gadget.class).inWorkspaces(served.path()::equals), ControllerTest::copy);
        awaitSeen(served, served.create(Gadget.of("scoped", 1)), 1);
        hotloop.host().awaitIdle();

        assertThat(other.get(Gadget.class, "scoped")).contains(ignored);
    }

    @Test
    void disablingOutlivesARestartOfTheHost(Host host, Workspace workspace) {
        run(Definition.of("paused", Gadget.class), ControllerTest::copy);
        host.controller("paused");
        host.disable("paused");
        Gadget gadget = workspace.create(Gadget.of("waiting", 1));

        host.restart();
        run(Definition.of("paused", Gadget.class), ControllerTest::copy);
        eventually(() -> assertThat(host.controller("paused").queued()).isEqualTo(1));
        assertThat(host.controller("paused").state()).isEqualTo(State.DISABLED);
        assertThat(workspace.get(Gadget.class, "waiting")).contains(gadget);

        host.enable("paused");
        awaitSeen(workspace, gadget, 1);
        assertThatIllegalArgumentException()
                .isThrownBy(() -> host.disable("pasued"))
                .withMessageContainingAll("pasued", "paused");
    }

    private static void run(Definition<Gadget> definition, Reconciler<Gadget> reconciler) {
        hotloop.host().run(Controller.of(definition, reconciler));
    }

    private static Result copy(Request request, Gadget gadget, Client client) {
        client.applyStatus(
                gadget, new Gadget.Status(Map.of("size", gadget.spec().size())));
        return Result.done();
    }

    private static void awaitSeen(Workspace workspace, Gadget gadget, int size) {
        workspace.await(gadget, now -> assertThat(now.seen()).containsEntry("size", size));
    }

    private static List<Run> runs(String controller, String object) {
        return hotloop.host().runs().stream()
                .filter(run -> run.controller().equals(controller)
                        && run.object().name().equals(object))
                .toList();
    }

    private static void eventually(ThrowingRunnable assertion) {
        await().atMost(Witness.PATIENCE).untilAsserted(assertion);
    }
}
