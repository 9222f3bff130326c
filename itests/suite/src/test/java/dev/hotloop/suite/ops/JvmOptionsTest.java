package dev.hotloop.suite.ops;

import static org.assertj.core.api.Assertions.assertThat;

import dev.hotloop.suite.deploy.Program;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What the launcher asks of Java, seen through a {@code java} that prints its arguments. */
class JvmOptionsTest {
    @TempDir
    Path folder;

    @BeforeEach
    void installEcho() throws IOException {
        Path java = Files.createDirectories(folder.resolve("bin")).resolve("java");
        Files.writeString(java, "#!/bin/sh\necho \"$@\"\n");
        assertThat(java.toFile().setExecutable(true)).isTrue();
    }

    @Test
    void onlyTheChoiceOfAnotherCollectorReplacesTheSerialOne() throws Exception {
        assertThat(run("-XX:+UseG1GC", "")).doesNotContain("UseSerialGC");
        assertThat(run("-XX:+UseContainerSupport -XX:MaxGCPauseMillis=50", "")).contains("UseSerialGC");
    }

    @Test
    void aListOfClassesIsArchivedThoughItIsOldAndItsProcessIdIsReused() throws Exception {
        String archive = run("", "").replaceAll("(?s).*DumpLoadedClassList=(\\S+)\\.list\\..*", "$1");

        run(
                "",
                "echo sun/nio/ch/SocketChannelImpl >%1$s.list.$$; touch -t 200001010000 %1$s.list.$$;"
                        .formatted(archive));

        assertThat(Path.of(archive + ".begun")).exists();
    }

    /** @param before runs in the process that then becomes the launcher */
    private String run(String options, String before) throws Exception {
        Map<String, String> environment = Map.of(
                "JAVA_HOME",
                folder.toString(),
                "XDG_CACHE_HOME",
                folder.toString(),
                "HOTLOOP_JAVA_OPTS",
                options,
                "JDK_JAVA_OPTIONS",
                "",
                "JAVA_TOOL_OPTIONS",
                "");
        return Program.start(folder, environment, "sh", "-c", before + "exec \"$0\" run", Program.HOTLOOP)
                .endsWith(0);
    }
}
