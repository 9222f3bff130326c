package dev.hotloop.manifests.records;

import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.hotloop.manifests.ManifestException;
import dev.hotloop.manifests.Manifests;
import dev.hotloop.manifests.generator.Generator;
import dev.hotloop.runtime.Json;
import dev.hotloop.runtime.Kind;
import dev.hotloop.runtime.Meta;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.node.ObjectNode;

class RecordsTest {
    private static final Path ODD = Path.of("src/test/resources/odd-kinds.yaml");
    private static final String SMALL = """
            {"kind": "CustomResourceDefinition", "spec": {"group": "a.example", "scope": "Cluster",
              "names": {"kind": "Thing", "plural": "things"},
              "versions": [{"name": "v1", "schema": {"openAPIV3Schema": %s}}]}}
            """;

    @TempDir
    static Path built;

    private static List<Records.Written> written;
    private static ClassLoader odd;

    @TempDir
    Path folder;

    @BeforeAll
    static void build() throws IOException {
        written = Records.generate(List.of(ODD), "", built);
        odd = compile(written, built);
    }

    @Test
    void eachServedVersionGetsARecordInThePackageOfItsGroup() throws Exception {
        assertThat(written)
                .map(each -> built.relativize(each.file()).toString())
                .containsExactly(
                        "example/int_/odd_1/v1/ListKind.java",
                        "example/int_/odd_1/v2beta1/ListKind.java",
                        "example/wildwest/v1/Cowboy.java");
        Class<?> cowboy = odd.loadClass("example.wildwest.v1.Cowboy");
        assertThat(Kind.of(cowboy))
                .isEqualTo(new Kind<>("wildwest.example", "v1", "Cowboy", "cowboys", false, "", cowboy));
    }

    @Test
    void anObjectIsWrittenBackAsItWasRead() throws Exception {
        assertKept(odd.loadClass("example.int_.odd_1.v1.ListKind"), """
                {"apiVersion": "odd-1.int.example/v1", "kind": "List", "metadata": {"name": "a", "namespace": "b"},
                 "name": 7, "undeclared": {"a": []}, "otherFields": {"b": 1},
                 "spec": {"class": "new", "true": false, "hashCode": "", "toString": 0, "getSize": "g",
                   "size": 9007199254740993, "Size": 0.1, "isOpen": true, "open": false, "a-b": "1", "aB": "2",
                   "a_b": "3", "URLPath": "u", "3d": "d", "_": "_", "": "empty", "größe": "ö",
                   "quote\\"\\\\u0022\\n": "q", "EMPTY": "e", "port": 8080, "ports": ["http", "80", 5000000000],
                   "since": "2026-01-01T02:00:00.10+02:00", "none": [], "free": [1, null, {}],
                   "needed": null, "unlimited": null,
                   "values": {"a": null, "b": {}, "c": []}, "template": {"kind": "Pod", "metadata": {}},
                   "string": {}, "list": {"most": 1}, "byName": {"a": [], "b": [{"most": 2}]},
                   "spec": {"otherFields": "declared", "otherFields_": "not", "more": {"a": null}, "nothing": null}}}""");
    }

    @Test
    void anObjectIsBuiltFieldByField() throws Exception {
        Class<?> cowboy = odd.loadClass("example.wildwest.v1.Cowboy");
        Class<?> spec = odd.loadClass("example.wildwest.v1.Cowboy$Spec");

        Object intent = spec.getMethod("withIntent", String.class)
                .invoke(spec.getField("EMPTY").get(null), "ride");
        Object made = cowboy.getMethod("withSpec", spec)
                .invoke(cowboy.getMethod("of", Meta.class).invoke(null, Meta.named("luke")), intent);

        assertWrittenAs(made, """
                {"apiVersion": "wildwest.example/v1", "kind": "Cowboy", "metadata": {"name": "luke"},
                 "spec": {"intent": "ride"}}""");
    }

    @Test
    void theProjectDoesNotExportThem() throws Exception {
        ClassLoader before = Thread.currentThread().getContextClassLoader();
        Thread.currentThread().setContextClassLoader(odd);
        try {
            Generator.main(new String[] {built.toString()});
        } finally {
            Thread.currentThread().setContextClassLoader(before);
        }

        assertThat(Manifests.in(List.of(built)).exports()).isEmpty();
    }

    @Test
    void aSchemaThatIsWiderAndDeeperThanJavaAllowsLosesNothing() throws Exception {
        String name = "long".repeat(30);
        String schema = "{\"type\": \"string\"}";
        String value = "\"deep\"";
        for (int depth = 0; depth < 40; depth++) {
            schema = "{\"type\": \"object\", \"properties\": {\"" + name + "\": " + schema + "}}";
            value = "{\"" + name + "\": " + value + "}";
        }
        Path file = Files.writeString(
                folder.resolve("large.json"),
                SMALL.formatted("{\"properties\": {\"spec\": " + schema + fields("{\"type\": \"integer\"}") + "}}"));

        ClassLoader loader = compile(Records.generate(List.of(file), "large", folder), folder);

        assertKept(
                loader.loadClass("large.v1.Thing"),
                "{\"apiVersion\": \"a.example/v1\", \"kind\": \"Thing\", \"metadata\": {\"name\": \"a\"}, \"spec\": "
                        + value + fields("1") + "}");
    }

    @Test
    void aFileFromWindowsGivesTheSameSource() throws IOException {
        String text = "\uFEFF" + Files.readString(ODD).replace("\n", "\r\n");
        for (byte[] saved : List.of(text.getBytes(UTF_8), text.getBytes(UTF_16LE))) {
            Path file = Files.write(folder.resolve("saved.yaml"), saved);

            assertThat(Records.generate(List.of(file, ODD), "", folder).get(0).file())
                    .hasSameBinaryContentAs(written.get(0).file());
        }
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "\"Thing\"|\"Thing {} class Evil\"|as its names.kind",
                "a.example|../../up|as its group",
                "\"v1\"|\"../v1\"|as its name",
                "\"scope\"|\"scop\"|nothing as its scope",
                "openAPIV3Schema|other|no schema for the version v1",
                "\"versions\"|\"version\"|no list spec.versions",
                "CustomResourceDefinition|Deployment|holds no CustomResourceDefinition",
                "]}}|]|cannot be read as YAML",
                "{}|&loop {properties: {a: *loop}}|bad.yaml"
            })
    void aMistakeIsNamedAndNothingIsWritten(String right, String wrong, String message) throws IOException {
        Path file = Files.writeString(
                folder.resolve("bad.yaml"), SMALL.formatted("{}").replace(right, wrong));

        assertThatThrownBy(() -> Records.generate(List.of(ODD, file), "", folder))
                .isInstanceOf(ManifestException.class)
                .hasMessageContaining(message);
        assertThat(folder.toFile().list()).containsExactly("bad.yaml");
    }

    @Test
    void neitherAnAuthorsFileNorAnotherKindIsOverwritten() throws IOException {
        Path one = Files.writeString(folder.resolve("one.json"), SMALL.formatted("{}"));
        Path other = Files.writeString(
                folder.resolve("other.json"), Files.readString(one).replace("a.example", "b.example"));
        assertThatThrownBy(() -> Records.generate(List.of(one, other), "both", folder))
                .hasMessageContainingAll("Thing of a.example/v1", "Thing of b.example/v1");

        Path own = Files.writeString(
                Records.generate(List.of(one), "", folder).get(0).file(), "class Thing {}");
        assertThatThrownBy(() -> Records.generate(List.of(one), "", folder)).hasMessageContaining("was not generated");
        assertThat(own).hasContent("class Thing {}");
    }

    private static String fields(String value) {
        return IntStream.range(0, 300)
                .mapToObj(at -> ", \"f" + at + "\": " + value)
                .collect(joining());
    }

    private static void assertKept(Class<?> type, String json) {
        assertWrittenAs(Json.read(json.getBytes(UTF_8), type), json);
    }

    private static void assertWrittenAs(Object object, String json) {
        ObjectNode again = Kind.ofObject(object).encode(object);
        again.withObjectProperty("metadata").remove("generation");
        assertThat(Json.parse(Json.bytes(again))).isEqualTo(Json.parse(json));
    }

    private static ClassLoader compile(List<Records.Written> sources, Path root) throws IOException {
        ByteArrayOutputStream errors = new ByteArrayOutputStream();
        String[] arguments = Stream.concat(
                        Stream.of(
                                "-proc:none", "-encoding", "US-ASCII", "-Xdoclint:all,-missing", "-d", root.toString()),
                        sources.stream().map(source -> source.file().toString()))
                .toArray(String[]::new);
        assertThat(ToolProvider.getSystemJavaCompiler().run(null, errors, errors, arguments))
                .as(errors::toString)
                .isZero();
        return new URLClassLoader(new URL[] {root.toUri().toURL()}, RecordsTest.class.getClassLoader());
    }
}
