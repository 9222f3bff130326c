package dev.hotloop.sdk;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** Compares the API that the bundles export with that of the last release, which it builds from Git's history. */
class BaselineTest {
    private static final String RELEASE = "439a131baf00c263776c186bf5b0ee156d1ae5c5";
    private static final List<String> BUNDLES = List.of("runtime", "contracts", "deployer", "host");

    private static final Path CHECKOUT = Path.of("../..");
    private static final Path RELEASED = Path.of("target", RELEASE).toAbsolutePath();
    private static final Path LOG = Path.of("target/release.log");

    private static final List<ApiChange> changes = new ArrayList<>();

    @BeforeAll
    static void compare() throws Exception {
        if (!BUNDLES.stream().allMatch(bundle -> Files.exists(jar(RELEASED, bundle)))) {
            buildRelease();
        }
        for (String bundle : BUNDLES) {
            changes.add(ApiChange.between(jar(RELEASED, bundle), jar(CHECKOUT, bundle)));
        }
    }

    @Test
    void theApiBreaksOnlyWhereThatIsMeant() throws Exception {
        List<String> meant = Files.readAllLines(Path.of("api-breaks.txt")).stream()
                .filter(line -> !line.isBlank() && !line.startsWith("#"))
                .toList();

        assertThat(changes.stream().flatMap(change -> change.breaks().stream()))
                .as("What breaks users of the release. List what is meant in launcher/sdk/api-breaks.txt")
                .containsExactlyInAnyOrderElementsOf(meant);
    }

    @Test
    void eachPackagesVersionFitsItsChange() {
        assertThat(changes.stream().flatMap(change -> change.wrongVersions().stream()))
                .isEmpty();
    }

    private static void buildRelease() throws Exception {
        assumeTrue(
                Files.exists(CHECKOUT.resolve(".git")) && succeeds(CHECKOUT, "git", "cat-file", "-e", RELEASE),
                "The API was not checked, since this copy lacks the release's commit. Use a full clone.");
        String archive = Files.createDirectories(RELEASED).resolve("source.tar").toString();
        boolean built = succeeds(CHECKOUT, "git", "archive", "--output=" + archive, RELEASE)
                && succeeds(RELEASED, "tar", "-xf", archive)
                && succeeds(
                        RELEASED,
                        "mvn",
                        "--batch-mode",
                        "--quiet",
                        "package",
                        "-Dquick",
                        "-Dmaven.test.skip",
                        "-Dmaven.repo.local=" + System.getProperty("localRepository"),
                        "--also-make",
                        "--projects=:" + String.join(",:", BUNDLES));
        assertThat(built).as("The release builds:%n%s", Files.readString(LOG)).isTrue();
    }

    private static boolean succeeds(Path folder, String... command) throws Exception {
        Process process = new ProcessBuilder(command)
                .directory(folder.toFile())
                .redirectErrorStream(true)
                .redirectOutput(LOG.toFile())
                .start();
        return process.waitFor() == 0;
    }

    private static Path jar(Path checkout, String bundle) {
        return checkout.resolve(Path.of("bundles", bundle, "target", bundle + ".jar"));
    }
}
