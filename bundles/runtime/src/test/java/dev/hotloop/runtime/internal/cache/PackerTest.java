package dev.hotloop.runtime.internal.cache;

import static org.assertj.core.api.Assertions.assertThat;

import dev.hotloop.runtime.Json;
import dev.hotloop.runtime.Selector;
import java.io.ByteArrayOutputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.node.ObjectNode;

class PackerTest {
    private static final int OBJECTS = 2 * Packer.FIRST_SAMPLE;
    private static final String SHARED =
            IntStream.range(0, 200).boxed().toList().toString();

    private final Budget budget = new Budget(() -> Long.MAX_VALUE, () -> Long.MAX_VALUE);
    private final Store store = new Store(budget, View.WHOLE, new Packer());

    @Property(seed = "20270102", tries = 300)
    void anyBytesAreUnpackedAsTheyWere(@ForAll long seed) {
        Random random = new Random(seed);
        byte[] samples = noise(random, Long.BYTES + random.nextInt(random.nextBoolean() ? 40 : 40_000));
        int length = List.of(random.nextInt(20), random.nextInt(3000), Dictionary.LONGEST)
                .get(random.nextInt(3));
        ByteArrayOutputStream mixed = new ByteArrayOutputStream();
        while (mixed.size() < length) {
            byte[] source = random.nextBoolean() ? samples : noise(random, 1 + random.nextInt(50));
            int from = random.nextInt(source.length);
            mixed.write(source, from, Math.min(length - mixed.size(), 1 + random.nextInt(source.length - from)));
        }
        Dictionary dictionary = new Dictionary(samples);

        for (byte[] bytes : List.of(mixed.toByteArray(), samples, noise(random, length))) {
            byte[] packed = dictionary.pack(bytes);
            assertThat(dictionary.unpack(packed)).isEqualTo(bytes);
            assertThat(Dictionary.lengthOf(packed)).isEqualTo(bytes.length);
        }
    }

    @Test
    void aPackedObjectTakesLessRoomAndReadsAsThePlainOne() {
        fill();
        Stored plain = scan(object(OBJECTS - 1));

        Stored packed = store.get(plain.key());

        assertThat(packed.contentBytes()).isLessThan(plain.size() / 5);
        assertThat(packed.size()).isEqualTo(plain.size());
        assertThat(packed.tree()).isEqualTo(plain.tree());
        assertThat(store.list("a", Selector.labels("n=" + (OBJECTS - 1)))).containsExactly(packed);
        assertThat(packed.withoutContent().sameContent(plain)).isTrue();
        assertThat(packed.withoutContent().label("n")).isEqualTo(plain.label("n"));
        store.forget("a");
        assertThat(budget.usage()).isEmpty();
    }

    @Test
    void aListReportsOnlyThePackedObjectsWhoseContentDiffers() {
        fill();
        List<Stored> listed = new ArrayList<>(
                IntStream.range(0, OBJECTS - 1).mapToObj(n -> scan(object(n))).toList());
        listed.add(scan(object(OBJECTS - 1).put("spec", "pruned")));
        List<Change> heard = new ArrayList<>();
        store.subscribe(heard::add);
        heard.clear();

        store.replace(listed, OBJECTS);

        assertThat(heard).map(change -> change.object().key().name()).containsExactly("w" + (OBJECTS - 1));
    }

    @Test
    void anObjectThatIsTooLongToBePackedIsKeptAsItIs() {
        fill();
        ObjectNode large = object(OBJECTS).put("spec", SHARED.repeat(100));

        store.put(scan(large));

        assertThat(store.get(scan(large).key()).tree()).isEqualTo(large);
    }

    @Test
    void nothingOfADeletedSecretStaysAsASample() {
        assertThat(packsAgainstDeleted(new ApiResource("", "v1", "Secret", "secrets")))
                .isFalse();
        assertThat(packsAgainstDeleted(new ApiResource("shop.dev", "v1", "Widget", "widgets")))
                .isTrue();
    }

    private boolean packsAgainstDeleted(ApiResource kind) {
        Store ofKind = new Store(budget, View.WHOLE, Packer.of(kind));
        IntStream.range(0, OBJECTS).forEach(n -> ofKind.put(scan(object(n))));
        ofKind.unbind("a");
        Stored later = scan(object(OBJECTS));
        ofKind.put(later);
        return ofKind.get(later.key()).contentBytes() < later.size();
    }

    private void fill() {
        IntStream.range(0, OBJECTS).forEach(n -> store.put(scan(object(n))));
    }

    /** Of few or many different values, so that short runs recur or do not. */
    private static byte[] noise(Random random, int length) {
        int values = random.nextBoolean() ? 2 : 256;
        byte[] bytes = new byte[length];
        for (int i = 0; i < length; i++) {
            bytes[i] = (byte) random.nextInt(values);
        }
        return bytes;
    }

    private static ObjectNode object(int n) {
        ObjectNode object = Json.object().put("spec", SHARED);
        object.putObject("metadata")
                .put("name", "w" + n)
                .put("uid", "u" + n)
                .put("resourceVersion", "" + (n + 1))
                .putObject("labels")
                .put("n", "" + n);
        return object;
    }

    private static Stored scan(ObjectNode object) {
        return Scanner.scan(Json.bytes(object), "a");
    }
}
