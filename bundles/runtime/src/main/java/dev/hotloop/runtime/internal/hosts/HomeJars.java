package dev.hotloop.runtime.internal.hosts;

import dev.hotloop.runtime.Json;
import dev.hotloop.runtime.internal.support.Failures;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * What the home knows of wanted jars. It tells a host that missed a deploy from one that ran the wanted jar and has itself
 * changed to another, by a rollback after a crash or a deploy while the server was away. Callers take turns.
 */
final class HomeJars {
    private static final Logger LOG = LoggerFactory.getLogger(HomeJars.class);

    private final Path deployed;
    private final Path file;
    /** Under "bundles", for each the wanted version that ran here last, and then any that this host has asked for since. */
    private final ObjectNode content;

    HomeJars(Path home) {
        deployed = home.resolve("data/deployer/jars");
        file = home.resolve("data/wanted.json");
        content = read(file);
    }

    /** Whether the deployer has the jar of that version. It names them by the hash with which a version ends. */
    boolean isDeployed(String version) {
        String hash = version.substring(version.lastIndexOf('+') + 1);
        return Stream.ofNullable(deployed.toFile().list())
                .flatMap(Stream::of)
                .anyMatch(name -> version.contains("+") && name.startsWith(hash));
    }

    boolean movedOnFrom(String bundle, String version) {
        return versions(bundle).contains(version);
    }

    /** The host runs the version, which is the wanted one. */
    void ran(String bundle, String version) {
        store(bundle, List.of(version));
    }

    /** The host runs the version, and is about to make it the wanted one. */
    void asks(String bundle, String version) {
        store(
                bundle,
                Stream.concat(versions(bundle).stream().limit(1), Stream.of(version))
                        .distinct()
                        .toList());
    }

    private List<String> versions(String bundle) {
        return content.path("bundles")
                .path(bundle)
                .valueStream()
                .map(version -> version.asString(""))
                .toList();
    }

    private void store(String bundle, List<String> versions) {
        if (versions.equals(versions(bundle))) {
            return;
        }
        content.withObjectProperty("bundles").set(bundle, Json.tree(versions));
        try {
            DisabledFile.replace(file, content);
        } catch (IOException e) {
            LOG.warn("Cannot write {}: {}", file, Failures.describe(e));
        }
    }

    /** Without the file, a host is only stricter with itself. */
    private static ObjectNode read(Path file) {
        ObjectNode content = Json.object().put("format", 1);
        try {
            JsonNode stored = Files.exists(file) ? Json.parse(Files.readAllBytes(file)) : content;
            if (stored.path("bundles").isObject()) {
                content.set("bundles", stored.path("bundles"));
            }
        } catch (IOException | JacksonException e) {
            LOG.warn("{} cannot be read, and starts afresh", file);
        }
        return content;
    }
}
