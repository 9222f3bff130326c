package dev.hotloop.runtime.internal.webhook;

import static dev.hotloop.runtime.internal.webhook.Reviews.pot;
import static org.assertj.core.api.Assertions.assertThat;

import dev.hotloop.runtime.Json;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.node.ObjectNode;

class ExemptionsTest {
    @ParameterizedTest
    @CsvSource({"hotloop-migrate, true, true", "hotloop-migrate, false, false", "kubectl, true, false"})
    void aMigrationMayChangeAValueOnlyInADryRun(String manager, boolean dryRun, boolean exempt) {
        ObjectNode request = Json.object().put("operation", "UPDATE").put("dryRun", dryRun);
        request.set("oldObject", pot("a", "{'size': 1}")).set("object", pot("a", "{'size': 2}"));
        request.putObject("options").put("fieldManager", manager);

        assertThat(Exemptions.cover(new Review("/validate", request))).isEqualTo(exempt);
    }
}
