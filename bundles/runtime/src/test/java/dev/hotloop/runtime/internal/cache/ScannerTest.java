package dev.hotloop.runtime.internal.cache;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.hotloop.runtime.FieldOwner;
import dev.hotloop.runtime.Json;
import dev.hotloop.runtime.Selector;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import tools.jackson.databind.node.ObjectNode;

class ScannerTest {
    private static final List<String> FIELDS =
            List.of("name", "uid", "resourceVersion", "generation", "labels", "annotations", "managedFields");

    @Property(seed = "20261225")
    void findsWhatAParserFindsAndKeepsAllButTheManagedFields(
            @ForAll("orders") List<String> order, @ForAll("texts") String text, @ForAll boolean pretty) {
        ObjectNode object = object(order, text, "2026-01-01T00:00:00Z");

        Stored stored = Scanner.scan(
                (pretty ? object.toPrettyString() : object.toString()).getBytes(StandardCharsets.UTF_8), "other");

        assertThat(stored.key()).isEqualTo(new Key("c1", "", text));
        assertThat(stored.version()).isEqualTo(42);
        assertThat(stored.generation()).isEqualTo(3);
        assertThat(stored.hasUid("u-1")).isTrue();
        assertThat(stored.mayMatch(Selector.labels(Map.of("text", text)))).isTrue();
        assertThat(stored.mayMatch(Selector.labels(Map.of("text", text + "x")))).isFalse();
        assertThat(stored.owners().entries()).extracting(FieldOwner::manager).containsExactly(text);
        object.withObjectProperty("metadata").remove("managedFields");
        assertThat(stored.tree()).isEqualTo(object);
    }

    @Example
    void managedFieldsThatDifferOnlyInTheirTimesAreHeldOnce() {
        Stored one = Scanner.scan(Json.bytes(object(FIELDS, "a", "2026-01-01T00:00:00Z")), "");
        Stored other = Scanner.scan(Json.bytes(object(FIELDS, "a", "2026-02-02T00:00:00Z")), "");

        assertThat(one.owners()).isSameAs(other.owners());
    }

    @Example
    void anObjectThatIsCutAnywhereIsRefused() {
        byte[] whole = Json.bytes(object(FIELDS, "é\"}", "2026-01-01T00:00:00Z"));
        for (int length = 0; length < whole.length; length++) {
            byte[] cut = Arrays.copyOf(whole, length);
            assertThatIllegalArgumentException().isThrownBy(() -> Scanner.scan(cut, ""));
        }
    }

    @Provide
    Arbitrary<List<String>> orders() {
        return Arbitraries.shuffle(FIELDS);
    }

    @Provide
    Arbitrary<String> texts() {
        return Arbitraries.strings().withChars("ab \"\\{}[],:\n\u0001é漢").ofMaxLength(12);
    }

    private static ObjectNode object(List<String> order, String text, String time) {
        Map<String, Object> fields = Map.of(
                "name",
                text,
                "uid",
                "u-1",
                "resourceVersion",
                "42",
                "generation",
                3,
                "labels",
                Map.of("text", text),
                "annotations",
                Map.of("kcp.io/cluster", "c1", "text", text),
                "managedFields",
                List.of(Map.of("manager", text, "time", time, "fieldsV1", Map.of("f:spec", Map.of()))));
        ObjectNode object = Json.object();
        // A nested metadata, as in a template, must not be taken for the object's own.
        object.set("spec", Json.tree(Map.of("metadata", Map.of("name", "inner"), "text", List.of(text, 1, true))));
        order.forEach(field -> object.withObjectProperty("metadata").set(field, Json.tree(fields.get(field))));
        return object.put("after", text);
    }
}
