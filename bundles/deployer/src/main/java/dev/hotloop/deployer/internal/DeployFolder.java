package dev.hotloop.deployer.internal;

import dev.hotloop.deployer.DeployException;
import dev.hotloop.deployer.internal.source.Sha256;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.FileTime;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The watched folder. A jar is offered once it has stayed the same from one scan to the next, and only once for the same
 * content, even across restarts. So a rollback lasts while the file stays, and a jar that killed the host is not retried.
 */
final class DeployFolder {
    private static final Logger LOG = LoggerFactory.getLogger(DeployFolder.class);

    /** @param files the hash that was last offered under each file name */
    record Offered(Map<String, String> files) {
        Offered {
            files = Map.copyOf(files);
        }
    }

    private record Stamp(long size, FileTime modified) {}

    private final Path directory;
    private final JsonFile<Offered> file;
    private final Map<String, String> offered = new TreeMap<>();
    private final Map<Path, Stamp> hashed = new HashMap<>();
    private Map<Path, Stamp> lastScan = Map.of();

    DeployFolder(Path directory, Path memory) {
        this.directory = directory;
        this.file = new JsonFile<>(memory, Offered.class);
        try {
            file.read().ifPresent(stored -> offered.putAll(stored.files()));
        } catch (DeployException e) {
            LOG.warn("Every jar in {} counts as new, because {} cannot be read", directory, memory);
        }
    }

    /** The oldest jar that is due. */
    Optional<Path> next() throws IOException {
        Map<Path, Stamp> earlier = lastScan;
        Map<Path, Stamp> now = scan();
        lastScan = now;
        forgetRemoved(now.keySet());
        for (Map.Entry<Path, Stamp> jar : now.entrySet().stream()
                .sorted(Map.Entry.<Path, Stamp>comparingByValue(Comparator.comparing(Stamp::modified))
                        .thenComparing(Map.Entry.comparingByKey()))
                .toList()) {
            boolean settled = jar.getValue().equals(earlier.get(jar.getKey()));
            if (settled && !jar.getValue().equals(hashed.put(jar.getKey(), jar.getValue())) && isNew(jar.getKey())) {
                return Optional.of(jar.getKey());
            }
        }
        return Optional.empty();
    }

    /** Makes {@link #next} return the jar again, even if its content is the same. */
    void forget(Path jar) {
        hashed.remove(jar);
        offered.remove(nameOf(jar));
        file.write(new Offered(offered));
    }

    private boolean isNew(Path jar) {
        String hash;
        try {
            hash = Sha256.of(jar);
        } catch (IOException e) {
            // The deploy will say what is wrong with it.
            return true;
        }
        if (hash.equals(offered.put(nameOf(jar), hash))) {
            return false;
        }
        file.write(new Offered(offered));
        return true;
    }

    private void forgetRemoved(Set<Path> present) {
        hashed.keySet().retainAll(present);
        for (String name : new HashSet<>(offered.keySet())) {
            if (!present.contains(directory.resolve(name))) {
                LOG.info("{} has left {}. That changes nothing; `undeploy` removes a bundle.", name, directory);
                forget(directory.resolve(name));
            }
        }
    }

    private Map<Path, Stamp> scan() throws IOException {
        Map<Path, Stamp> stamps = new HashMap<>();
        if (!Files.isDirectory(directory)) {
            return stamps;
        }
        try (Stream<Path> files = Files.list(directory)) {
            for (Path jar : files.filter(DeployFolder::isJar).toList()) {
                stampOf(jar).ifPresent(stamp -> stamps.put(jar, stamp));
            }
        }
        return stamps;
    }

    private static Optional<Stamp> stampOf(Path jar) {
        try {
            BasicFileAttributes attributes = Files.readAttributes(jar, BasicFileAttributes.class);
            return attributes.isRegularFile()
                    ? Optional.of(new Stamp(attributes.size(), attributes.lastModifiedTime()))
                    : Optional.empty();
        } catch (IOException removedMeanwhile) {
            return Optional.empty();
        }
    }

    private static boolean isJar(Path file) {
        return nameOf(file).endsWith(".jar") && !nameOf(file).startsWith(".");
    }

    private static String nameOf(Path file) {
        return file.getFileName().toString();
    }
}
