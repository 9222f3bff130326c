package dev.hotloop.runtime;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.hotloop.runtime.spi.ControllerSpec;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SelectorTest {
    @ApiKind(group = "test.example", plural = "widgets", export = "shop")
    record Widget(Meta metadata) implements Resource {}

    @ApiKind(group = "test.example", plural = "parts", export = "shop")
    record Part(Meta metadata) implements Resource {}

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            app=db                      | true
            app == db, a.io/tier=gold   | true
            app!=db                     | false
            missing!=db                 | true
            missing=                    | false
            empty=                      | true
            app in (web, db), !missing  | true
            app notin (web,db)          | false
            missing notin (web)         | true
            empty                       | true
            !empty                      | false
            """)
    void labelsAreMatchedAsTheServerDoes(String selector, boolean matches) {
        var object = Json.parse("""
                {"metadata": {"labels": {"app": "db", "a.io/tier": "gold", "empty": ""}}}""");

        assertThat(Selector.labels(selector).matches(object)).isEqualTo(matches);
    }

    @ParameterizedTest
    @ValueSource(strings = {"a=b,", "a in ()", "a in (b", "a=b c", "a: b", "=b", "a===b", "a>1"})
    void aMalformedSelectorIsRefused(String selector) {
        assertThatThrownBy(() -> Selector.labels(selector)).hasMessageContaining("malformed at");
    }

    @Test
    void theSpellingDoesNotMatter() {
        assertThat(Selector.labels(" b in (y,x), a==1, c in (2)"))
                .isEqualTo(Selector.labels(Map.of("a", "1", "c", "2")).and(Selector.labels("b in (x, y),a=1")));
        assertThat(Selector.labels(" ")).isEqualTo(Selector.ALL);
    }

    @Test
    void aTenantsTextStaysTextInAQuery() {
        assertThat(Selector.labels(Map.of("a", "1", "b", "x,!c")).labelQuery()).isEqualTo("a=1");
        assertThat(Selector.namespace("x,y=z").fieldQuery()).isEqualTo("metadata.namespace=x\\,y\\=z");
    }

    @Test
    void theChildrensLabelsMayNotHideWhatATenantNames() {
        Definition<Widget> both =
                Definition.of("widgets", Widget.class).owns(Part.class).references(Part.class, widget -> List.of("a"));

        assertThatThrownBy(() -> ControllerSpec.of(both.selects(Part.class, Selector.labels("by=us"))))
                .hasMessageContainingAll("owns and references Part", "by=us", "metadataOnly");
        assertThat(List.of(
                        both.metadataOnly(Part.class),
                        both.selects(Part.class, Selector.namespace("a").and(Selector.labels("!ignored"))),
                        both.selects(Widget.class, Selector.labels("by=us"))))
                .allSatisfy(allowed ->
                        assertThat(ControllerSpec.of(allowed).readings()).hasSize(1));
    }

    @Test
    void aDefinitionThatCannotWorkIsRefused() {
        Definition<Widget> widgets = Definition.of("widgets", Widget.class);

        assertThatThrownBy(() -> ControllerSpec.of(widgets.metadataOnly(Widget.class)))
                .hasMessageContaining("needs whole objects");
        assertThatThrownBy(() -> ControllerSpec.of(widgets.selects(Part.class, Selector.labels("a"))))
                .hasMessageContaining("no watch of Part");
        assertThatThrownBy(() -> ControllerSpec.of(
                        widgets.watches(Part.class, (source, part) -> List.of()).metadataOnly(Part.class)))
                .hasMessageContaining("untyped()");

        Definition<Untyped> initializer = Definition.initializer("setup", "team");
        Kind<Untyped> maps = new Kind<>("", "v1", "ConfigMap", "configmaps", true, "", Untyped.class);
        assertThatThrownBy(() -> ControllerSpec.of(initializer.finalizer("a.b/c")))
                .hasMessageContaining("no finalizer");
        assertThatThrownBy(() -> ControllerSpec.of(initializer.owns(maps))).hasMessageContaining("watchesIn");
        assertThatThrownBy(() -> ControllerSpec.of(initializer.ownsOn("fleet", maps)))
                .hasMessageContaining("would be deleted");
        assertThatThrownBy(() -> Definition.terminator("sweep", "root:team")).hasMessageContaining("without a path");
    }
}
