package dev.hotloop.runtime;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.hotloop.runtime.schema.Default;
import dev.hotloop.runtime.schema.NotRequired;
import dev.hotloop.runtime.schema.OmitEmpty;
import dev.hotloop.runtime.schema.Range;
import dev.hotloop.runtime.schema.Required;
import java.math.BigDecimal;
import java.time.DayOfWeek;
import java.time.Duration;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;

class JsonTest {
    record Box(Object value) {}

    @Test
    void anEmptyContainerIsWrittenWhereItsAbsenceWouldMeanSomethingElse() {
        record Lists(
                List<String> plain,
                Set<String> set,
                @Required List<String> required,
                @NotRequired Map<String, String> always,
                @Default("[1]") @Range(min = 1) Set<Integer> defaulted,
                @Default("[1]") List<Integer> unset,
                Map<String, List<String>> nested) {}

        assertWritten(
                new Lists(List.of(), Set.of(), List.of(), Map.of(), Set.of(), null, Map.of("a", List.of())),
                "{'required':[],'always':{},'defaulted':[],'nested':{'a':[]}}");
    }

    @Test
    void zeroIsWrittenWhereTheServerWouldPutADefault() {
        record Zeros(
                @Default("3") int plain,
                @Default("true") @OmitEmpty boolean enabled,
                @Default("3") @OmitEmpty long retries,
                @Default("64") @Range(min = 1) @OmitEmpty int limit,
                @Default("vm") @OmitEmpty String kind,
                @OmitEmpty int count,
                @OmitEmpty double ratio,
                @OmitEmpty byte[] bytes) {}

        assertWritten(new Zeros(0, false, 0, 0, "", 0, 0, new byte[0]), "{'plain':0,'enabled':false,'retries':0}");
    }

    @Test
    void onlyComponentsThatHaveAValueAreWritten() {
        record Helpful(int size, Optional<String> note) {
            public boolean isLarge() {
                return size > 9;
            }

            public String getLabel() {
                return "size " + size;
            }
        }

        assertWritten(new Helpful(1, Optional.empty()), "{'size':1}");
    }

    @Test
    void aSetKeepsItsOwnOrderOrIsSorted() {
        record Sets(Set<String> names, Set<DayOfWeek> days) {}
        Set<DayOfWeek> days = Set.of(DayOfWeek.MONDAY, DayOfWeek.SUNDAY, DayOfWeek.FRIDAY);
        String stored = "{'names':['z','a','m'],'days':['SUNDAY','FRIDAY']}";

        assertWritten(
                new Sets(Set.of("e", "b", "d", "a", "f", "c"), days),
                "{'names':['a','b','c','d','e','f'],'days':['FRIDAY','MONDAY','SUNDAY']}");
        assertWritten(new Sets(new LinkedHashSet<>(List.of("z", "a")), Set.of()), "{'names':['z','a']}");
        assertWritten(Json.read(json(stored), Sets.class), stored);
    }

    @Test
    void aTreeIsTheSameAsTheServersCopy() {
        assertWritten(new Box(new byte[] {-5, -1}), "{'value':'+/8='}");
        assertWritten(new Box(new UUID(0, 1)), "{'value':'00000000-0000-0000-0000-000000000001'}");
        assertWritten(new Box(0.1f), "{'value':0.1}");
        assertWritten(new Box(2e23), "{'value':2e+23}");
        assertWritten(new Box(Long.MAX_VALUE), "{'value':9223372036854775807}");
        assertWritten(new Box(new BigDecimal("19.90")), "{'value':19.9}");
        assertThat(Json.tree(new BigDecimal("9007199254740993.0"))).hasToString("9007199254740993");
    }

    @Test
    void aNumberThatTheServerWouldChangeIsRefused() {
        for (Number number : List.<Number>of(
                Double.NaN,
                Float.POSITIVE_INFINITY,
                new BigDecimal("1234567890.1234567891"),
                new BigDecimal("1e400"),
                new BigDecimal("1e-400"))) {
            assertThatThrownBy(() -> Json.tree(new Box(number)))
                    .isInstanceOf(JacksonException.class)
                    .hasMessageContainingAll("the number " + number, "value");
        }
    }

    @ParameterizedTest
    @CsvSource({
        "5m, PT5M",
        "1h30m, PT1H30M",
        "1.5h, PT1H30M",
        "-1m30s, PT-1M-30S",
        "0, PT0S",
        "250ms, PT0.25S",
        "7d, PT168H",
        "1us2ns, PT0.000001002S",
        "3µs, PT0.000003S",
        ".5s, PT0.5S",
        "PT5M, PT5M",
        "P1DT1.5H, PT25H30M"
    })
    void aDurationIsReadInEitherForm(String typed, String written) {
        assertWritten(Json.read(Json.tree(typed), Duration.class), "'" + written + "'");
    }

    @ParameterizedTest
    @ValueSource(strings = {"5", "soon", "5M", "P5M", "1h-30m", "99999999999999999999999h"})
    void anAmbiguousDurationIsRefused(String typed) {
        assertThatThrownBy(() -> Json.read(Json.tree(typed), Duration.class)).isInstanceOf(JacksonException.class);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            2030-01-02T03:04:05+02:00           | 2030-01-02T03:04:05+02:00
            2030-01-02t03:04:05,5-00:30         | 2030-01-02T03:04:05.5-00:30
            2030-01-02T03:04:05.1234567891234z  | 2030-01-02T03:04:05.123456789Z
            2030-01-02T03:04:05+24:00           | 2030-01-01T03:04:05Z
            """)
    void aTimeKeepsItsInstantAndItsOffset(String typed, OffsetDateTime time) {
        assertThat(Json.read(Json.tree(typed), OffsetDateTime.class)).hasToString(time.toString());
        assertThat(Json.read(Json.tree(typed), Instant.class)).isEqualTo(time.toInstant());
    }

    @Test
    void longKeysAndDeepTreesAreRead() {
        String text = "{\"" + "k".repeat(60_000) + "\":" + "[".repeat(2000) + "]".repeat(2000) + "}";

        assertThat(Json.bytes(Json.parse(text))).asString().isEqualTo(text);
    }

    private static void assertWritten(Object value, String expected) {
        JsonNode written = Json.tree(value);
        assertThat(Json.same(written, json(expected)))
                .as("%s is %s", written, expected)
                .isTrue();
    }

    private static JsonNode json(String text) {
        return Json.parse(text.replace('\'', '"'));
    }
}
