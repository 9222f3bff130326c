package dev.hotloop.framework.settings;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16BE;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Named.named;

import java.io.IOException;
import java.io.InputStream;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

class ReadingTest {
    private static final String FILE = """
            drainSeconds = 7
            # a comment
            route = direct
            workspaces = root:a, root:b:*
            shared = true
            label = caf\u00e9 C:\\new
            """;

    private static Schema schema;

    @BeforeAll
    static void readSchema() throws IOException {
        try (InputStream document = ReadingTest.class.getResourceAsStream("/widget-metatype.xml")) {
            schema = Schema.read(document).get(0);
        }
    }

    static Stream<Named<byte[]>> spellings() {
        return Stream.of(
                named("plain", FILE.getBytes(UTF_8)),
                named("CRLF", FILE.replace("\n", "\r\n").getBytes(UTF_8)),
                named("BOM", ("\ufeff" + FILE).getBytes(UTF_8)),
                named("UTF-16LE", ("\ufeff" + FILE).getBytes(UTF_16LE)),
                named("UTF-16BE", ("\ufeff" + FILE).getBytes(UTF_16BE)),
                named("Latin-1", FILE.getBytes(ISO_8859_1)),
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
    void aFileMeansTheSameHoweverItWasSaved(byte[] file) {
        Reading reading = Reading.of(SettingsFile.parse(SettingsFile.decode(file)), schema, Map.of());

        assertThat(reading.problems()).isEmpty();
        assertThat(reading.typed(schema))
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
        Reading reading = Reading.of(
                SettingsFile.parse("label = new\n" + line), schema, Map.of("drainSeconds", "7", "label", "old"));

        assertThat(reading.problems()).containsExactly("2: " + problem);
        assertThat(reading.typed(schema)).isEqualTo(Map.of("drainSeconds", 7, "label", "new"));
    }

    @Test
    void neitherOfTwoValuesForOneKeyIsTaken() {
        Reading reading = Reading.of(
                SettingsFile.parse("drainSeconds = 8\ndrainseconds = 9"), schema, Map.of("drainSeconds", "7"));

        assertThat(reading.problems())
                .containsExactly("2: drainSeconds has another value on line 1; remove one of them");
        assertThat(reading.typed(schema)).isEqualTo(Map.of("drainSeconds", 7));
    }

    @Test
    void aKeyLeftOutOfAFaultlessFileReturnsToItsDefault() {
        Reading reading = Reading.of(SettingsFile.parse("label = new"), schema, Map.of("drainSeconds", "7"));

        assertThat(reading.typed(schema)).isEqualTo(Map.of("label", "new"));
    }
}
