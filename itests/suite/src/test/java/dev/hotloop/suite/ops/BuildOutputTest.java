package dev.hotloop.suite.ops;

import static org.assertj.core.api.Assertions.assertThat;

import dev.hotloop.suite.deploy.Program;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What the script shows of a checkout's build, seen through a {@code mvn} that writes colour codes. */
class BuildOutputTest {
    @Test
    void aFailedBuildIsShownWithoutColourCodes(@TempDir Path checkout) throws Exception {
        Path launcher = Files.createDirectory(checkout.resolve("launcher"));
        Files.createFile(launcher.resolve("pom.xml"));
        Path script = Files.copy(Program.HOTLOOP, launcher.resolve("hotloop"));
        Path mvn = Files.writeString(
                checkout.resolve("mvn"), "#!/bin/sh\nprintf '\\033[1;31mERROR\\033[m broken\\n\\033[0m'; exit 1\n");
        assertThat(mvn.toFile().setExecutable(true)).isTrue();
        Map<String, String> environment =
                Map.of("HOTLOOP_NO_BUILD", "", "PATH", checkout + ":" + System.getenv("PATH"));

        assertThat(Program.start(checkout, environment, "sh", script, "new").endsWith(1))
                .contains("ERROR broken", "the build failed")
                .doesNotContain("\u001b");
    }
}
