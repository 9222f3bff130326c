package dev.hotloop.runtime.internal.dispatch;

import static dev.hotloop.runtime.internal.dispatch.FakeCluster.WIDGET;
import static dev.hotloop.runtime.internal.dispatch.FakeHost.widgets;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.hotloop.runtime.Client;
import dev.hotloop.runtime.Meta;
import dev.hotloop.runtime.Registration;
import dev.hotloop.runtime.Untyped;
import dev.hotloop.runtime.Workspaces;
import dev.hotloop.runtime.internal.cache.Stored;
import dev.hotloop.runtime.internal.routing.Disabled;
import dev.hotloop.runtime.internal.routing.Policy;
import dev.hotloop.runtime.internal.routing.Share;
import dev.hotloop.runtime.internal.topology.Source;
import java.lang.reflect.Proxy;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Deletions in a workspace that is not this host's, since the host stands by or has lost its Lease. */
class TakeOverTest {
    private static final String ONLY_ON_THE_SERVER = "uncached";

    private final FakeHost host = new FakeHost();

    @BeforeEach
    void start() {
        host.client = (Client) Proxy.newProxyInstance(
                Client.class.getClassLoader(),
                new Class<?>[] {Client.class},
                (proxy, method, arguments) -> method.getName().equals("live")
                        ? proxy
                        : arguments[2].equals(ONLY_ON_THE_SERVER)
                                ? Optional.of(Untyped.of(WIDGET, Meta.named(ONLY_ON_THE_SERVER)))
                                : Optional.empty());
        host.register(1, widgets().gone((request, last, client) -> host.log.add("gone " + last.name())));
    }

    @AfterEach
    void close() {
        host.close();
    }

    @Test
    void onlyGoneAndAnAuthorsMapperHaveTheirKindsCachedInOtherHostsWorkspaces() {
        assertThat(host.cluster.everywhere).containsExactly(Source.of(WIDGET));
        try (FakeHost other = new FakeHost()) {
            other.register(1, widgets().owns(FakeCluster.PART));
            other.register(2, widgets().references(FakeCluster.PART, widget -> List.of()));
            assertThat(other.cluster.everywhere).isEmpty();

            Registration mapping = other.register(3, widgets().watches(FakeCluster.PART, (source, part) -> List.of()));
            assertThat(other.cluster.everywhere).containsExactly(Source.of(FakeCluster.PART));

            mapping.close();
            assertThat(other.cluster.everywhere).isEmpty();
        }
    }

    @Test
    void aHostThatTakesOverCallsGoneForWhatWentMeanwhile() {
        standBy(Workspaces.NONE);
        comeAndGo("a");
        comeAndGo("b");
        host.skip(Duration.ZERO);
        assertThat(host.log).isEmpty();

        takeOver();

        assertThat(host.log).containsExactlyInAnyOrder("gone a", "gone b");
    }

    @Test
    void aDeletionThatWaitedOutlastsTheLossOfTheLease() {
        host.disable(Workspaces.ALL);
        comeAndGo("a");
        standBy(Workspaces.NONE);

        takeOver();

        assertThat(host.log).containsExactly("gone a");
    }

    @Test
    void goneIsNotCalledOnceASuccessorExists() {
        standBy(Workspaces.NONE);
        comeAndGo("back");
        host.cluster.put(WIDGET, "t", "back");
        comeAndGo(ONLY_ON_THE_SERVER);

        takeOver();

        assertThat(host.log).containsOnly("v1 back");
    }

    @Test
    void oldDeletionsAreLeftToTheOtherHostUnlessTheControllerIsDisabled() {
        standBy(Workspaces.NONE);
        comeAndGo("old");
        host.skip(Duration.ofHours(1));
        standBy(Workspaces.ALL);
        comeAndGo("held");
        host.skip(Duration.ofHours(1));

        takeOver();

        assertThat(host.log).containsExactly("gone held");
    }

    @Test
    void aDeletionAgesOnlyFromWhenTheControllerIsEnabledAgain() {
        standBy(Workspaces.ALL);
        comeAndGo("held");
        host.skip(Duration.ofHours(1));
        standBy(Workspaces.NONE);
        host.skip(Duration.ZERO);

        takeOver();

        assertThat(host.log).containsExactly("gone held");
    }

    private void comeAndGo(String name) {
        Stored object = host.cluster.objectIn("t", name, 1, 0);
        host.cluster.put(WIDGET, object);
        host.cluster.delete(WIDGET, object);
    }

    private void standBy(Workspaces disabled) {
        host.registry.apply(
                new Policy(Workspaces.ALL, Disabled.NOTHING.withBundle("shop", disabled), Map.of(), Share.NONE));
    }

    private void takeOver() {
        host.disable(Workspaces.NONE);
        await().until(() -> host.scheduler().statuses().isEmpty());
    }
}
