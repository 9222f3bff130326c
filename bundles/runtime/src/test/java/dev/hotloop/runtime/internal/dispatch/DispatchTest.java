package dev.hotloop.runtime.internal.dispatch;

import static dev.hotloop.runtime.internal.dispatch.FakeCluster.PART;
import static dev.hotloop.runtime.internal.dispatch.FakeCluster.WIDGET;
import static dev.hotloop.runtime.internal.dispatch.FakeCluster.object;
import static dev.hotloop.runtime.internal.dispatch.FakeHost.widgets;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.hotloop.runtime.Definition;
import dev.hotloop.runtime.Result;
import dev.hotloop.runtime.Untyped;
import dev.hotloop.runtime.Workspaces;
import dev.hotloop.runtime.admin.Run;
import dev.hotloop.runtime.internal.cache.Change;
import dev.hotloop.runtime.spi.ControllerSpec;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class DispatchTest {
    private static final String LABELLED = ",'labels':{'opt-in':'yes'}";

    private final FakeHost host = new FakeHost();
    private final FakeCluster cluster = host.cluster;

    @AfterEach
    void close() {
        host.close();
    }

    @Test
    void aNewGenerationIsReconciledAndANewLabelIsNot() throws Exception {
        host.register(1, widgets());
        cluster.put(WIDGET, object("a"));
        host.expect("v1 a");

        cluster.put(WIDGET, object("a", "a", 2, 1, LABELLED));
        cluster.put(WIDGET, object("b"));
        host.expect("v1 b");

        cluster.put(WIDGET, object("a", "a", 3, 2, LABELLED));
        host.expect("v1 a");
    }

    @Test
    void aStateThatIsNoNewerIsReconciledWhateverItsGeneration() throws Exception {
        host.register(1, widgets());
        cluster.put(WIDGET, object("a", "a", 5, 1, ""));
        host.expect("v1 a");

        cluster.put(WIDGET, object("a", "a", 5, 1, LABELLED));
        host.expect("v1 a");
        cluster.put(WIDGET, object("a", "a", 4, 1, ""));
        host.expect("v1 a");
    }

    @Test
    void anObjectIsReconciledEachTimeItComesToPassOnly() throws Exception {
        host.register(
                1, widgets().only(widget -> widget.metadata().label("opt-in").isPresent()));
        cluster.put(WIDGET, object("a", "a", 1, 1, LABELLED));
        host.expect("v1 a");

        cluster.put(WIDGET, object("a", "a", 2, 1, ""));
        cluster.put(WIDGET, object("a", "a", 3, 1, LABELLED));
        host.expect("v1 a");
    }

    @Test
    void aMissingFinalizerIsACauseOnlyForALiveObjectThatPassesOnly() {
        ControllerSpec<Untyped> spec = ControllerSpec.of(
                widgets().finalizer("f").only(widget -> !widget.name().equals("skipped")));
        String deleting = ",'deletionTimestamp':'2026-01-01T00:00:00Z'";

        assertThat(EventFilter.cause(spec, update("a", ",'finalizers':['other']")))
                .isEqualTo("its finalizer is missing");
        assertThat(EventFilter.cause(spec, update("a", ",'finalizers':['other','f']")))
                .isNull();
        assertThat(EventFilter.cause(spec, update("a", deleting))).isNull();
        assertThat(EventFilter.cause(spec, update("skipped", ""))).isNull();
    }

    @Test
    void goneRunsBeforeARecreatedObjectIsReconciled() throws Exception {
        host.register(1, tellingGone());
        host.disable(Workspaces.ALL);
        cluster.put(WIDGET, object("a", "first", 1, 1, ""));
        cluster.remove(WIDGET, "a", Change.Type.DELETED);
        cluster.put(WIDGET, object("a", "second", 3, 1, ""));

        host.disable(Workspaces.NONE);

        host.expect("DELETED first in root:shop", "v1 a");
    }

    @Test
    void goneIsToldOfAnUnbindingAfterTheWorkspaceHasLeft() throws Exception {
        host.register(1, tellingGone());
        host.disable(Workspaces.ALL);
        cluster.put(WIDGET, object("a"));
        cluster.remove(WIDGET, "a", Change.Type.UNBOUND);
        cluster.setBound(false);

        host.disable(Workspaces.NONE);

        host.expect("UNBOUND a in root:shop");
    }

    @Test
    void goneIsNotCalledForAnObjectThatOnlyLeftTheClaim() throws Exception {
        host.register(1, tellingGone());
        cluster.deletionsAreReal = false;
        cluster.put(WIDGET, object("a"));
        host.expect("v1 a");

        cluster.remove(WIDGET, "a", Change.Type.DELETED);
        cluster.put(WIDGET, object("a"));

        host.expect("v1 a");
    }

    @Test
    void aDeletedChildWakesItsOwnerAndAnUnboundOneDoesNot() throws Exception {
        List.of("a", "b").forEach(name -> cluster.put(PART, object(name)));
        host.register(1, widgets().watches(PART, (source, part) -> List.of(source)));
        List.of("a", "b").forEach(name -> cluster.put(WIDGET, object(name)));
        host.expect("v1 a", "v1 b");

        cluster.remove(PART, "a", Change.Type.UNBOUND);
        cluster.remove(PART, "b", Change.Type.DELETED);

        host.expect("v1 b");
    }

    @Test
    void goneIsToldOfAnObjectThatWasHeldByIdentity() throws Exception {
        host.register(1, tellingGone());
        host.disable(Workspaces.ALL);
        cluster.put(WIDGET, object("a").withoutContent());
        cluster.remove(WIDGET, "a", Change.Type.UNBOUND);

        host.disable(Workspaces.NONE);

        host.expect("UNBOUND a in root:shop");
    }

    @Test
    void aChildHeldByIdentityWakesOnlyItsOldAndItsNewOwner() throws Exception {
        String owned =
                ",'ownerReferences':[{'apiVersion':'%s','kind':'Widget','name':'%s','uid':'u','controller':true}]";
        cluster.put(
                PART,
                object("p", "p", 1, 1, owned.formatted(WIDGET.apiVersion(), "b"))
                        .withoutContent());
        List.of("a", "b", "c").forEach(name -> cluster.put(WIDGET, object(name)));
        host.register(1, widgets().owns(PART));
        host.expect("v1 a", "v1 b", "v1 c");

        cluster.put(PART, object("p", "p", 2, 1, owned.formatted(WIDGET.apiVersion(), "c")));

        host.expect("v1 b", "v1 c");
    }

    @Test
    void aStateThatAMapperCannotBeGivenWakesTheWholeWorkspace() throws Exception {
        cluster.put(PART, object("p").withoutContent());
        List.of("a", "b").forEach(name -> cluster.put(WIDGET, object(name)));
        host.register(1, widgets().watches(PART, (source, part) -> List.of()));
        host.expect("v1 a", "v1 b");

        cluster.put(PART, object("p", "p", 2, 1, ""));

        host.expect("v1 a", "v1 b");
    }

    @Test
    void aMapperThatThrowsWakesTheWholeWorkspace() throws Exception {
        List.of("a", "b").forEach(name -> cluster.put(WIDGET, object(name)));
        host.register(1, widgets().watches(PART, (source, part) -> {
            throw new AssertionError("a bug");
        }));
        host.expect("v1 a", "v1 b");

        cluster.put(PART, object("any"));

        host.expect("v1 a", "v1 b");
    }

    @Test
    void keysAreHeldUntilEveryWatchedKindIsListed() throws Exception {
        cluster.setPending(PART);
        host.register(1, widgets().watches(PART, (source, part) -> List.of()));
        cluster.put(WIDGET, object("a"));
        assertThat(host.scheduler().status(object("a").key()).route().reason()).contains("has not been listed");

        cluster.setPending(null);

        host.expect("v1 a");
    }

    @Test
    void aFailureIsRetriedAfterItsBackoff() throws Exception {
        AtomicInteger runs = new AtomicInteger();
        host.register(1, widgets().backoff(Duration.ofMillis(1), Duration.ofMillis(5)), (request, widget, client) -> {
            if (runs.incrementAndGet() < 3) {
                throw new IllegalStateException("not yet");
            }
            return Result.done();
        });

        cluster.put(WIDGET, object("a"));

        RunHistory history = host.registry.slots().get(0).history();
        await().untilAsserted(() -> assertThat(history.of(object("a").key()))
                .map(Run::outcome)
                .containsExactly(Run.Outcome.DONE, Run.Outcome.ERROR, Run.Outcome.ERROR));
    }

    @Test
    void aReconcilePastItsDeadlineIsFencedAndThenLosesItsPlace() throws Exception {
        Semaphore hang = new Semaphore(0);
        host.register(1, widgets(), (request, widget, client) -> {
            host.log.add("started " + request.name());
            hang.acquireUninterruptibly();
            return Result.done();
        });
        cluster.put(WIDGET, object("a"));
        cluster.put(WIDGET, object("b"));
        host.expect("started a");
        assertThat(host.permits.get(0).refusal()).isEmpty();

        host.scheduler().enforceDeadline(Duration.ZERO);
        assertThat(host.permits.get(0).refusal()).contains("reconcileSeconds");
        host.scheduler().enforceDeadline(Duration.ZERO);

        host.expect("started b");
        hang.release(2);
    }

    private Definition<Untyped> tellingGone() {
        return widgets()
                .gone((request, last, reason, client) ->
                        host.log.add(reason + " " + last.metadata().uid() + " in " + request.workspace()));
    }

    private static Change update(String name, String metadata) {
        return new Change(Change.Type.CHANGED, object(name, name, 2, 1, metadata), object(name), false);
    }
}
