package dev.hotloop.runtime.internal.cache;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.hotloop.runtime.Selector;
import java.net.URLDecoder;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class ViewTest {
    private static final Selector MINE = Selector.labels("app=mine");
    private static final Key KEY = new Key("c", "", "a");

    private final List<Store> ofKind = new ArrayList<>();

    @Test
    void aWriteIsReadBackFromEveryViewOfTheKind() {
        Store whole = store(View.WHOLE);
        Store selected = store(View.of(MINE));
        Store metadata = store(new View(Selector.ALL, true, ""));

        metadata.confirm(object(1, "mine", ""));
        assertThat(whole.get(KEY).tree().toString()).contains("hunter2");
        assertThat(selected.get(KEY).tree().toString()).contains("hunter2");
        assertThat(metadata.get(KEY).tree().toString()).contains("mine").doesNotContain("hunter2");

        whole.confirm(object(2, "other", ""));
        assertThat(selected.get(KEY)).isNull();
        whole.confirm(object(3, "mine", ""));
        assertThat(selected.get(KEY).version()).isEqualTo(3);

        selected.confirmGone(object(3, "mine", ""));
        assertThat(ofKind).allMatch(store -> store.get(KEY) == null);
    }

    @Test
    void nothingIsLeftOfAnObjectOutsideTheSelector() {
        Store store = store(View.of(MINE));
        store.confirm(object(1, "other", ""));
        assertThat(store.held("c")).isEmpty();

        store.put(object(2, "mine", ""));
        store.confirm(object(4, "other", ""));
        store.remove(object(3, "mine", ""));
        assertThat(store.held("c")).isEmpty();
    }

    @Test
    void anObjectWithTheFinalizerStaysUntilItLosesThat() {
        Store store = store(new View(MINE, false, "f"));
        List<String> heard = new ArrayList<>();
        store.subscribe(
                change -> heard.add(change.type() + " " + change.object().version()));

        store.put(object(1, "other", "'g'"));
        store.put(object(2, "mine", "'g', 'f'"));
        store.put(object(3, "other", "'g', 'f'"));
        assertThat(store.list("c", MINE)).isEmpty();
        store.put(object(4, "other", "'g'"));

        assertThat(heard).containsExactly("CREATED 2", "CHANGED 3", "DELETED 3");
    }

    @Test
    void theServerIsAskedOnlyWhatItAnswersRightly() {
        Selector selector = MINE.and(Selector.fields("type=a,metadata.namespace=x,metadata.name!=y"));

        assertThat(URLDecoder.decode(View.of(selector).narrow("u", false), UTF_8))
                .isEqualTo("u?labelSelector=app=mine&fieldSelector=metadata.name!=y,metadata.namespace=x,type=a");
        assertThat(URLDecoder.decode(View.of(selector).narrow("u", true), UTF_8))
                .isEqualTo("u?labelSelector=app=mine&fieldSelector=metadata.name!=y,type=a");
        assertThat(new View(selector, false, "f").narrow("u", true)).isEqualTo("u");
    }

    @Test
    void aStoreAnswersOnlyListsWithinItsSelector() {
        Selector tls = Selector.fields("type=tls");

        assertThat(View.of(MINE).answers(MINE.and(Selector.namespace("x")))).isTrue();
        assertThat(View.of(MINE).answers(Selector.namespace("x"))).isFalse();
        assertThat(View.of(tls).answers(tls)).isTrue();
        assertThat(View.WHOLE.answers(tls)).isFalse();
    }

    private Store store(View view) {
        Store store = new Store(cluster -> false, Budget.NONE, view, new Packer(), ofKind);
        store.replace(List.of(), 0);
        return store;
    }

    private static Stored object(int version, String app, String finalizers) {
        String json = """
                {'metadata': {'name': 'a', 'uid': 'u', 'resourceVersion': '%d', 'labels': {'app': '%s'}, 'finalizers': [%s],
                 'annotations': {'kubectl.kubernetes.io/last-applied-configuration': 'hunter2'}}, 'data': 'hunter2'}""";
        return Scanner.scan(
                json.formatted(version, app, finalizers).replace('\'', '"').getBytes(UTF_8), "c");
    }
}
