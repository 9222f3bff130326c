package dev.hotloop.runtime.internal.cache;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import java.util.Random;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;

class LabelIndexTest {
    @Property(seed = "1", tries = 200)
    void aListByLabelEqualsAFilteredList(@ForAll long seed) {
        Random random = new Random(seed);
        Store store = new Store(cluster -> false);
        store.replace(List.of(), 0);
        for (int version = 1; version <= 40; version++) {
            String labels = "\"a\": \"" + random.nextInt(2) + "\"" + (random.nextBoolean() ? ", \"b\": \"0\"" : "");
            Stored object = Scanner.scan(json("n" + random.nextInt(5), version, labels), "c");
            switch (random.nextInt(8)) {
                case 0, 1 -> store.remove(object);
                case 2 -> store.confirm(object);
                case 3 -> store.replace(List.of(object), version);
                default -> store.put(object);
            }
            Map<String, String> wanted = random.nextBoolean() ? Map.of("a", "1") : Map.of("a", "0", "b", "0");

            assertThat(store.list("c", wanted))
                    .containsExactlyInAnyOrderElementsOf(store.list("c").stream()
                            .filter(each -> each.mayHaveLabels(wanted))
                            .toList());
        }
    }

    @Example
    void anObjectTooLargeToKeepIsNotLeftOut() {
        byte[] json = json("large", 1, "\"a\": \"1\"");
        Store store = new Store(cluster -> false);
        store.put(new Scanner(new Cursor(json, 0, json.length), "c").scan(new Bounds(10, 10)));

        assertThat(store.list("c", Map.of("a", "1"))).hasSize(1);
    }

    private static byte[] json(String name, int version, String labels) {
        return """
                {"metadata": {"name": "%s", "uid": "%1$s", "resourceVersion": "%d", "labels": {%s}}}""".formatted(name, version, labels).getBytes(UTF_8);
    }
}
