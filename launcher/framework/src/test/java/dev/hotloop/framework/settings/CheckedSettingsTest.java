package dev.hotloop.framework.settings;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Named.named;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class CheckedSettingsTest {
    private static final String FILE = """
            drainSeconds = 7
            # a comment
            route = direct
            workspaces = root:a, root:b:*
            shared = true
            label = caf\u00e9 C:\\new
            """;

    private static final String KEPT = " (the last good values stay)";

    @TempDir
    Path etc;

    private static Schema schema;

    @BeforeAll
    static void readSchema() throws IOException {
        try (InputStream document = CheckedSettingsTest.class.getResourceAsStream("/widget-metatype.xml")) {
            schema = Schema.read(document).get(0);
        }
    }

    static Stream<Named<byte[]>> spellings() {
        return Stream.of(
                named("plain", FILE.getBytes(UTF_8)),
                named("CRLF", FILE.replace("\n", "\r\n").getBytes(UTF_8)),
                named("BOM", ("\ufeff" + FILE).getBytes(UTF_8)),
                named("colons", FILE.replace(" = ", ": ").getBytes(UTF_8)),
                named("no spaces", FILE.replace(" = ", "=").strip().getBytes(UTF_8)),
                named("stray spaces", FILE.replace("\n", " \u00a0\n\n\t").getBytes(UTF_8)),
                named("comments after values", FILE.replace("\n", "  # why\n").getBytes(UTF_8)),
                named("quotes", FILE.replaceAll("= (.*)", "= \"$1\"").getBytes(UTF_8)),
                named(
                        "a JSON list",
                        FILE.replace("root:a, root:b:*", "[\"root:a\", \"root:b:*\"]")
                                .getBytes(UTF_8)),
                named(
                        "other case",
                        FILE.replace("route = direct", "Route = DIRECT")
                                .replace("true", "Yes")
                                .getBytes(UTF_8)));
    }

    @ParameterizedTest
    @MethodSource("spellings")
    void aFileMeansTheSameHoweverItWasSaved(byte[] file) throws IOException {
        CheckedSettings checked = check(file, Map.of());

        assertThat(checked.problems()).isEmpty();
        assertThat(checked.typed())
                .containsOnly(
                        Map.entry("drainSeconds", 7),
                        Map.entry("route", "direct"),
                        Map.entry("workspaces", new String[] {"root:a", "root:b:*"}),
                        Map.entry("shared", true),
                        Map.entry("label", "caf\u00e9 C:\\new"));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            drain_second = 9   | there is no setting 'drain_second'; did you mean drainSeconds?
            colour = red       | there is no setting 'colour'; choose from drainSeconds, route, workspaces, shared, label
            drainSeconds = 9s  | drainSeconds must be a whole number from 1 up to 600, not '9s'
            drainSeconds = 1.5 | drainSeconds must be a whole number from 1 up to 600, not '1.5'
            drainSeconds = 0   | drainSeconds must be a whole number from 1 up to 600, not '0'
            drainSeconds = 601 | drainSeconds must be a whole number from 1 up to 600, not '601'
            drainSeconds =     | drainSeconds must be a whole number from 1 up to 600, not ''
            route = drect      | route must be one of virtual, direct, not 'drect'
            shared = ture      | shared must be true or false, not 'ture'
            drainSeconds 9     | this is not a setting; write key = value, or begin with #
            """)
    void aFaultyLineIsNamedAndTheLastGoodValuesStay(String line, String problem) {
        CheckedSettings checked = check("label = new\n" + line, Map.of("drainSeconds", "7", "label", "old"));

        assertThat(checked.problems()).containsExactly("etc/w.cfg:2: " + problem + KEPT);
        assertThat(checked.typed()).isEqualTo(Map.of("drainSeconds", 7, "label", "new"));
    }

    @Test
    void neitherOfTwoValuesForOneKeyIsTaken() {
        CheckedSettings checked = check("drainSeconds = 8\ndrainseconds = 9", Map.of("drainSeconds", "7"));

        assertThat(checked.problems())
                .containsExactly("etc/w.cfg:2: drainSeconds has another value on line 1; remove one of them" + KEPT);
        assertThat(checked.typed()).isEqualTo(Map.of("drainSeconds", 7));
    }

    @Test
    void aKeyLeftOutOfAFaultlessFileReturnsToItsDefault() {
        CheckedSettings checked = check("label = new", Map.of("drainSeconds", "7"));

        assertThat(checked.typed()).isEqualTo(Map.of("label", "new"));
    }

    @Test
    void anotherEncodingIsNamedWhereItWouldChangeAValue() throws IOException {
        assertThat(check(("\ufeff" + FILE).getBytes(UTF_16LE), Map.of()).problems())
                .singleElement()
                .asString()
                .contains("save it as UTF-8", "no workspace is served");
        assertThat(check("\ufeffshared = true".getBytes(UTF_16LE), Map.of("shared", "true"))
                        .typed())
                .isEqualTo(Map.of("shared", true));
        assertThat(check(("# caf\u00e9\n" + FILE).getBytes(ISO_8859_1), Map.of())
                        .problems())
                .containsExactly("etc/w.cfg:7: this line is not UTF-8; save the file as UTF-8" + KEPT);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "root:a root:b",
                "root:a\troot:b",
                "root:a,root:b,",
                "root:a; root:b",
                "\"root:a root:b\"",
                "'root:a' 'root:b'  # two",
                "[root:a, root:b]",
                "[ \"root:a\", \"root:b\" ]",
                "\u201croot:a\u201d, \u201croot:b\u201d"
            })
    void aListOfWorkspacesCanBeSpelledInTheOrdinaryWays(String list) {
        CheckedSettings checked = check("workspaces = " + list, Map.of());

        assertThat(checked.problems()).isEmpty();
        assertThat(checked.typed()).containsOnly(Map.entry("workspaces", new String[] {"root:a", "root:b"}));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "workspace = root:a",
                "wrokspaces = shop",
                "tenants = root:a",
                "root:a",
                "workspaces",
                "workspaces = Root:A",
                "workspaces = root/a",
                "workspaces = root:team- *",
                "workspaces = root: a",
                "workspaces = [root:a",
                "workspaces == root:a",
                "drainSeconds = 9workspaces = root:a",
                "workspaces = root:a\nworkspaces = *"
            })
    void aMistakeAboutWorkspacesKeepsTheLastGoodListOrElseServesNone(String lines) {
        for (Map<String, String> lastGood : List.of(Map.<String, String>of(), Map.of("workspaces", "never valid!"))) {
            CheckedSettings first = check(lines, lastGood);
            assertThat(first.typed()).containsOnly(Map.entry("workspaces", new String[0]));
            assertThat(first.problems())
                    .singleElement()
                    .asString()
                    .matches("etc/w.cfg:\\d: .*no workspace is served.*");
        }

        assertThat(check(lines, Map.of("workspaces", "root:old")).typed())
                .containsOnly(Map.entry("workspaces", new String[] {"root:old"}));
    }

    @Test
    void aFileThatCannotBeReadServesNoWorkspace() throws IOException {
        Files.createSymbolicLink(etc.resolve("w.cfg"), Path.of("absent"));

        assertThat(CheckedSettings.of(SettingsFile.readAll(etc).get(0), schema, Map.of())
                        .typed())
                .containsOnly(Map.entry("workspaces", new String[0]));
    }

    private CheckedSettings check(byte[] file, Map<String, String> lastGood) throws IOException {
        Files.write(etc.resolve("w.cfg"), file);
        return CheckedSettings.of(SettingsFile.readAll(etc).get(0), schema, lastGood);
    }

    private static CheckedSettings check(String text, Map<String, String> lastGood) {
        return CheckedSettings.of(new SettingsFile("w.cfg", text), schema, lastGood);
    }
}
