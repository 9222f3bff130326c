package dev.hotloop.suite.contracts;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.hotloop.manifests.generator.Generator;
import dev.hotloop.runtime.ApiException;
import dev.hotloop.runtime.Json;
import dev.hotloop.runtime.Meta;
import dev.hotloop.suite.contracts.values.Sample;
import dev.hotloop.testkit.Hotloop;
import dev.hotloop.testkit.Workspace;
import java.math.BigDecimal;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.OffsetDateTime;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Sends edge values both ways between a record and a real server that has the record's schema. */
class ValuesTest {
    private static final String URL = "/apis/values.example.com/v1alpha1/samples";

    @RegisterExtension
    static final Hotloop hotloop = Hotloop.withoutHost().exports("policy");

    private static Workspace workspace;

    @BeforeAll
    static void install(@TempDir Path classes) throws Exception {
        Path file = Path.of(Sample.class.getName().replace('.', '/') + ".class");
        Files.createDirectories(classes.resolve(file).getParent());
        Files.copy(Path.of("target/test-classes").resolve(file), classes.resolve(file));
        Generator.main(new String[] {classes.toString()});
        hotloop.install(classes);
        workspace = hotloop.workspace();
    }

    @Test
    void aRecordIsStoredAsItWasMade() {
        Sample.Spec spec = new Sample.Spec(
                Duration.ofMillis(-5_400_001),
                URI.create("https://[2001:db8::1]:8443/é%20a?b[]=1#c"),
                new UUID(-1, 1),
                Instant.parse("2030-01-02T03:04:05.123456789Z"),
                OffsetDateTime.parse("2030-01-02T03:04+05:45"),
                LocalDate.of(2028, 2, 29),
                new byte[0],
                Integer.MIN_VALUE,
                Long.MAX_VALUE,
                0.1 + 0.2,
                new BigDecimal("1234567890.12345"),
                Set.of("c", "a", "b"),
                Arrays.asList("a", null),
                Collections.singletonMap("a", null),
                Map.of("none", List.of()),
                List.of());

        Sample stored = workspace.create(new Sample(Meta.named("made"), spec));

        assertThat(stored.spec()).usingRecursiveComparison().isEqualTo(spec);
        JsonNode json = workspace.request("GET", URL + "/made", null).path("spec");
        assertThat(Json.same(json, Json.tree(spec))).as("stored as %s", json).isTrue();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            duration | "1h30m"                               | "PT1H30M"
            duration | "3µs"                                 | "PT0.000003S"
            duration | "PT5M"                                | "PT5M"
            uri      | "../a?b#c"                            | "../a?b#c"
            uuid     | "0123456789ABCDEF0123456789ABCDEF"    | "01234567-89ab-cdef-0123-456789abcdef"
            instant  | "2030-01-02t03:04:05,1234567891z"     | "2030-01-02T03:04:05.123456789Z"
            instant  | "2030-01-02T03:04:05+24:00Tail"       | "2030-01-01T03:04:05Z"
            date     | "0000-01-01"                          | "0000-01-01"
            bytes    | "+/8="                                | "+/8="
            small    | 1e3                                   | 1000
            large    | -9223372036854775808                  | -9223372036854775808
            ratio    | 100000000000000000000                 | 1e20
            amount   | 1e-300                                | 1e-300
            names    | ["b", "a", "b"]                       | ["b", "a"]
            """)
    void whatTheServerAdmitsIsRead(String field, String typed, String read) {
        JsonNode written =
                Json.tree(Json.read(post(field, typed), Sample.class).spec()).path(field);

        assertThat(Json.same(written, Json.parse(read)))
                .as("read as %s", written)
                .isTrue();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            duration | "5"
            duration | "soon"
            duration | "99999999999999999999h"
            uri      | "https://example.com/a b"
            uri      | "https://"
            uuid     | "1-2-3-4-5"
            instant  | "2030-01-02"
            date     | "2030-02-30"
            bytes    | "QQ"
            small    | 2147483648
            small    | 1.5
            large    | 9223372036854775808
            large    | 1e19
            names    | [null]
            """)
    void whatCannotBeReadIsRefused(String field, String typed) {
        assertThatThrownBy(() -> post(field, typed))
                .isInstanceOf(ApiException.Invalid.class)
                .hasMessageContaining("spec." + field);
    }

    private static JsonNode post(String field, String value) {
        ObjectNode json =
                Json.object().put("apiVersion", "values.example.com/v1alpha1").put("kind", "Sample");
        json.putObject("metadata").put("generateName", "typed-");
        json.putObject("spec").set(field, Json.parse(value));
        return workspace.request("POST", URL, json);
    }
}
