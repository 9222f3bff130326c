package dev.hotloop.runtime.internal.merge;

import static dev.hotloop.runtime.internal.merge.Fixtures.GIZMO;
import static dev.hotloop.runtime.internal.merge.Fixtures.applied;
import static dev.hotloop.runtime.internal.merge.Fixtures.fields;
import static dev.hotloop.runtime.internal.merge.Fixtures.spec;
import static dev.hotloop.runtime.internal.merge.Fixtures.updated;
import static dev.hotloop.runtime.internal.merge.Fixtures.yaml;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.hotloop.runtime.ApiException;
import dev.hotloop.runtime.FieldOwner;
import dev.hotloop.runtime.Json;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ApplyTest {
    private Applied remembered;

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            # live   | desired | result
            [b]       | [a, b]    | [a, b]
            [a, b, c] | [c, b, a] | [c, b, a]
            [x, a]    | [n, a]    | [x, n, a]
            [a, x, b] | [a, n, b] | [a, x, n, b]
            [a, x, b] | [b, a]    | [x, b, a]
            [a, x]    | [a, n]    | [a, x, n]
            """)
    void desiredItemsTakeTheDesiredOrderAroundOthers(String live, String desired, String result) {
        FieldOwner other = applied("other", "{tags: " + live + "}");

        assertThat(apply("{tags: " + live + "}", "{tags: " + desired + "}", other)
                        .result())
                .isEqualTo(spec("{tags: " + result + "}"));
    }

    @Test
    void aKeyThatIsLeftOutCountsAsItsDefault() {
        String desired = "{ports: [{port: 443, name: https}, {port: 443, protocol: UDP}]}";
        String live = "{ports: [{port: 443, protocol: TCP, name: https}, {port: 443, protocol: UDP}]}";

        Apply apply = apply(live, desired, updated("me", "{}", live));

        assertThat(apply.result()).isEqualTo(spec(live));
        assertThat(apply.changesOwnership()).isFalse();
    }

    @Test
    void twoItemsWithOneKeyAreRefused() {
        assertThatThrownBy(() -> apply("{}", "{ports: [{port: 1}, {port: 1, protocol: TCP}]}"))
                .isInstanceOf(ApiException.Invalid.class)
                .hasMessageContaining("[1,TCP] twice");
    }

    @Test
    void aDroppedItemGoesWithWhatOthersOnlyChangedInIt() {
        String before = "{steps: [{name: a}, {name: b}]}";
        String live = "{steps: [{name: a}, {name: b, image: theirs}]}";

        assertThat(apply(live, "{steps: [{name: a}]}", applied("me", before), updated("other", before, live))
                        .result())
                .isEqualTo(spec("{steps: [{name: a}]}"));
    }

    @Test
    void whatAnotherManagerAppliesTooStaysAndIsGivenUp() {
        String live = "{size: 1, notes: {a: x}}";

        Apply apply = apply(live, "{notes: {a: x}}", applied("me", live), applied("other", "{size: 1}"));

        assertThat(apply.result()).isEqualTo(spec(live));
        assertThat(apply.changesOwnership()).isTrue();
    }

    @Test
    void anEqualValueIsSharedAndAnotherIsAConflict() {
        FieldOwner other = applied("other", "{size: 1, steps: [{name: a, image: x}]}");
        String live = "{size: 1, steps: [{name: a, image: x}]}";

        assertThat(apply(live, "{size: 1}", other).conflicts()).isEmpty();
        assertThat(apply(live, "{size: 1}", other).changesOwnership()).isTrue();
        assertThat(apply(live, "{size: 2, steps: [{name: a, image: y}]}", other).conflicts())
                .isEqualTo(Map.of("spec.size", "other", "spec.steps[a].image", "other"));
    }

    @Test
    void anAtomicMapOrListIsReplacedWhole() {
        String live = "{selector: {a: x}, rules: [{name: a}]}";
        String desired = "{selector: {b: y}, rules: [{name: b}]}";

        assertThat(apply(live, desired, applied("other", live)).result()).isEqualTo(spec(desired));
    }

    @Test
    void defaultsThatTheServerBookedAreNoChangeEvenWithoutAMemoryOfThem() {
        String live = "{mode: fast, rules: [{name: a, tries: 3}], steps: [{name: a, tries: 3}]}";

        Apply apply = apply(live, "{rules: [{name: a}], steps: [{name: a}]}", updated("me", "{}", live));

        assertThat(apply.result()).isEqualTo(spec(live));
        assertThat(apply.changesOwnership()).isFalse();
    }

    @Test
    void aDroppedValueIsRemovedSoThatTheServerFillsInItsDefault() {
        assertThat(apply("{size: 1, mode: slow}", "{size: 1}", applied("me", "{size: 1, mode: slow}"))
                        .result())
                .isEqualTo(spec("{size: 1}"));
    }

    @Test
    void aRememberedDefaultThatTheSchemaDoesNotShowStays() {
        String live = "{size: 1, notes: {a: x}}";
        remembered = new Applied(fields("{notes: {a: x}}"), fields("{size: 1}"));

        assertThat(apply(live, "{notes: {a: x}}", updated("me", "{}", live)).result())
                .isEqualTo(spec(live));
    }

    @Test
    void fieldsThatTheServerFoldedAwayAreTakenBack() {
        String live = "{size: 1, notes: {mine: x, theirs: y}}";
        FieldOwner folded = updated("ancient-changes", "{}", live);

        assertThat(apply(live, "{size: 1}", folded).changesOwnership()).isTrue();

        remembered = new Applied(fields("{size: 1, notes: {mine: x}}"), FieldSet.EMPTY);
        assertThat(apply(live, "{size: 1}", folded).result()).isEqualTo(spec("{size: 1, notes: {theirs: y}}"));
    }

    @Test
    void aFieldThatIsOnlySharedWithAFoldedManagerIsNotTakenBack() {
        String live = "{size: 1, tags: [theirs]}";
        FieldOwner[] entries = {applied("me", "{size: 1}"), updated("ancient-changes", "{size: 1}", live)};
        remembered = new Applied(fields("{size: 1}"), FieldSet.EMPTY);

        remembered = apply(live, live, entries)
                .toRemember(spec(live), ownership(entries))
                .get(new FieldManager("me", ""));

        assertThat(apply(live, "{size: 1}", entries).result()).isEqualTo(spec(live));
    }

    @Test
    void aFoldedFieldThatIsDroppedButSharedIsGivenUpByASecondRequestToo() {
        String live = "{size: 1, tags: [shared]}";
        FieldOwner[] entries = {applied("other", "{tags: [shared]}"), updated("ancient-changes", "{}", live)};
        remembered = new Applied(fields(live), FieldSet.EMPTY);
        Apply apply = apply(live, "{size: 1}", entries);
        remembered = apply.toRemember(spec(live), ownership(entries)).get(new FieldManager("me", ""));
        Patch patch = new Patch(spec("{}"));

        apply.changeOwnership(patch, "example.com/v1", ownership(entries));

        assertThat(patch.operations())
                .filteredOn(operation -> operation.get("path").asString().endsWith("/1/fieldsV1"))
                .singleElement()
                .asString()
                .doesNotContain("shared");
    }

    @Test
    void anObjectWithoutEntriesGetsThemWithItsNextChange() {
        assertThat(apply("{size: 1}", "{size: 1}").changesOwnership()).isFalse();
        Apply apply = apply("{size: 1}", "{notes: {a: x}}");
        Patch patch = new Patch(spec("{}"));

        apply.changeOwnership(patch, "example.com/v1", ownership());

        assertThat(apply.changesOwnership()).isTrue();
        assertThat(patch.operations().stream().flatMap(operation -> operation.findValues("fieldsV1").stream()))
                .containsExactly(
                        yaml("{'f:spec': {'.': {}, 'f:size': {}}}"), yaml("{'f:spec': {'f:notes': {'f:a': {}}}}"));
    }

    @Test
    void aNullRemovesItsField() {
        assertThat(apply("{size: 1, notes: {a: x}}", "{size: null, notes: {a: null, b: y}}")
                        .result())
                .isEqualTo(spec("{notes: {b: y}}"));
    }

    @Test
    void theServersSpellingOfAStepIsUnderstood() {
        var entry = new FieldOwner(
                "me",
                "Apply",
                "",
                Json.parse("{\"f:spec\": {\"f:size\": {}, \"f:tags\": {\"v:\\\"a\\\\u0026b\\\"\": {}}}}"));

        assertThat(apply("{size: 1, tags: [a&b]}", "{size: 1}", entry).result()).isEqualTo(spec("{size: 1}"));
    }

    private Apply apply(String live, String desired, FieldOwner... entries) {
        return new Apply(GIZMO, spec(live), spec(desired), ownership(entries));
    }

    private Ownership ownership(FieldOwner... entries) {
        FieldManager me = new FieldManager("me", "");
        return new Ownership(List.of(entries), me, remembered == null ? Map.of() : Map.of(me, remembered));
    }
}
