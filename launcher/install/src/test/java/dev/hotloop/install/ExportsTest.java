package dev.hotloop.install;

import static org.assertj.core.api.Assertions.assertThat;

import dev.hotloop.manifests.Export;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ExportsTest {
    @ParameterizedTest
    @CsvSource({"get update, get patch update", "patch update, patch update", "create get, create get", "*, *"})
    void aClaimThatMayUpdateMayAlsoPatch(String claimed, String installed) {
        assertThat(Exports.withPatch(claiming(claimed))).isEqualTo(claiming(installed));
    }

    private static Export claiming(String verbs) {
        return new Export(
                "shop", List.of(), List.of(new Export.Claimed("", "secrets", "hash", List.of(verbs.split(" ")))));
    }
}
