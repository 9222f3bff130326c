package dev.hotloop.runtime.internal.cache;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.hotloop.runtime.Index;
import dev.hotloop.runtime.Kind;
import dev.hotloop.runtime.Selector;
import dev.hotloop.runtime.Untyped;
import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.function.Predicate;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;

class IndexesTest {
    private static final Kind<Untyped> KIND = new Kind<>("t.example", "v1", "Db", "dbs", true, "t", Untyped.class);
    private static final List<Selector> SELECTORS = List.of(
            Selector.labels("a=1"),
            Selector.labels("a=0,b=0"),
            Selector.labels("a in (1,2),!b"),
            Selector.labels("b"),
            Selector.labels("a notin (0)"),
            Selector.namespace("ns1"),
            Selector.namespace("ns0").and(Selector.labels("a!=1")),
            Selector.fields("metadata.name=n1"),
            Selector.controlledBy(
                    Scanner.scan(json("ns0", "o1", 1, "", "", ""), "c").decode(KIND)));

    private final Index<Untyped> index = bySecret();
    private final Store store = new Store(cluster -> false);
    private final Map<Long, Stored> wholeByVersion = new HashMap<>();
    private final List<String> asked = new ArrayList<>();

    @Property(seed = "1", tries = 200)
    void aLookupEqualsAFilteredList(@ForAll long seed) {
        Random random = new Random(seed);
        Store store = new Store(cluster -> false);
        store.replace(List.of(), 0);
        for (int version = 1; version <= 60; version++) {
            String labels = "'a': '" + random.nextInt(3) + "'" + (random.nextBoolean() ? ", 'b': '0'" : "");
            String owners = "{'uid': 'o%d'}, {'controller': %b, 'uid': 'o%d'}"
                    .formatted(random.nextInt(2), random.nextBoolean(), random.nextInt(2));
            Stored object = Scanner.scan(
                    json(
                            "ns" + random.nextInt(2),
                            "n" + random.nextInt(3),
                            version,
                            labels,
                            owners,
                            "s" + random.nextInt(2)),
                    "c");
            wholeByVersion.put(object.version(), object);
            switch (random.nextInt(10)) {
                case 0, 1 -> store.remove(object);
                case 2 -> store.confirm(object);
                case 3 -> store.replace(List.of(object), version);
                case 4 -> store.confirmGone(object);
                case 5 -> store.shed("c", Set.copyOf(store.held("c")));
                default -> store.put(object);
            }
            Selector selector = SELECTORS.get(random.nextInt(SELECTORS.size()));
            assertThat(store.list("c", selector))
                    .containsExactlyInAnyOrderElementsOf(filtered(store, each -> selector.matches(each.tree())));
            if (random.nextBoolean()) {
                assertThat(store.list("c", index, "s0", this::valuesOf))
                        .containsExactlyInAnyOrderElementsOf(
                                filtered(store, each -> valuesOf(each).contains("s0")));
            }
        }
    }

    @Example
    void theFunctionRunsOnlyForWhatChangedAndWithNoLockHeld() {
        put("one", 1, "s");
        put("two", 2, "t");
        assertThat(lookUp("s")).containsExactly("one");
        asked.clear();

        store.shed("c", Set.copyOf(store.held("c")));
        put("three", 3, "s");

        assertThat(asked).isEmpty();
        assertThat(lookUp("s")).containsExactlyInAnyOrder("one", "three");
        assertThat(lookUp("t")).containsExactly("two");
        assertThat(asked).containsExactly("three");
    }

    @Example
    void aChangeDuringALookupIsNotTakenForIndexed() {
        put("one", 1, "s");
        store.list("c", index, "s", object -> {
            put("one", 2, "t");
            return valuesOf(object);
        });

        assertThat(lookUp("s")).isEmpty();
        assertThat(lookUp("t")).containsExactly("one");
    }

    @Example
    void anObjectWhoseValuesCannotBeToldMatches() {
        put("one", 1, "s");

        assertThat(store.list("c", index, "t", object -> null)).hasSize(1);
        assertThat(lookUp("t")).isEmpty();
    }

    @Example
    void longValuesAreKeptOnlyUpToALimitAndAllAreFound() {
        String secret = "s".repeat(10_000);
        for (int version = 1; version <= 1000; version++) {
            put("n" + version, version, secret);
        }
        lookUp(secret);
        asked.clear();

        assertThat(lookUp(secret)).hasSize(1000);
        assertThat(asked).as("4 MB hold about 400").hasSizeBetween(550, 600);

        for (int version = 1; version <= 1000; version++) {
            put("n" + version, 1000 + version, "short");
        }
        lookUp("short");
        asked.clear();
        assertThat(lookUp("short")).hasSize(1000);
        assertThat(asked).isEmpty();
    }

    @Example
    void aStoreDoesNotKeepAnIndexAlive() {
        put("one", 1, "s");
        Index<Untyped> passing = bySecret();
        store.list("c", passing, "s", this::valuesOf);
        WeakReference<Object> reference = new WeakReference<>(passing);
        passing = null;

        await().until(() -> {
            System.gc();
            return reference.get() == null;
        });
    }

    @Example
    void anObjectTooLargeToKeepIsNotLeftOut() {
        byte[] json = json("ns0", "large", 1, "'a': '1'", "", "");
        store.put(new Scanner(new Cursor(json, 0, json.length), "c").scan(new Bounds(10, 10)));

        assertThat(store.list("c", Selector.labels("a=1"))).hasSize(1);
        assertThat(store.list("c", Selector.namespace("other"))).isEmpty();
    }

    private static Index<Untyped> bySecret() {
        return Index.of(KIND, db -> List.of(db.spec().path("secret").asString()));
    }

    private List<Stored> filtered(Store store, Predicate<Stored> test) {
        return store.list("c").stream()
                .filter(each -> test.test(wholeByVersion.get(each.version())))
                .toList();
    }

    private List<String> lookUp(String value) {
        return store.list("c", index, value, this::valuesOf).stream()
                .map(object -> object.key().name())
                .toList();
    }

    private Set<String> valuesOf(Stored object) {
        assertThat(Thread.holdsLock(store)).isFalse();
        asked.add(object.key().name());
        return index.valuesOf(wholeByVersion.get(object.version()).decode(KIND));
    }

    private void put(String name, int version, String secret) {
        Stored object = Scanner.scan(json("ns0", name, version, "", "", secret), "c");
        wholeByVersion.put(object.version(), object);
        store.put(object);
    }

    private static byte[] json(
            String namespace, String name, int version, String labels, String owners, String secret) {
        return """
                {'metadata': {'namespace': '%s', 'name': '%s', 'uid': '%2$s', 'resourceVersion': '%d', 'labels': {%s},
                 'ownerReferences': [%s]}, 'spec': {'secret': '%s'}}""".formatted(namespace, name, version, labels, owners, secret)
                .replace('\'', '"')
                .getBytes(UTF_8);
    }
}
