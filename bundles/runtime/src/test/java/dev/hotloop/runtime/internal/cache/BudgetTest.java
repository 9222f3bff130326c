package dev.hotloop.runtime.internal.cache;

import static org.assertj.core.api.Assertions.assertThat;

import dev.hotloop.runtime.Json;
import dev.hotloop.runtime.Selector;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.node.ObjectNode;

class BudgetTest {
    private static final int LIMIT = 100_000;

    private final Budget budget = new Budget(() -> LIMIT, () -> Long.MAX_VALUE);
    private final Store widgets = store();
    private final Store secrets = store();
    private int version;

    @Test
    void aLoneWorkspaceHasAllTheRoomAndLosesItsLargestObjectFirstWhateverItsKind() {
        secrets.put(scan(object("large", 50_000), "a"));
        for (int i = 0; i < 40; i++) {
            widgets.put(scan(object("w" + i, 1000), "a"));
        }
        assertThat(budget.usage().get("a").byIdentity()).isZero();

        widgets.put(scan(object("last", 10_000), "a"));

        assertThat(secrets.list("a")).singleElement().matches(object -> !object.isWhole());
        assertThat(widgets.list("a")).hasSize(41).allMatch(Stored::isWhole);
    }

    @Test
    void manyLargeWorkspacesShareTheRoomAndASmallOneKeepsEverything() {
        widgets.put(scan(object("only", 4000), "small"));

        for (int i = 0; i < 200; i++) {
            widgets.put(scan(object("w" + i, 3000), "large" + i % 10));
            assertThat(widgets.all().stream().mapToInt(Stored::contentBytes).sum())
                    .isLessThanOrEqualTo(LIMIT);
        }

        assertThat(widgets.list("small")).singleElement().matches(Stored::isWhole);
    }

    @Test
    void theResultsOfWritesAndManagedFieldsCount() {
        ObjectNode managed = object("managed", 0);
        managed.withObjectProperty("metadata")
                .putArray("managedFields")
                .addObject()
                .put("manager", "m".repeat(LIMIT));

        widgets.put(scan(managed, "a"));
        widgets.confirm(scan(object("written", LIMIT), "a"));

        assertThat(widgets.list("a")).hasSize(2).noneMatch(Stored::isWhole);
        assertThat(budget.usage().get("a").bytes()).isLessThan(2000);
        widgets.release();
        assertThat(budget.usage()).isEmpty();
    }

    @Test
    void anIdentityStaysSmallAndIsNotLeftOutWhateverItsLabelsAndOwners() {
        ObjectNode object = object("w", 0);
        ObjectNode metadata = object.withObjectProperty("metadata");
        metadata.withArrayProperty("ownerReferences")
                .addObject()
                .put("name", "boss")
                .put("controller", true);
        for (int i = 0; i < 1000; i++) {
            metadata.withObjectProperty("labels").put("label" + i, "yes");
            metadata.withArrayProperty("ownerReferences").addObject().put("name", "owner" + i);
        }

        Stored identity = scan(object, "a").withoutContent();

        assertThat(identity.weight()).isLessThan(500);
        assertThat(identity.mayMatch(Selector.labels("label7=yes"))).isTrue();
        assertThat(identity.orOutline().tree().at("/metadata/ownerReferences").findValuesAsString("name"))
                .containsExactly("boss");
    }

    @Test
    void aListReportsAnObjectHeldByIdentityOnlyIfItsContentDiffers() {
        ObjectNode object = object("w", LIMIT);
        widgets.put(scan(object.deepCopy().put("kind", "Widget"), "a"));
        List<Change.Type> heard = new ArrayList<>();
        widgets.subscribe(change -> heard.add(change.type()));

        widgets.replace(List.of(scan(object, "a")), version);
        assertThat(heard).containsExactly(Change.Type.KNOWN);
        widgets.replace(List.of(scan(object.put("data", "y".repeat(LIMIT)), "a")), version);
        assertThat(heard).containsExactly(Change.Type.KNOWN, Change.Type.CHANGED);
    }

    @Test
    void identitiesPastTheirLimitEvictOnlyAWorkspaceThatStandsOut() {
        List<String> evicted = new ArrayList<>();
        Store store = new Store(
                new Budget(() -> Long.MAX_VALUE, () -> Long.MAX_VALUE, () -> 100 * 200, evicted::add),
                View.WHOLE,
                new Packer());
        for (int i = 0; i < 400; i++) {
            store.put(scan(object("w" + i, 0), "even" + i % 4));
        }
        assertThat(evicted).isEmpty();

        for (int i = 0; i < 400; i++) {
            store.put(scan(object("w" + i, 0), "flood"));
        }

        assertThat(evicted).containsExactly("flood");
        assertThat(store.size()).isEqualTo(400);
        assertThat(store.caches("flood")).isFalse();
    }

    private Store store() {
        return new Store(budget, View.WHOLE, new Packer());
    }

    private ObjectNode object(String name, int bytes) {
        ObjectNode object = Json.object().put("data", "x".repeat(bytes));
        object.putObject("metadata").put("name", name).put("uid", name).put("resourceVersion", "" + ++version);
        return object;
    }

    private static Stored scan(ObjectNode object, String cluster) {
        return Scanner.scan(Json.bytes(object), cluster);
    }
}
