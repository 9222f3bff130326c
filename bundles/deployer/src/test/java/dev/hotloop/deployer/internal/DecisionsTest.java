package dev.hotloop.deployer.internal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.hotloop.deployer.DeployException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DecisionsTest {
    private static final String A = "a".repeat(64);
    private static final String B = "b".repeat(64);

    @TempDir
    Path home;

    @Test
    void aFileOfTheFirstFormatIsReadWhole() throws Exception {
        Path file = Files.writeString(home.resolve("decisions.json"), """
                {"version": 1, "bundles": [{"symbolicName": "test.shop", "jars": ["%s"],
                  "canary": {"jar": "%s", "workspaces": ["root:beta:*"]}, "standalone": true}]}
                """.formatted(A, B));

        assertThat(new Decisions(file).all())
                .containsExactly(new Decision(
                        "test.shop", List.of(A), new Decision.Canary(B, List.of("root:beta:*")), true, null));
    }

    @Test
    void aRollbackStepsOverARepeatedDeployAndTheLastOneRemovesTheEntry() {
        Decisions decisions = new Decisions(home.resolve("decisions.json"));
        decisions.put(decisions.of("test.shop").deploying(A).deploying(B).deploying(B));

        decisions.put(decisions.of("test.shop").rolledBack());
        assertThat(decisions.of("test.shop").current()).contains(A);

        decisions.put(decisions.of("test.shop").rolledBack());
        assertThat(decisions.all()).isEmpty();
    }

    @Test
    void aDamagedOrNewerFileIsNeverOverwritten() throws Exception {
        for (String content : List.of("{\"version\": 1, \"bund", "{\"version\": 2, \"bundles\": []}")) {
            Path file = Files.writeString(home.resolve("decisions.json"), content);

            assertThatThrownBy(() ->
                            new Decisions(file).put(Decision.none("test.shop").deploying(A)))
                    .isInstanceOf(DeployException.class)
                    .hasMessageContaining(file.toString());
            assertThat(file).hasContent(content);
        }
    }
}
