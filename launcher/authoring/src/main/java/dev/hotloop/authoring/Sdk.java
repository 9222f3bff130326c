package dev.hotloop.authoring;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;

/**
 * The Maven repository that came with this Hotloop.
 *
 * @param root the top of the checkout or distribution
 * @param version of everything in the repository
 */
public record Sdk(Path root, Path repository, String version) {
    public static Sdk in(Path root) {
        boolean checkout = Files.exists(root.resolve("pom.xml"));
        Path repository = root.resolve(checkout ? "launcher/sdk/target/repository" : "repository");
        try (Stream<Path> versions = Files.list(repository.resolve("dev/hotloop/hotloop-parent"))) {
            Path version = versions.findFirst().orElseThrow(IOException::new);
            return new Sdk(root, repository, version.getFileName().toString());
        } catch (IOException e) {
            throw new AuthoringException(
                    repository + " lacks the parent POM; " + (checkout ? "run 'mvn package'" : "unpack Hotloop again"),
                    e);
        }
    }
}
