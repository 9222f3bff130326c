package dev.hotloop.marketintents.example;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;

class DocumentedExampleTest {
    @Test
    void thePageShowsTheExampleThatIsCompiled() throws IOException {
        String source = Files.readString(Path.of("src/test/java/dev/hotloop/marketintents/example/FreeBidder.java"));

        assertThat(Files.readString(Path.of("../../docs/marketintents.md")))
                .contains(source.substring(source.indexOf("/**")));
    }
}
