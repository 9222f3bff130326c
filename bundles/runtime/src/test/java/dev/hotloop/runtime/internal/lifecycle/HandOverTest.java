package dev.hotloop.runtime.internal.lifecycle;

import static dev.hotloop.runtime.internal.dispatch.FakeCluster.PART;
import static dev.hotloop.runtime.internal.dispatch.FakeCluster.PATH;
import static dev.hotloop.runtime.internal.dispatch.FakeCluster.WIDGET;
import static dev.hotloop.runtime.internal.dispatch.FakeCluster.object;
import static dev.hotloop.runtime.internal.dispatch.FakeHost.bundle;
import static dev.hotloop.runtime.internal.dispatch.FakeHost.widgets;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.hotloop.runtime.Definition;
import dev.hotloop.runtime.Registration;
import dev.hotloop.runtime.Result;
import dev.hotloop.runtime.Workspaces;
import dev.hotloop.runtime.internal.cache.Change;
import dev.hotloop.runtime.internal.dispatch.FakeHost;
import dev.hotloop.runtime.internal.routing.Disabled;
import dev.hotloop.runtime.internal.routing.Policy;
import dev.hotloop.runtime.internal.routing.Share;
import dev.hotloop.runtime.internal.topology.Source;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Semaphore;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class HandOverTest {
    private final FakeHost host = new FakeHost();

    @AfterEach
    void close() {
        host.close();
    }

    @Test
    void theOldVersionReleasesAndIsFencedBeforeTheNewOneIsGivenEveryObject() throws Exception {
        host.register(1, widgets().onHandOver(paths -> host.log.add("released " + paths.test(PATH))));
        host.register(2, widgets());
        host.cluster.put(WIDGET, object("a"));
        host.expect("v1 a");

        host.registry.serve(bundle(2), Workspaces.ALL);

        host.expect("released true", "v2 a");
        assertThat(host.permits.get(0).refusal()).contains("handed over");
        assertThat(host.permits.get(1).refusal()).isEmpty();
    }

    @Test
    void objectsThatWereListedBeforeTheHostJoinedWaitForADisabledController() throws Exception {
        Disabled off = Disabled.NOTHING.withBundle("shop", Workspaces.ALL);
        host.registry.apply(new Policy(Workspaces.ALL, off, Map.of(), Share.NONE));
        host.register(1, widgets());
        host.cluster.put(WIDGET, object("a"));

        host.registry.apply(new Policy(Workspaces.ALL, off, Map.of(), Share.ALL));

        await().until(() -> host.scheduler().load().queued() == 1);
        host.disable(Workspaces.NONE);
        host.expect("v1 a");
    }

    @Test
    void aVersionHearsOfATakeOverEvenWithoutObjects() throws Exception {
        host.register(1, widgets());
        host.register(
                2, widgets().onTakeOver(paths -> host.log.add(paths.test(PATH) + " " + paths.test("root:other"))));

        host.registry.serve(bundle(2), Workspaces.matching(PATH));

        host.expect("true false");
    }

    @Test
    void aKeyWhoseReconcileIgnoresTheDrainGoesToTheNewVersionOnlyOnceItReturns() throws Exception {
        Semaphore hang = new Semaphore(0);
        host.register(1, widgets(), (request, widget, client) -> {
            host.log.add("v1 began");
            hang.acquireUninterruptibly();
            host.log.add("v1 returned");
            return Result.done();
        });
        host.register(2, widgets());
        host.cluster.put(WIDGET, object("a"));
        host.expect("v1 began");

        host.registry.serve(bundle(2), Workspaces.ALL);
        host.cluster.put(WIDGET, object("b"));
        host.expect("v2 b");
        hang.release();

        host.expect("v1 returned", "v2 a");
    }

    @Test
    void aDeletionWhileNoVersionRunsReachesTheNext() throws Exception {
        host.cluster.put(WIDGET, object("a"));
        Registration first = host.register(1, widgets());
        host.expect("v1 a");
        first.close();

        host.cluster.remove(WIDGET, "a", Change.Type.DELETED);
        host.register(1, widgets().gone((request, last, client) -> host.log.add("gone " + last.name())));

        host.expect("gone a");
    }

    @Test
    void aWorkspaceTypeHasOneInitializerWhichADeployMayRename() {
        host.register(1, Definition.initializer("quota", "team"));
        host.register(1, Definition.terminator("sweep", "team"));
        host.register(1, Definition.initializer("other", "guest"));

        assertThatThrownBy(() -> host.register(1, Definition.initializer("roles", "team")))
                .hasMessageContaining("team has the initializer quota already");
        host.register(2, Definition.initializer("limits", "team"));

        assertThat(host.registry.slots()).map(Slot::name).containsExactly("limits", "other", "quota", "sweep");
    }

    @Test
    void aSlotAndItsWatchesEndWithTheLastInstalledVersion() {
        host.register(1, widgets());
        host.register(2, widgets().watches(PART, (source, part) -> List.of()));

        host.registry.uninstalled(1);
        assertThat(host.registry.serves(bundle(2), "widgets", PATH)).isTrue();
        assertThat(host.registry.sourcesOf(List.of("test.shop"))).containsOnly(Source.of(WIDGET), Source.of(PART));
        assertThat(host.registry.sourcesOf(List.of("test.other"))).isEmpty();

        host.registry.uninstalled(2);
        assertThat(host.registry.slots()).isEmpty();
    }
}
