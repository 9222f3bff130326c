package dev.hotloop.deployer.internal;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DeployFolderTest {
    @TempDir
    Path home;

    @Test
    void aJarIsOfferedOnlyOnceItHasStoppedGrowing() throws Exception {
        DeployFolder folder = open();
        Path jar = Files.writeString(home.resolve("shop.jar"), "half");
        assertThat(folder.next()).isEmpty();
        Files.writeString(jar, "half and the rest");
        assertThat(folder.next()).isEmpty();

        assertThat(folder.next()).contains(jar);
        assertThat(folder.next()).isEmpty();
    }

    @Test
    void theSameContentIsNotOfferedAfterARestartUnlessItIsForgotten() throws Exception {
        Path jar = Files.writeString(home.resolve("shop.jar"), "content");
        DeployFolder before = open();
        before.next();
        assertThat(before.next()).contains(jar);

        DeployFolder after = open();
        after.next();
        assertThat(after.next()).isEmpty();
        after.forget(jar);
        assertThat(after.next()).contains(jar);
    }

    private DeployFolder open() {
        return new DeployFolder(home, home.resolve("folder.json"));
    }
}
