package dev.hotloop.runtime.internal.merge;

import static dev.hotloop.runtime.internal.merge.Fixtures.GIZMO;
import static dev.hotloop.runtime.internal.merge.Fixtures.spec;
import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The field {@code u} is one that the editor's Java type does not know. */
class EditTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            # list | stored | as read | as edited | result
            steps | [{name: a, u: 1}, {name: b, u: 2}] | [{name: a}, {name: b}] | [{name: b, image: x}] | [{name: b, u: 2, image: x}]
            steps | [{name: a, u: 1}] | [{name: a}] | [{name: b}] | [{name: b}]
            rules | [{name: a, u: 1}, {name: b, u: 2}] | [{name: a}, {name: b}] | [{name: n}, {name: b}, {name: a}] | [{name: n}, {name: b, u: 2}, {name: a, u: 1}]
            rules | [{name: a, image: x, u: 1}] | [{name: a, image: x}] | [{name: a, image: y}] | [{name: a, image: y, u: 1}]
            rules | [{name: a, u: 1}] | [{name: a}] | [{name: b}] | [{name: b}]
            rules | [{name: a, u: 1}, {name: a}] | [{name: a}, {name: a}] | [{name: a}, {name: a}, {name: b}] | [{name: a, u: 1}, {name: a}, {name: b}]
            rules | [{name: b, u: 2}, {name: a, u: 1}] | [{name: a}, {name: b}] | [{name: b}] | [{name: b, u: 2}]
            rules | [{name: a}] | [{name: a, tries: 0}] | [{name: a, tries: 0}, {name: b}] | [{name: a}, {name: b}]
            """)
    void anItemKeepsItsOwnUnknownFieldsAndGainsNone(
            String list, String stored, String before, String after, String result) {
        String form = "{" + list + ": %s}";

        assertThat(Edit.carryOver(
                        GIZMO, spec(form.formatted(stored)), spec(form.formatted(before)), spec(form.formatted(after))))
                .isEqualTo(spec(form.formatted(result)));
    }
}
