package dev.hotloop.runtime.internal.hosts;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.SYNC;
import static java.nio.file.StandardOpenOption.TRUNCATE_EXISTING;

import dev.hotloop.runtime.internal.routing.Disabled;
import dev.hotloop.runtime.internal.support.Failures;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import tools.jackson.databind.JsonNode;

/** The disabled set in the host's home. A crash leaves the old file or the new one, never a mixture. */
final class DisabledFile {
    /** @param shared the ConfigMap's disabled set when it was last read. Nothing, if the file does not say. */
    record Content(Disabled disabled, Disabled shared) {}

    private final Path file;

    DisabledFile(Path file) {
        this.file = file.toAbsolutePath();
    }

    /** @throws IllegalStateException if the file exists and cannot be used */
    Content read() {
        try {
            JsonNode json = Decisions.checked(Files.readString(file).replace("\uFEFF", ""));
            return new Content(Decisions.disabledIn(json), Decisions.disabledIn(json.path("shared")));
        } catch (NoSuchFileException e) {
            return new Content(Disabled.NOTHING, Disabled.NOTHING);
        } catch (IOException | IllegalArgumentException e) {
            throw new IllegalStateException(
                    "No controller runs, because " + file + " cannot be used: "
                            + (e instanceof IOException ? Failures.describe(e) : e.getMessage())
                            + ". Correct it, or delete it to keep only what the server has stored.",
                    e);
        }
    }

    /** @throws IllegalStateException if it cannot be written; the old one then stands */
    void write(Content content) {
        JsonNode json = Decisions.NONE.with(content.disabled).tree().set("shared", Decisions.tree(content.shared));
        try {
            replace(file, json);
        } catch (IOException e) {
            throw new IllegalStateException(
                    "Nothing was changed, because " + file + " cannot be written (" + Failures.describe(e)
                            + "). Free some space, or correct its permissions.",
                    e);
        }
    }

    /** Writes a draft through to the disk, and moves it over the file. */
    static void replace(Path file, JsonNode json) throws IOException {
        Path draft = file.resolveSibling(file.getFileName() + ".new");
        Files.createDirectories(file.resolveSibling("."));
        Files.write(draft, (json.toPrettyString() + "\n").getBytes(UTF_8), CREATE, TRUNCATE_EXISTING, SYNC);
        Files.move(draft, file, StandardCopyOption.ATOMIC_MOVE);
    }
}
