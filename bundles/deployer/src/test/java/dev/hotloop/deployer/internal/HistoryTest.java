package dev.hotloop.deployer.internal;

import static org.assertj.core.api.Assertions.assertThat;

import dev.hotloop.deployer.Change;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Instant;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class HistoryTest {
    @Test
    void aDeployThatIsRolledBackLaterSaysWhy(@TempDir Path home) {
        History history = new History(home.resolve("history.json"), Clock.systemUTC());
        history.done(history.begin("ada", "shop", Action.DEPLOY, "1", "2"), "Deployed.");

        history.revoke("shop", "2", "it hung.");

        assertThat(history.all()).singleElement().satisfies(change -> {
            assertThat(change.outcome()).isEqualTo(Change.FAILED);
            assertThat(change.message()).isEqualTo("Deployed. It was rolled back later: it hung.");
        });
    }

    @Test
    void aFileOfTheFirstReleaseIsReadWhole(@TempDir Path home) throws Exception {
        Path file = Files.writeString(home.resolve("history.json"), """
                {"version": 1, "changes": [{"id": "1", "time": "2026-12-01T10:00:00.123Z", "who": "ada", "bundle": "shop",
                  "action": "deploy", "from": "", "to": "1.0.0+aaaaaaaa", "outcome": "done", "message": "Deployed."}]}
                """);
        Instant time = Instant.parse("2026-12-01T10:00:00.123Z");

        assertThat(new History(file, Clock.systemUTC()).all())
                .containsExactly(new Change(
                        "1", time, "ada", "shop", "deploy", "", "1.0.0+aaaaaaaa", "done", "Deployed.", false));
    }
}
