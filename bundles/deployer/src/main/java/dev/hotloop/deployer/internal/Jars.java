package dev.hotloop.deployer.internal;

import dev.hotloop.deployer.DeployException;
import dev.hotloop.deployer.internal.source.Sha256;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Optional;
import java.util.Set;
import java.util.jar.Attributes;
import java.util.jar.JarFile;
import java.util.jar.Manifest;
import java.util.stream.Stream;
import org.osgi.framework.Constants;
import org.osgi.framework.Version;

/** The host's own copies of deployed jars, named by their hash. What is checked and run is always the copy. */
record Jars(Path directory) {
    private static final long MEBIBYTE = 1024 * 1024;
    private static final int UNPACKED_FACTOR = 20;

    /** Copies the file in, if it is a sound bundle. */
    Jar copyIn(Path source, int limitMegabytes) {
        String shownAs = String.valueOf(source.getFileName());
        if (!Files.isRegularFile(source)) {
            throw new DeployException(source + (Files.exists(source) ? " is not a file" : " does not exist")
                    + ". Name a jar on the host's machine.");
        }
        Path copy = directory.resolve("incoming");
        try {
            Files.createDirectories(directory);
            if (!copyAtMost(source, copy, limitMegabytes * MEBIBYTE)) {
                throw new DeployException(
                        "%s is larger than %d MiB. Raise jarMegabytes in etc/%s.cfg if it is meant to be."
                                .formatted(shownAs, limitMegabytes, DeployerConfig.PID));
            }
            JarCheck.check(copy, shownAs, limitMegabytes * MEBIBYTE * UNPACKED_FACTOR);
            Jar jar = describe(copy, shownAs);
            JsonFile.moveDurably(copy, pathOf(jar.hash()));
            return new Jar(pathOf(jar.hash()), jar.hash(), jar.symbolicName(), jar.version());
        } catch (IOException e) {
            throw new DeployException("Cannot copy " + source + " to " + directory + ": " + Causes.of(e)
                    + ". Check the permissions and the disk's space.");
        }
    }

    Jar get(String hash) {
        return find(hash)
                .orElseThrow(() -> new DeployException(
                        "The stored jar " + pathOf(hash) + " is missing or damaged. Deploy that version again."));
    }

    /** Empty if it is missing or damaged. Any thread may ask. */
    Optional<Jar> find(String hash) {
        Path path = pathOf(hash);
        try {
            return Sha256.of(path).equals(hash) ? Optional.of(describe(path, path.toString())) : Optional.empty();
        } catch (IOException unreadable) {
            return Optional.empty();
        }
    }

    /** Deletes every other file. */
    void keepOnly(Set<String> hashes) throws IOException {
        if (!Files.isDirectory(directory)) {
            return;
        }
        try (Stream<Path> files = Files.list(directory)) {
            for (Path file : files.toList()) {
                if (!hashes.contains(file.getFileName().toString().replace(".jar", ""))) {
                    Files.deleteIfExists(file);
                }
            }
        }
    }

    /** A jar that lies elsewhere, such as the distribution's. */
    static Jar at(Path path) {
        try {
            return describe(path, path.toString());
        } catch (IOException e) {
            throw new DeployException(
                    "Cannot read " + path + ": " + Causes.of(e) + ". Put it back, or restart the host.");
        }
    }

    private Path pathOf(String hash) {
        return directory.resolve(hash + ".jar");
    }

    private static boolean copyAtMost(Path source, Path target, long limit) throws IOException {
        try (InputStream in = Files.newInputStream(source);
                OutputStream out = Files.newOutputStream(target)) {
            byte[] buffer = new byte[64 * 1024];
            long total = 0;
            for (int read = in.read(buffer); read >= 0; read = in.read(buffer)) {
                total += read;
                if (total > limit) {
                    return false;
                }
                out.write(buffer, 0, read);
            }
        }
        try (FileChannel written = FileChannel.open(target, StandardOpenOption.WRITE)) {
            written.force(true);
        }
        return true;
    }

    private static Jar describe(Path path, String shownAs) throws IOException {
        String hash = Sha256.of(path);
        Attributes headers;
        try (JarFile jar = new JarFile(path.toFile(), false)) {
            Manifest manifest = jar.getManifest();
            headers = manifest == null ? new Attributes() : manifest.getMainAttributes();
        } catch (IOException e) {
            throw new DeployException(shownAs + " has a damaged manifest (" + e.getMessage() + "). Build it again.");
        }
        String symbolicName = headers.getValue(Constants.BUNDLE_SYMBOLICNAME);
        if (symbolicName == null || symbolicName.isBlank()) {
            throw new DeployException(
                    shownAs
                            + " is not an OSGi bundle: its manifest has no Bundle-SymbolicName. Build it with bnd, as a project from `hotloop new` does.");
        }
        if (headers.getValue(Constants.FRAGMENT_HOST) != null) {
            throw new DeployException(shownAs + " is a fragment, which cannot be swapped. Put it in a feature.");
        }
        String version = headers.getValue(Constants.BUNDLE_VERSION);
        try {
            return new Jar(path, hash, symbolicName.split(";", 2)[0].strip(), Version.parseVersion(version));
        } catch (IllegalArgumentException e) {
            throw new DeployException(shownAs + " has the Bundle-Version '" + version + "'. Write one such as 1.2.0.");
        }
    }
}
