package dev.hotloop.suite.runtime;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.hotloop.runtime.ApiException;
import dev.hotloop.runtime.Client;
import dev.hotloop.runtime.Json;
import dev.hotloop.runtime.Kind;
import dev.hotloop.runtime.Meta;
import dev.hotloop.runtime.Untyped;
import dev.hotloop.suite.runtime.gadgets.Gadget;
import dev.hotloop.testkit.Hotloop;
import dev.hotloop.testkit.Workspace;
import io.fabric8.kubernetes.api.model.ConfigMap;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeoutException;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;

/** What the client does on either write route. The tests share a workspace, and each has objects of its own. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
abstract class ClientContract {
    private static final Kind<Untyped> CONFIG_MAP =
            Kind.of(ConfigMap.class).in("gadgets").untyped();

    private Workspace workspace;
    private Client client;

    abstract Hotloop hotloop();

    @BeforeAll
    void open(@TempDir Path folder) throws Exception {
        hotloop().install(GadgetJars.build(folder, "gadgets"));
        workspace = hotloop().workspace();
        client = hotloop().host().manager().client(workspace.path()).as("mine");
        await().atMost(Witness.PATIENCE).ignoreExceptions().untilAsserted(() -> {
            client.dryRun().create(Gadget.of("probe", 1));
            client.dryRun().create(configMap("probe", "a"));
        });
    }

    @Test
    void applyRemovesWhatItsManagerOmitsAndKeepsWhatOthersSet() {
        Gadget made = client.apply(Gadget.of("parts", 1, Map.of("a", "1", "b", "2")));
        workspace.patch(made, "{\"spec\": {\"parts\": {\"theirs\": \"3\"}}}");

        client.apply(Gadget.of("parts", 1, Map.of("a", "changed")));

        assertThat(stored("parts").spec().parts()).isEqualTo(Map.of("a", "changed", "theirs", "3"));
    }

    @Test
    void aWriteThatWouldChangeNothingIsNotSent() {
        Gadget desired = Gadget.of("same", 1, Map.of("a", "1"));
        Gadget made = client.applyStatus(client.apply(desired), seen("me", 1));
        long writes = hotloop().host().writes();

        client.apply(desired);
        client.applyStatus(made, seen("me", 1));
        client.edit(made, gadget -> gadget);
        assertThat(hotloop().host().writes()).isEqualTo(writes);

        client.apply(desired.sized(2));
        assertThat(hotloop().host().writes()).isEqualTo(writes + 1);
    }

    @Test
    void applyConflictsOnlyWithOtherManagersAndForceTakesOver() {
        client.apply(Gadget.of("contested", 1));
        workspace.patch(client.apply(Gadget.of("contested", 2)), "{\"spec\": {\"size\": 3}}");

        assertThatThrownBy(() -> client.apply(Gadget.of("contested", 4)))
                .isInstanceOfSatisfying(
                        ApiException.Conflict.class,
                        conflict -> assertThat(conflict.fields()).containsExactly("spec.size"))
                .hasMessageContainingAll("belongs to test", "forceApply");
        client.forceApply(Gadget.of("contested", 4));

        assertThat(client.apply(Gadget.of("contested", 5)).spec().size()).isEqualTo(5);
    }

    @Test
    void twoManagersShareAStatus() {
        Gadget made = client.create(Gadget.of("shared", 1));
        client.applyStatus(made, seen("first", 1));
        client.as("other").applyStatus(made, seen("other", 2));

        client.applyStatus(made, seen("second", 3));

        assertThat(stored("shared").seen()).isEqualTo(Map.of("other", 2, "second", 3));
    }

    @Test
    void aWriteForAnObjectThatWasReadNeitherRevivesItNorHitsItsSuccessor() {
        Gadget first = client.create(Gadget.of("mortal", 1));
        List<Runnable> writes = List.of(
                () -> client.forceApply(first.sized(9)),
                () -> client.applyStatus(first, seen("me", 9)),
                () -> client.edit(first, gadget -> gadget.sized(9)));
        workspace.delete(first);
        writes.forEach(write -> assertThatThrownBy(write::run).isInstanceOf(ApiException.NotFound.class));

        Gadget successor = workspace.create(Gadget.of("mortal", 2));
        writes.forEach(write -> assertThatThrownBy(write::run).isInstanceOf(ApiException.NotFound.class));

        assertThat(client.delete(first)).isFalse();
        assertThat(stored("mortal")).isEqualTo(successor);
    }

    @Test
    void editsAtOnceLoseNoUpdate() {
        Gadget made = client.create(Gadget.of("counter", 0));

        IntStream.range(0, 4)
                .mapToObj(i -> CompletableFuture.runAsync(
                        () -> client.edit(made, now -> now.sized(now.spec().size() + 1)),
                        task -> new Thread(task).start()))
                .toList()
                .forEach(CompletableFuture::join);

        assertThat(stored("counter").spec().size()).isEqualTo(4);
    }

    @Test
    void aChildIsControlledByItsOwnerAndAStrangerIsNotAdopted() {
        Gadget owner = client.create(Gadget.of("parent", 1));
        workspace.create(configMap("stranger", "theirs"));

        client.applyChild(owner, configMap("child", "a"));
        Untyped child = client.applyChild(owner, configMap("child", "b"));

        assertThat(child.json().path("data").propertyNames()).containsExactly("b");
        assertThat(child.metadata().controller().orElseThrow().uid())
                .isEqualTo(owner.metadata().uid());
        assertThatThrownBy(() -> client.applyChild(owner, configMap("stranger", "a")))
                .isInstanceOf(ApiException.Exists.class);
    }

    @Test
    void refusalsAreTypedAndNameTheObject() {
        Gadget made = client.create(Gadget.of("typed", 1));

        assertThatThrownBy(() -> client.create(Gadget.of("typed", 1)))
                .isInstanceOf(ApiException.Exists.class)
                .hasMessageContainingAll("Gadget typed", workspace.path());
        assertThatThrownBy(() -> client.forceApply(Untyped.of(made).with("spec", Map.of("size", 1, "colour", "red"))))
                .isInstanceOf(ApiException.Invalid.class)
                .hasMessageContaining("colour");
        assertThatThrownBy(() -> client.in(hotloop().unboundWorkspace().path()).create(Gadget.of("typed", 1)))
                .isInstanceOf(ApiException.NotBound.class)
                .hasMessageContaining("hotloop bind");
    }

    @Test
    void aDryRunStoresNothing() {
        assertThat(client.dryRun().apply(Gadget.of("dry", 7)).spec().size()).isEqualTo(7);
        assertThat(workspace.get(Gadget.class, "dry")).isEmpty();

        Gadget made = client.create(Gadget.of("dry", 1));
        assertThat(client.dryRun().delete(made)).isTrue();
        assertThat(stored("dry")).isEqualTo(made);
    }

    @Test
    void awaitSeesALaterChangeAndGivesUpInTime() throws Exception {
        Gadget made = client.create(Gadget.of("awaited", 1));
        Kind<Gadget> kind = Kind.of(Gadget.class);

        var found = client.await(kind, "", "awaited", Witness.PATIENCE, now -> {
            workspace.patch(made, "{\"spec\": {\"size\": 2}}");
            return now.orElseThrow().spec().size() == 2;
        });

        assertThat(found.orElseThrow().spec().size()).isEqualTo(2);
        assertThatThrownBy(() -> client.await(kind, "", "never", Duration.ofMillis(200), now -> now.isPresent()))
                .isInstanceOf(TimeoutException.class);
    }

    private Gadget stored(String name) {
        return workspace.get(Gadget.class, name).orElseThrow();
    }

    private static Gadget.Status seen(String controller, int size) {
        return new Gadget.Status(Map.of(controller, size));
    }

    private static Untyped configMap(String name, String key) {
        return Untyped.of(CONFIG_MAP, Meta.named(name).withNamespace("default"))
                .with("data", Json.object().put(key, "value"));
    }
}
