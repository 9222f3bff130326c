package dev.hotloop.testkit;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.jar.Attributes;
import java.util.jar.JarEntry;
import java.util.jar.JarFile;
import java.util.jar.JarOutputStream;
import java.util.jar.Manifest;
import java.util.stream.Stream;
import org.osgi.framework.Constants;

/** Reads and makes the jars that a test's host runs. */
final class Jars {
    private Jars() {}

    /** The packages or names in a header such as {@code Export-Package}, without their attributes. */
    static List<String> header(Path jar, String name) {
        try (JarFile file = new JarFile(jar.toFile())) {
            String value = file.getManifest().getMainAttributes().getValue(name);
            return value == null
                    ? List.of()
                    : Arrays.stream(value.replaceAll("\"[^\"]*\"", "").split(","))
                            .map(clause -> clause.split(";", 2)[0].strip())
                            .toList();
        } catch (IOException e) {
            throw new UncheckedIOException(jar + " cannot be read; build it with `mvn package`", e);
        }
    }

    /** Packs a project's classes, since tests run before Maven makes the jar. */
    static Path ofClasses(Path classes, Path jar) {
        Path manifest = classes.resolve(JarFile.MANIFEST_NAME);
        if (!Files.exists(manifest)) {
            throw new IllegalStateException(manifest + " is missing; run `mvn process-classes` in the project first");
        }
        try (JarOutputStream out = new JarOutputStream(Files.newOutputStream(jar));
                Stream<Path> files = Files.walk(classes)) {
            Stream<Path> others = files.filter(file -> Files.isRegularFile(file) && !file.equals(manifest));
            for (Path file : Stream.concat(Stream.of(manifest), others.sorted()).toList()) {
                out.putNextEntry(
                        new JarEntry(classes.relativize(file).toString().replace('\\', '/')));
                Files.copy(file, out);
            }
            return jar;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** A bundle with no code, in whose name a test can register services. */
    static Path empty(String symbolicName, Path folder) {
        Manifest manifest = new Manifest();
        Attributes headers = manifest.getMainAttributes();
        headers.put(Attributes.Name.MANIFEST_VERSION, "1.0");
        headers.putValue(Constants.BUNDLE_MANIFESTVERSION, "2");
        headers.putValue(Constants.BUNDLE_SYMBOLICNAME, symbolicName);
        // A test has no jar in which to declare what its controllers use.
        headers.putValue("Hotloop-Test-Bundle", "true");
        try {
            Path jar = Files.createTempFile(folder, symbolicName, ".jar");
            new JarOutputStream(Files.newOutputStream(jar), manifest).close();
            return jar;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
