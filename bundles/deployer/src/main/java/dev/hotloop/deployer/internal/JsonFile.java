package dev.hotloop.deployer.internal;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.SYNC;
import static java.nio.file.StandardOpenOption.TRUNCATE_EXISTING;
import static java.nio.file.StandardOpenOption.WRITE;

import dev.hotloop.deployer.DeployException;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Optional;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.DeserializationFeature;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.SerializationFeature;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ObjectNode;

/** A record in a file, with the version of its format. After a crash the file holds the old value or the new one. */
record JsonFile<T>(Path path, Class<T> type) {
    private static final int FORMAT = 1;

    /** Not the runtime's mapper: these files must stay readable while a broken runtime is being rolled back. */
    private static final JsonMapper MAPPER = JsonMapper.builder()
            .enable(SerializationFeature.INDENT_OUTPUT)
            // Files of an earlier release lack the fields that were added since.
            .disable(DeserializationFeature.FAIL_ON_NULL_FOR_PRIMITIVES)
            .build();

    Optional<T> read() {
        try {
            JsonNode json = MAPPER.readTree(Files.readAllBytes(path));
            int format = json.path("version").asInt(0);
            if (format > FORMAT) {
                throw new DeployException(path + " was written by a newer Hotloop (format " + format
                        + "). Run that release, or move the file away.");
            }
            if (format < FORMAT) {
                throw damaged();
            }
            return Optional.of(MAPPER.treeToValue(json, type));
        } catch (NoSuchFileException absent) {
            return Optional.empty();
        } catch (IOException e) {
            throw new DeployException("Cannot read " + path + ": " + Causes.of(e) + ". Check its permissions.");
        } catch (JacksonException e) {
            throw damaged();
        }
    }

    void write(T value) {
        ObjectNode json = MAPPER.createObjectNode().put("version", FORMAT);
        json.setAll(MAPPER.<ObjectNode>valueToTree(value));
        Path draft = path.resolveSibling(path.getFileName() + ".new");
        try {
            Files.createDirectories(path.getParent());
            Files.write(draft, MAPPER.writeValueAsBytes(json), CREATE, WRITE, TRUNCATE_EXISTING, SYNC);
            moveDurably(draft, path);
        } catch (IOException e) {
            throw new DeployException(
                    "Cannot write " + path + ": " + Causes.of(e) + ". Check the disk's space and permissions.");
        }
    }

    static void moveDurably(Path from, Path to) throws IOException {
        Files.move(from, to, StandardCopyOption.ATOMIC_MOVE);
        try (FileChannel directory = FileChannel.open(to.getParent())) {
            directory.force(true);
        } catch (IOException unsupported) {
            // Some file systems cannot sync a directory. The move has been made all the same.
        }
    }

    private DeployException damaged() {
        return new DeployException(path + " is damaged. Repair it or move it away, then restart the host.");
    }
}
