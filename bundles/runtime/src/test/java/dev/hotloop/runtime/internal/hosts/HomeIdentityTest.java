package dev.hotloop.runtime.internal.hosts;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class HomeIdentityTest {
    @Test
    void aHomeKeepsItsIdentityAndACopyHasAnother(@TempDir Path home, @TempDir Path copy) throws IOException {
        assertThat(HomeIdentity.of(home)).isEmpty();
        Path lock =
                Files.writeString(Files.createDirectory(home.resolve("data")).resolve("host.lock"), "1");
        String identity = HomeIdentity.of(home);

        Files.writeString(lock, "2");
        Files.copy(
                lock,
                Files.createDirectory(copy.resolve("data")).resolve("host.lock"),
                StandardCopyOption.COPY_ATTRIBUTES);

        assertThat(identity).isNotEmpty().isEqualTo(HomeIdentity.of(home)).isNotEqualTo(HomeIdentity.of(copy));
    }
}
