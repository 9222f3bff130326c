package dev.hotloop.suite.writes;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.hotloop.runtime.ApiException;
import dev.hotloop.runtime.Client;
import dev.hotloop.runtime.FieldOwner;
import dev.hotloop.runtime.Json;
import dev.hotloop.runtime.Meta;
import dev.hotloop.runtime.Untyped;
import dev.hotloop.runtime.internal.merge.FieldSet;
import dev.hotloop.suite.runtime.GadgetJars;
import dev.hotloop.suite.writes.gizmos.Gizmo;
import dev.hotloop.testkit.FakeHost;
import dev.hotloop.testkit.Hotloop;
import dev.hotloop.testkit.Workspace;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Gives random writes to a server and to the test kit's fake. Values, generation and field owners must stay equal. */
@Tag("full")
class FakeApplyTest {
    @RegisterExtension
    static final Hotloop hotloop = Hotloop.with().exports("gizmos");

    @RegisterExtension
    final FakeHost fake = FakeHost.with().kinds(Gizmo.class);

    private record Side(Workspace workspace, Client client) {
        List<Object> after(Consumer<Side> write, Untyped object) {
            String outcome = "";
            try {
                write.accept(this);
            } catch (ApiException.Conflict | ApiException.Invalid e) {
                outcome = e.getClass().getSimpleName();
            }
            Untyped stored = workspace.get(object.kind(), object.name()).orElseThrow();
            return List.of(
                    outcome,
                    stored.metadata().labels(),
                    stored.metadata().generation(),
                    stored.spec(),
                    stored.status(),
                    client.fieldOwners(stored).stream()
                            .filter(owner -> !fieldsOf(owner).children().isEmpty())
                            .map(owner ->
                                    List.of(owner.manager(), owner.operation(), owner.subresource(), fieldsOf(owner)))
                            .collect(Collectors.toSet()));
        }
    }

    @TestFactory
    Stream<DynamicTest> randomWritesEndAsOnAServer(@TempDir Path folder) throws Exception {
        hotloop.install(GadgetJars.build(folder, "gizmos", Gizmo.class));
        Workspace real = hotloop.workspace();
        Side server = new Side(real, hotloop.host().manager().client(real.path()));
        await().atMost(Duration.ofMinutes(1))
                .ignoreExceptions()
                .untilAsserted(() -> server.client.dryRun().apply(named("probe", Json.object())));
        Workspace imitated = fake.workspace();
        Side inMemory = new Side(imitated, fake.manager().client(imitated.path()));
        return Comparison.seeds(16)
                .mapToObj(seed -> DynamicTest.dynamicTest("seed " + seed, () -> compare(server, inMemory, seed)));
    }

    private static void compare(Side server, Side inMemory, long seed) {
        Random random = new Random(seed * 0x9E3779B97F4A7C15L);
        Documents documents = new Documents(random);
        List<String> steps = new ArrayList<>();
        for (int step = 0; step < 6; step++) {
            String manager = "m" + random.nextInt(2);
            ObjectNode document = documents.main(Documents.GIZMO);
            JsonNode status = documents.status(Documents.GIZMO);
            Untyped object = named("seed-" + seed, document);
            int choice = step == 0 ? 0 : random.nextInt(4);
            Consumer<Side> write = switch (choice) {
                case 0 -> side -> side.client.as(manager).forceApply(object);
                case 1 -> side -> side.client.as(manager).apply(object);
                case 2 -> side -> side.client.as(manager).applyStatus(object, status);
                default -> side -> side.workspace.patch(object, document.toString());
            };
            steps.add(manager + " "
                    + List.of("forces", "applies", "applies the status", "stands by for the patch")
                            .get(choice) + " " + (choice == 2 ? status : document));

            assertThat(inMemory.after(write, object))
                    .as(() -> String.join("\n", steps))
                    .isEqualTo(server.after(write, object));
        }
    }

    /** Without the map of annotations as such: on kcp it always exists, and on the kube backend someone makes it. */
    private static FieldSet fieldsOf(FieldOwner owner) {
        return FieldSet.parse(owner.fields())
                .minus(FieldSet.parse(Json.parse("{\"f:metadata\": {\"f:annotations\": {}}}")));
    }

    private static Untyped named(String name, ObjectNode document) {
        Untyped object = Untyped.of(Documents.GIZMO, Meta.named(name));
        object.json().setAll(document.deepCopy());
        object.json().withObjectProperty("metadata").put("name", name).put("namespace", "default");
        return object;
    }
}
