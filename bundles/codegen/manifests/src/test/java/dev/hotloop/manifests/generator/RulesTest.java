package dev.hotloop.manifests.generator;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.hotloop.manifests.ManifestException;
import dev.hotloop.runtime.ApiKind;
import dev.hotloop.runtime.Json;
import dev.hotloop.runtime.Kind;
import dev.hotloop.runtime.Meta;
import dev.hotloop.runtime.schema.Immutable;
import dev.hotloop.runtime.schema.Rule;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.DayOfWeek;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

class RulesTest {
    private static final String FIELDS = "/spec/versions/0/schema";

    @ApiKind(group = "a.example", plural = "disks", export = "disks", shortNames = "dk", categories = "storage")
    record Disk(
            Meta metadata, @Nullable Spec spec, @Nullable Status status) {
        @Rule(value = "self.min <= self.max", message = "min exceeds max")
        record Spec(
                @Immutable String name,
                @Rule("self >= 0") @Rule("self < 9") int min,
                int max,
                double share,
                Instant at,
                String namespace,
                List<Integer> ports,
                List<Part> parts,
                Map<String, String> tags) {}

        record Part(String name, DayOfWeek day) {}

        record Status(@Immutable @Nullable String id) {}
    }

    @Test
    void writesRulesAndNamesAndGuardsTheWayToAnImmutableField() {
        ObjectNode schema = disk(Descriptions.NONE);
        RuleCheck.check(schema);

        assertThat(schema.at(FIELDS + "/properties/spec").path(Rules.KEY))
                .isEqualTo(Json.parse("[{\"rule\": \"self.min <= self.max\", \"message\": \"min exceeds max\"}]"));
        assertThat(rulesAt(schema, "/properties/spec/properties/min")).containsExactly("self >= 0", "self < 9");
        assertThat(rulesAt(schema, "/properties/spec/properties/name")).containsExactly("self == oldSelf");
        assertThat(rulesAt(schema, "/properties/status")).containsExactly("!(has(oldSelf.id)) || (has(self.id))");
        assertThat(rulesAt(schema, ""))
                .containsExactly(
                        "(has(self.spec) && has(self.spec.name)) == (has(oldSelf.spec) && has(oldSelf.spec.name))",
                        "!(has(oldSelf.status) && has(oldSelf.status.id)) || (has(self.status) && has(self.status.id))");
        assertThat(schema.at("/spec/names").toString())
                .contains("\"shortNames\":[\"dk\"]", "\"categories\":[\"storage\"]");
        assertThat(schema.at("/metadata/annotations/hotloop.dev~1enums").asString())
                .isEqualTo("spec.parts[*].day");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "self.share < self.max && self.at > timestamp('2020-01-01T00:00:00Z') + duration('1h')",
                "self.namespace == self.__namespace__ && self.name.lowerAscii().split('-').size() < 3",
                "self.parts.all(p, self.parts.exists_one(q, q.name == p.name)) && self.parts == oldSelf.parts",
                "self.tags.all(k, v, k != v) && 'a' in self.tags && self.?name.orValue('') != ''",
                "self.ports.isSorted() && self.ports.sum() > self.ports.min() && self.ports.indexOf(1) < 0",
                "self.name.indexOf('a') < 0 && self.name.findAll('a', 2).size() == self.name.find('b').size()",
                "isQuantity(self.name) && !quantity(self.name).add(1).isLessThan(quantity(oldSelf.name))",
                "isURL(self.name) && url(self.name).getQuery()['a'][0] == url(self.name).getHostname()",
                "cidr('10.0.0.0/8').containsIP(ip(self.name)) && ip.isCanonical(string(cidr(self.name).ip()))",
                "!format.dns1123Label().validate(self.name).hasValue() && format.named('uri').hasValue()",
                "isSemver(self.name, true) && semver(self.name).compareTo(semver('1.0.0')) > 0",
                "sets.contains(self.ports, [1]) && self.ports.distinct() == self.ports && '%d'.format([1]) != ''"
            })
    void acceptsWhatKubernetesDoes(String rule) {
        assertThatCode(() -> check("/properties/spec", rule)).doesNotThrowAnyException();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            /properties/spec | self.mni <= self.max | undefined field 'mni'
            /properties/spec | self.min <= | does not compile
            /properties/spec/properties/min | self.startsWith('a') | no matching overload
            /properties/spec/properties/name | self > 1 | Disk.spec.name has the rule
            /properties/spec/properties/name | self.size() | bool
            /properties/spec/properties/name | isQuantty(self) | isQuantty
            /properties/spec/properties/parts/items | self == oldSelf | mark the list @KeyedBy
            `` | self.metadata.labels.size() > 0 | undefined field 'labels'
            """)
    void refusesARuleThatDoesNotCompile(String pointer, String rule, String reason) {
        assertThatThrownBy(() -> check(pointer, rule))
                .isInstanceOf(ManifestException.class)
                .hasMessageContaining(reason);
    }

    @Test
    void takesDescriptionsFromJavadoc(@TempDir Path sources) throws IOException {
        Files.writeString(sources.resolve("RulesTest.java"), """
                package dev.hotloop.manifests.generator;
                class RulesTest {
                    /**
                     * A disk of {@link Part parts},
                     * with {@code a < b} &amp; <b>größer</b>.
                     *
                     * <p>See {@link Spec#min}.
                     */
                    record Disk() {
                        /** @param min the least size */
                        record Spec() {}
                        /** One piece. */
                        record Part() {}
                    }
                }
                """.replace("\n", "\r\n"));

        JsonNode fields = disk(Descriptions.in(sources)).at(FIELDS);

        assertThat(fields.path("description").asString())
                .isEqualTo("A disk of parts, with a < b & größer.\n\nSee Spec.min.");
        assertThat(fields.at("/properties/spec/properties/min/description").asString())
                .isEqualTo("the least size");
        assertThat(fields.at("/properties/spec/properties/parts/items/description")
                        .asString())
                .isEqualTo("One piece.");
        assertThat(fields.at("/properties/spec/properties/max").has("description"))
                .isFalse();
    }

    private static void check(String pointer, String rule) {
        ObjectNode schema = disk(Descriptions.NONE);
        schema.withObject(FIELDS + pointer).putArray(Rules.KEY).addObject().put("rule", rule);
        RuleCheck.check(schema);
    }

    private static List<String> rulesAt(JsonNode schema, String pointer) {
        return schema.at(FIELDS + pointer).path(Rules.KEY).findValuesAsString("rule");
    }

    private static ObjectNode disk(Descriptions descriptions) {
        return Schemas.of(Versions.of(List.of(Kind.of(Disk.class)), List.of()), descriptions);
    }
}
