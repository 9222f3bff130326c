package dev.hotloop.runtime.internal.merge;

import static dev.hotloop.runtime.internal.merge.Fixtures.GIZMO;
import static dev.hotloop.runtime.internal.merge.Fixtures.patched;
import static dev.hotloop.runtime.internal.merge.Fixtures.spec;
import static org.assertj.core.api.Assertions.assertThat;

import dev.hotloop.runtime.Json;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

class PatchTest {
    private static final String[] NAMES = {"steps", "rules", "tags", "name", "a/b~c"};

    @Property(seed = "1", tries = 2000)
    void aPatchTurnsOneStateIntoTheOther(@ForAll long seed) {
        Random random = new Random(seed);
        ObjectNode before = versioned("{}").set("spec", anything(random, 3));
        ObjectNode after = versioned("{}").set("spec", anything(random, 3));

        assertThat(patched(before, between(before, after))).isEqualTo(after);
    }

    @Test
    void whatTheCachedCopyLacksSurvives() {
        Patch patch = between(
                versioned("{size: 1, steps: [{name: a}, {name: b}]}"),
                versioned("{size: 2, steps: [{name: b, image: x}, {name: a}]}"));

        assertThat(patched(versioned("{size: 1, u: 0, steps: [{name: a, u: 1}, {name: b, u: 2}]}"), patch))
                .isEqualTo(versioned("{size: 2, u: 0, steps: [{name: b, u: 2, image: x}, {name: a, u: 1}]}"));
    }

    @Test
    void whatTheCachedCopyLacksIsNotOverwritten() {
        Patch patch = between(versioned("{}"), versioned("{notes: {mine: x}}"));

        assertThat(patched(versioned("{notes: {theirs: y}}"), patch)).isNull();
    }

    @Test
    void aVeryLargeChangeStaysWithinTheServersLimit() {
        ObjectNode before = versioned("{notes: {a: x}}");
        ObjectNode after = before.deepCopy();
        for (int key = 0; key < 20_000; key++) {
            after.withObject("/spec/notes").put("k" + key, "x");
        }

        Patch patch = between(before, after);

        assertThat(patch.operations()).hasSizeLessThan(10_000);
        assertThat(patched(before, patch)).isEqualTo(after);
    }

    private static Patch between(JsonNode before, JsonNode after) {
        return new Patch(before).change(GIZMO, before, after);
    }

    private static ObjectNode versioned(String spec) {
        ObjectNode object = spec(spec);
        object.withObjectProperty("metadata").put("resourceVersion", "7");
        return object;
    }

    private static JsonNode anything(Random random, int depth) {
        int shape = depth == 3 ? 0 : depth == 0 ? 2 : depth == 2 ? random.nextInt(2) : random.nextInt(3);
        if (shape == 0) {
            ObjectNode object = Json.object();
            random.ints(random.nextInt(6), 0, NAMES.length)
                    .boxed()
                    .toList()
                    .forEach(name -> object.set(NAMES[name], anything(random, depth - 1)));
            return object;
        }
        if (shape == 1) {
            ArrayNode list = Json.object().arrayNode();
            for (int left = random.nextInt(6); left > 0; left--) {
                list.add(anything(random, depth - 1));
            }
            return list;
        }
        return Json.tree(random.nextInt(3));
    }
}
