package dev.hotloop.framework.logs;

import static org.assertj.core.api.Assertions.assertThat;

import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.core.encoder.EchoEncoder;
import ch.qos.logback.core.rolling.RollingFileAppender;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class LogsTest {
    @ParameterizedTest
    @ValueSource(strings = {"plain", "ho me%41", "copy (2)", "a\\b%i"})
    void rollsOverInAnyDirectoryAndKeepsOnlyTheNewestFiles(String name, @TempDir Path parent) throws IOException {
        Path directory = parent.resolve(name);
        RollingFileAppender<ILoggingEvent> file = Logs.rollingFile(directory);
        file.setEncoder(new EchoEncoder<>());
        file.start();
        for (int round = 1; round <= Logs.OLD_FILES + 2; round++) {
            Files.writeString(directory.resolve("hotloop.log"), "round " + round);
            file.rollover();
        }
        file.stop();

        assertThat(directory.toFile().list()).hasSize(Logs.OLD_FILES + 1);
        assertThat(directory.resolve("hotloop.log")).isEmptyFile();
        assertThat(directory.resolve("hotloop.1.log")).hasContent("round " + (Logs.OLD_FILES + 2));
        assertThat(directory.resolve("hotloop." + Logs.OLD_FILES + ".log")).hasContent("round 3");
    }
}
