package dev.hotloop.suite.contracts;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.hotloop.manifests.Yaml;
import dev.hotloop.runtime.Json;
import dev.hotloop.runtime.Kind;
import dev.hotloop.testkit.Hotloop;
import dev.hotloop.testkit.Workspace;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Holds the classes of {@code contracts} to the schemas in its jar, with the server as the judge. */
class KindsTest {
    @RegisterExtension
    static final Hotloop hotloop = Hotloop.withoutHost();

    private static Workspace workspace;

    @BeforeAll
    static void bind() {
        workspace = hotloop.workspace();
    }

    static List<Specimen> kinds() {
        return Specimen.all();
    }

    @ParameterizedTest
    @MethodSource("kinds")
    void everyFieldAndEveryOpaquePartSurvivesTheServerAndTheClass(Specimen specimen) {
        ObjectNode sent = specimen.json("whole");
        String url = specimen.url() + "/whole";
        JsonNode stored = store(specimen, sent);

        JsonNode rewritten =
                workspace.request("PUT", url + "?fieldValidation=Strict", through(specimen.kind(), stored));
        JsonNode last =
                workspace.request("PUT", url + "/status?fieldValidation=Strict", through(specimen.kind(), rewritten));

        for (String part : List.of("spec", "status")) {
            assertThat(sent.path(part).isObject()).isTrue();
            assertThat(Json.same(last.path(part), sent.path(part)))
                    .as("sent %s\nbut got %s", sent.path(part), last.path(part))
                    .isTrue();
        }
        assertThat(last.at("/metadata/resourceVersion"))
                .as("writing back what was read changes nothing")
                .isEqualTo(stored.at("/metadata/resourceVersion"));
    }

    @ParameterizedTest
    @MethodSource("kinds")
    void anObjectWithNeitherSpecNorStatusIsAcceptedAndRead(Specimen specimen) {
        JsonNode stored =
                workspace.request("POST", specimen.url(), specimen.json("bare").without(List.of("spec", "status")));

        assertThat(through(specimen.kind(), stored).propertyNames())
                .containsExactlyInAnyOrder("apiVersion", "kind", "metadata");
    }

    /** Needs kubectl on PATH. */
    @Tag("full")
    @Test
    void kubectlShowsColumnsForEveryKindAndEachHasAValue(@TempDir Path cache) throws Exception {
        for (Specimen specimen : kinds()) {
            store(specimen, specimen.json("shown"));
        }
        String server = Yaml.read(Files.readString(hotloop.adminKubeconfig()), "kubeconfig")
                .get(0)
                .at("/clusters/0/cluster/server")
                .asString()
                .replaceFirst("/clusters/.*", "");
        Process kubectl = new ProcessBuilder(
                        "kubectl",
                        "--kubeconfig=" + hotloop.adminKubeconfig(),
                        "--server=" + server + "/clusters/" + workspace.path(),
                        "--cache-dir=" + cache,
                        "get",
                        kinds().stream()
                                .map(specimen -> specimen.kind().plural() + "."
                                        + specimen.kind().group())
                                .collect(Collectors.joining(",")),
                        "shown",
                        "--output=wide")
                .redirectError(cache.resolve("errors").toFile())
                .start();
        String output = new String(kubectl.getInputStream().readAllBytes(), UTF_8);
        assertThat(kubectl.waitFor())
                .as(Files.readString(cache.resolve("errors")))
                .isZero();

        assertThat(List.of(output.split("\n\n"))).zipSatisfy(kinds(), (table, specimen) -> {
            List<String[]> rows = table.lines().map(line -> line.split(" {2,}")).toList();
            assertThat(specimen.columns())
                    .as("columns of %s beside the age", specimen)
                    .hasSizeGreaterThan(1);
            assertThat(rows.get(0))
                    .containsSequence(specimen.columns().stream()
                            .map(column -> column.path("name").asString().toUpperCase(Locale.ROOT))
                            .toArray(String[]::new));
            assertThat(rows.get(1)).as(table).hasSameSizeAs(rows.get(0)).doesNotContain("<none>", "<invalid>");
        });
    }

    private static JsonNode store(Specimen specimen, ObjectNode json) {
        JsonNode created = workspace.request("POST", specimen.url() + "?fieldValidation=Strict", json);
        String url = specimen.url() + "/" + json.at("/metadata/name").asString() + "/status?fieldValidation=Strict";
        return workspace.request("PUT", url, ((ObjectNode) created).set("status", json.path("status")));
    }

    private static <T> ObjectNode through(Kind<T> kind, JsonNode json) {
        return kind.encode(kind.decode(json));
    }
}
