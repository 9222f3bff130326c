package dev.hotloop.install;

import static org.assertj.core.api.Assertions.assertThat;

import dev.hotloop.install.SchemaChange.Effect;
import dev.hotloop.manifests.Yaml;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.node.ObjectNode;

class SchemaComparisonTest {
    private static final String RULE = "{type: string, x-kubernetes-validations: [{rule: self != 'a', message: m}]}";

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            {properties: {a: {type: string}}} | {} | spec.a is removed | {a: x} | {b: x}
            {items: {properties: {a: {}}}} | {items: {}} | spec[*].a is removed | [{}, {a: 1}] | [{}]
            {additionalProperties: {type: string}} | {additionalProperties: {type: integer}} | spec[*] changes from string to integer | {k: v} | {}
            {type: number} | {type: integer} | spec changes from number to integer | 1.5 |
            {properties: {a: {}}} | {properties: {a: {}}, required: [a]} | spec gets the required field spec.a | {} | {a: 1}
            {maximum: 9} | {maximum: 5} | spec changes its maximum from 9 to 5 | 6 | 5
            {} | {minimum: 0} | spec changes its minimum from none to 0 | -1 | 0
            {format: int32} | {format: int32, maximum: 100} | spec changes its maximum from none to 100 | 101 | 100
            {} | {maxLength: 1} | spec changes its maxLength from none to 1 | ab | 😀
            {minItems: 1} | {minItems: 2} | spec changes its minItems from 1 to 2 | [1] | [1, 2]
            {enum: [a, b]} | {enum: [a, c]} | spec no longer allows ["b"] | b | a
            {} | {enum: [a]} | spec now allows only ["a"] | b | a
            {pattern: a} | {pattern: b} | spec has a new pattern | a |
            {format: int64} | {format: int32} | spec changes its format from 'int64' to 'int32' | 1 |
            {default: 1} | {default: 2} | spec changes its default from 1 to 2 | 1 |
            {default: false} | {} | spec changes its default from false to none | false |
            {nullable: true} | {} | spec may no longer be null | null | a
            {x-kubernetes-list-map-keys: [a]} | {x-kubernetes-list-map-keys: [b]} | spec changes its list key from [a] to [b] | [{a: 1}] | []
            {} | {x-kubernetes-list-type: set} | spec changes its x-kubernetes-list-type from atomic to set | [1, 1] | []
            {x-kubernetes-preserve-unknown-fields: true} | {} | spec no longer keeps undeclared fields | {a: 1} | {}
            {additionalProperties: {type: string}} | {} | spec no longer keeps undeclared fields | {a: b} | {}
            {x-kubernetes-preserve-unknown-fields: true} | {x-kubernetes-preserve-unknown-fields: true, properties: {a: {type: string}}} | spec.a changes from any to string | {a: 1} | {b: 1}
            {} | {x-kubernetes-validations: [{rule: self > 1}]} | spec has the new rule "self > 1" | 1 |
            {} | {x-unheard-of: 1} | spec has another x-unheard-of | 1 |
            """)
    void namesABreakingChangeAndKnowsWhatItHarms(String old, String next, String text, String harmed, String safe) {
        assertThat(breaking(kind(old), kind(next))).singleElement().satisfies(change -> {
            assertThat(change).hasToString(text);
            assertThat(change.affects(yaml("{spec: " + harmed + "}"))).isTrue();
            assertThat(change.affects(yaml(safe == null ? "{}" : "{spec: " + safe + "}")))
                    .isFalse();
        });
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            {} | {properties: {a: {type: object, required: [b], properties: {b: {maxLength: 1}}}}}
            {} | {required: [a], properties: {a: {type: string, default: x}}}
            {required: [a], properties: {a: {}}} | {properties: {a: {}}}
            {type: integer} | {type: number}
            {type: integer, format: int32} | {type: integer, format: int32, minimum: -2147483648, maximum: 2147483647}
            {format: int32, maximum: 2147483647} | {format: int64}
            {minimum: 1, maxLength: 5} | {minimum: 0, maxLength: 6}
            {enum: [a]} | {enum: [b, a]}
            {pattern: a, description: one} | {description: two}
            {} | {nullable: true, default: a}
            {properties: {a: {type: string}}} | {x-kubernetes-preserve-unknown-fields: true}
            {x-kubernetes-validations: [{rule: a, message: b}]} | {x-kubernetes-validations: [{rule: a, message: c}]}
            """)
    void showsAHarmlessChangeAndLetsItPass(String old, String next) {
        assertThat(changes(kind(old), kind(next))).isNotEmpty().allMatch(change -> change.effect() == Effect.HARMLESS);
    }

    @Test
    void whatAServerAddsOrLeavesOutIsNoChange() {
        ObjectNode crd = kind("{maximum: 5.0, x-kubernetes-list-map-keys: [b, a]}");
        ObjectNode version = crd.withObject("/spec/versions/0");
        version.set("schema", Documents.JSON.createObjectNode().set("openAPIV3Schema", version.get("schema")));
        crd.withObject("/spec/conversion").put("strategy", "None");
        crd.withObject("/spec").put("nameValidation", "DNS1123Subdomain");
        crd.withObject("/spec/names").put("listKind", "DiskList");
        String written = "{maximum: 5, nullable: false, required: [], x-kubernetes-list-map-keys: [a, b],"
                + " x-kubernetes-map-type: granular}";

        assertThat(changes(crd, kind(written))).isEmpty();
    }

    @Test
    void dropsItsOwnConstraintsAndNoOthers() {
        ObjectNode plain = kind("{type: string}");
        assertThat(breaking(Authorship.noted(kind(RULE)), plain)).isEmpty();

        ObjectNode edited = kind(RULE);
        edited.withObject("/spec/versions/0/schema/properties/spec").put("maxLength", 3);
        assertThat(breaking(edited, plain))
                .as("without a record of what was installed")
                .map(SchemaChange::toString)
                .containsExactly("spec loses the rule \"self != 'a'\", which hotloop did not write");

        edited.set("metadata", Authorship.noted(kind(RULE)).get("metadata"));
        assertThat(breaking(edited, plain))
                .map(SchemaChange::toString)
                .containsExactly("spec changes its maxLength from 3 to none, which hotloop did not write");
    }

    @Test
    void comparesTheStoredVersionWithTheOneThatReplacesIt() {
        ObjectNode next = kind("{}");
        next.withObject("/spec/versions/0").put("name", "v2");
        next.withObject("/spec").put("scope", "Namespaced").withObject("/names").put("kind", "Drive");

        assertThat(breaking(kind("{properties: {a: {}}}"), next))
                .map(change -> change.effect() + " " + change)
                .containsExactly(
                        "BREAKING the scope changes from Cluster to Namespaced",
                        "BREAKING the kind changes from Disk to Drive",
                        "BREAKING_IF_USED the version v1 is dropped",
                        "BREAKING spec.a is removed");
    }

    @Test
    void withAWebhookEachVersionIsComparedOnlyWithItself() {
        ObjectNode one = kind("{properties: {a: {}}}");
        ObjectNode two = withSecondVersion(one, "{properties: {b: {}}}", "Webhook");

        assertThat(changes(one, two))
                .map(change -> change.effect() + " " + change)
                .containsExactly(
                        "HARMLESS the conversion webhook is added",
                        "HARMLESS the version v2 is added",
                        "HARMLESS objects are stored as v2 from now on");
        assertThat(breaking(one, withSecondVersion(one, "{properties: {b: {}}}", "None")))
                .map(SchemaChange::toString)
                .containsExactly("spec.a is removed");
        assertThat(breaking(two, withSecondVersion(kind("{}"), "{}", "Webhook")))
                .map(SchemaChange::toString)
                .containsExactly("spec.a is removed in v1", "spec.b is removed in v2");
        assertThat(breaking(two, withSecondVersion(one, "{properties: {b: {}}}", "None")))
                .map(SchemaChange::toString)
                .containsExactly("the conversion webhook is removed");
    }

    @Test
    void aVersionThatIsNoLongerServedStillHoldsObjects() {
        ObjectNode served = withSecondVersion(kind("{properties: {a: {}}}"), "{}", "Webhook");
        ObjectNode unserved = served.deepCopy();
        unserved.withObject("/spec/versions/0").put("served", false);
        ObjectNode pruned = withSecondVersion(kind("{}"), "{}", "Webhook");
        pruned.withObject("/spec/versions/0").put("served", false);

        assertThat(breaking(served, unserved)).isEmpty();
        assertThat(breaking(unserved, pruned)).map(SchemaChange::toString).containsExactly("spec.a is removed in v1");
    }

    private static ObjectNode withSecondVersion(ObjectNode first, String spec, String strategy) {
        ObjectNode both = first.deepCopy();
        both.withObject("/spec/versions/0").put("storage", false);
        both.withArray("/spec/versions")
                .add(kind(spec).withObject("/spec/versions/0").put("name", "v2"));
        both.withObject("/spec/conversion").put("strategy", strategy);
        return both;
    }

    private static List<SchemaChange> breaking(ObjectNode served, ObjectNode wanted) {
        return changes(served, wanted).stream()
                .filter(change -> change.effect() != Effect.HARMLESS)
                .toList();
    }

    private static List<SchemaChange> changes(ObjectNode served, ObjectNode wanted) {
        return SchemaComparison.between(served.path("spec"), wanted.path("spec"), Authorship.of(served));
    }

    private static ObjectNode kind(String spec) {
        return yaml("{spec: {scope: Cluster, names: {kind: Disk}, versions: [{name: v1, served: true, storage: true,"
                + " schema: {type: object, properties: {spec: " + spec + "}}}]}}");
    }

    private static ObjectNode yaml(String text) {
        return Yaml.read(text, "the test").get(0);
    }
}
