package dev.hotloop.suite.testkit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.hotloop.runtime.ApiException;
import dev.hotloop.runtime.Client;
import dev.hotloop.runtime.Controller;
import dev.hotloop.runtime.Definition;
import dev.hotloop.runtime.Index;
import dev.hotloop.runtime.Kind;
import dev.hotloop.runtime.Result;
import dev.hotloop.runtime.Selector;
import dev.hotloop.runtime.Untyped;
import dev.hotloop.runtime.admin.Plan;
import dev.hotloop.runtime.admin.Run;
import dev.hotloop.suite.testkit.crates.Crate;
import dev.hotloop.testkit.FakeHost;
import dev.hotloop.testkit.Workspace;
import io.fabric8.kubernetes.api.model.ConfigMap;
import io.fabric8.kubernetes.api.model.Event;
import io.fabric8.kubernetes.api.model.NamespaceBuilder;
import io.fabric8.kubernetes.api.model.networking.v1.Ingress;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;
import org.junit.jupiter.api.RepeatedTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** The contract, and what only the fake can do. */
class FakeHostTest extends HostContract {
    @RegisterExtension
    final FakeHost host = FakeHost.with().kinds(Crate.class);

    @Override
    Workspace workspace() {
        return host.workspaceAt("root:shop");
    }

    @Override
    Client client() {
        return host.manager().client(workspace().path());
    }

    @Override
    void run(Controller<?> controller) {
        host.run(controller);
    }

    @RepeatedTest(20)
    void idleMeansThatAChainOfChangesHasRunToItsEndInEveryWorkspace(Workspace one, Workspace other) {
        run(only("chain").owns(ConfigMap.class), (request, crate, client) -> {
            int links = client.list(ConfigMap.class).size();
            if (links < crate.spec().size()) {
                client.applyChild(crate, map("link-" + links));
            } else {
                client.applyStatus(crate, Crate.noting(links + " in " + request.workspace()));
            }
            return Result.done();
        });
        one.create(Crate.of("chain", 5));
        other.create(Crate.of("chain", 3));

        host.runUntilIdle();

        assertThat(one.list(Crate.class).get(0).status().note()).isEqualTo("5 in " + one.path());
        assertThat(other.list(Crate.class).get(0).status().note()).isEqualTo("3 in " + other.path());
        assertThat(host.writes()).isEqualTo(10);
    }

    @Test
    void aControllerThatStartsGetsTheObjectsThatWereWrittenLastFirst(Workspace workspace) {
        run(only("order"), (request, crate, client) -> Result.done());
        List<Crate> crates = Stream.of("order-b", "order-d", "order-a", "order-c")
                .map(name -> workspace.create(Crate.of(name, 1)))
                .toList();
        workspace.patch(crates.get(1), "{\"spec\": {\"size\": 2}}");
        host.runUntilIdle();

        List<String> reconciled = new CopyOnWriteArrayList<>();
        run(Definition.of("late", Crate.class).workers(1), (request, crate, client) -> {
            reconciled.add(crate.name());
            return Result.done();
        });
        host.runUntilIdle();

        assertThat(reconciled).containsExactly("order-d", "order-c", "order-a", "order-b");
    }

    @Test
    void timePassesOnlyWhenItIsAdvancedAndEachRefreshRunsAtItsTime() {
        Instant start = host.clock().instant();
        List<Long> minutes = new CopyOnWriteArrayList<>();
        run(only("hourly"), (request, crate, client) -> {
            minutes.add(Duration.between(start, host.clock().instant()).toMinutes());
            client.event(crate).normal("Dusted", "All clean");
            return Result.refreshAfter(Duration.ofHours(1));
        });
        workspace().create(Crate.of("hourly", 1));

        host.advance(Duration.ofMinutes(59));
        assertThat(minutes).containsExactly(0L);

        host.advance(Duration.ofMinutes(121));
        assertThat(minutes).containsExactly(0L, 60L, 120L, 180L);

        host.advance(Duration.ofDays(2));
        assertThat(workspace().list(Event.class)).extracting(Event::getCount).containsExactly(52);
    }

    @Test
    void aFailedCheckShowsTheErrorAndSaysHowToReachTheRetry() {
        run(only("failing").backoff(Duration.ofMillis(1), Duration.ofMillis(1)), (request, crate, client) -> {
            throw new ApiException.Invalid("It is nailed shut.");
        });
        Crate made = workspace().create(Crate.of("failing", 1));

        assertThatThrownBy(() -> workspace()
                        .await(made, live -> assertThat(live.status()).isNotNull()))
                .hasMessageContainingAll("It is nailed shut.", "advance(");
        assertThat(host.runs()).hasSize(1);

        host.advance(Duration.ofMillis(1));
        assertThat(host.runs()).extracting(Run::failuresBefore).containsExactly(0, 1);
    }

    @Test
    void aControllerThatKeepsWakingItselfFailsTheTest() {
        Workspace workspace = workspace();
        run(only("restless").onEveryChange(), (request, crate, client) -> {
            client.applyStatus(crate, Crate.noting(UUID.randomUUID().toString()));
            return Result.done();
        });
        workspace.create(Crate.of("restless", 1));

        assertThatThrownBy(host::runUntilIdle).hasMessageContainingAll("restless", "without coming to rest");
    }

    @Test
    void aPlanShowsWhatAControllerWouldChangeAndWritesNothing(Workspace workspace) throws InterruptedException {
        workspace.create(Crate.of("planned", 1));

        List<Plan.Change> changes = host.plan(Controller.of(only("planned").plannable(), (request, crate, client) -> {
            client.applyChild(crate, map("label"));
            return Result.done();
        }));

        assertThat(changes).map(change -> change.verb() + " " + change.name()).containsExactly("create label");
        assertThat(workspace.list(ConfigMap.class)).isEmpty();
    }

    @Test
    void aPlanReadsItsOwnWritesThroughSelectorsAndIndexes(Workspace workspace) throws InterruptedException {
        Index<Untyped> byInitial = Index.of(
                Kind.of(ConfigMap.class).untyped(), map -> List.of(map.name().substring(0, 1)));
        workspace.create(Crate.of("planned", 1));
        workspace.create(map("old"));
        List<Integer> found = new CopyOnWriteArrayList<>();

        host.plan(Controller.of(only("planned").owns(ConfigMap.class).plannable(), (request, crate, client) -> {
            client.applyChild(crate, map("new"));
            client.delete(map("old"));
            found.add(client.list(ConfigMap.class, Selector.controlledBy(crate)).size());
            found.add(client.list(byInitial, "n").size());
            found.add(client.list(byInitial, "o").size());
            return Result.done();
        }));

        assertThat(found).startsWith(1, 1, 0);
    }

    @Test
    void aWatchWithoutAClaimIsRefusedAtOnce() {
        assertThatThrownBy(() -> run(only("greedy").owns(Ingress.class), (request, crate, client) -> Result.done()))
                .hasMessageContaining("@Claim(group = \"networking.k8s.io\", resource = \"ingresses\")");
    }

    @Test
    void aNamespaceOrAWorkspaceGoesAfterTheCleanUpOfWhatItHolds(Workspace workspace) {
        List<String> cleaned = new CopyOnWriteArrayList<>();
        run(
                only("crate").finalizer("test.hotloop.dev/unpack", (request, crate, client) -> {
                    cleaned.add(request.namespace());
                    return Result.done();
                }),
                (request, crate, client) -> Result.done());
        var cellar = workspace.create(new NamespaceBuilder()
                .withNewMetadata()
                .withName("cellar")
                .endMetadata()
                .build());
        Crate crate = Crate.of("crate", 1);
        workspace.create(crate);
        workspace.create(crate.with(crate.metadata().withNamespace("cellar").withLabels(Map.of("in", "cellar"))));
        host.runUntilIdle();

        workspace.delete(cellar);
        workspace.awaitGone(cellar);
        assertThat(cleaned).containsExactly("cellar");

        workspace.remove();
        host.runUntilIdle();
        assertThat(cleaned).containsExactly("cellar", "default");
        assertThatThrownBy(() -> workspace.list(Crate.class)).isInstanceOf(ApiException.Forbidden.class);
    }
}
