package dev.hotloop.suite.ops;

import static dev.hotloop.suite.ops.Web.eventually;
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
        Files.writeString(java, "#!/bin/sh\necho \"$@\" | tee -a \"$0.log\"\n");
        assertThat(java.toFile().setExecutable(true)).isTrue();
    }

    @Test
    void onlyTheChoiceOfAnotherCollectorReplacesG1AndItsTuning() throws Exception {
        assertThat(run("-Xshare:auto -XX:+UseSerialGC")).doesNotContain("G1");
        assertThat(run("-Xshare:auto -XX:+UseContainerSupport -XX:MaxGCPauseMillis=50"))
                .contains("UseG1GC");
    }

    @Test
    void optionsThatSomeJavaCallsExperimentalAreUnlockedFirstWithAnyCollector() throws Exception {
        assertThat(run("-Xshare:auto -XX:+UseSerialGC"))
                .containsSubsequence(
                        "UnlockExperimentalVMOptions", "UseCompactObjectHeaders", "TrimNativeHeapInterval");
    }

    /** An archive from a JVM that compiles would keep some of the hottest methods from ever being compiled. */
    @Test
    void severalStartsLeadToOneTrainingRunWhichIsInterpretedAndLacksTheUsersOptions() throws Exception {
        assertThat(run("-Duser.option") + run("-Duser.option")).doesNotContain("ArchiveClassesAtExit");

        eventually(() -> assertThat(Files.readAllLines(folder.resolve("bin/java.log")))
                .filteredOn(line -> line.contains("ArchiveClassesAtExit"))
                .singleElement()
                .asString()
                .contains("-Xint")
                .doesNotContain("-Duser.option"));
    }

    @Test
    void aUserWhoSetsUpClassSharingGetsNoArchiveOfOurs() throws Exception {
        run("-XX:AOTCache=mine.aot");

        assertThat(folder.resolve("hotloop/classes")).doesNotExist();
    }

    private String run(String options) throws Exception {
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
        return Program.start(folder, environment, Program.HOTLOOP, "run").endsWith(0);
    }
}
