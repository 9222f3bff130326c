package dev.hotloop.runtime.internal.hosts;

import dev.hotloop.runtime.internal.routing.Disabled;
import dev.hotloop.runtime.internal.support.Failures;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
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
        Path draft = file.resolveSibling(file.getFileName() + ".new");
        try {
            Files.createDirectories(file.resolveSibling("."));
            try (FileChannel out = FileChannel.open(
                    draft, StandardOpenOption.CREATE, StandardOpenOption.WRITE, StandardOpenOption.TRUNCATE_EXISTING)) {
                ByteBuffer bytes = StandardCharsets.UTF_8.encode(json.toPrettyString() + "\n");
                while (bytes.hasRemaining()) {
                    out.write(bytes);
                }
                out.force(true);
            }
            Files.move(draft, file, StandardCopyOption.ATOMIC_MOVE);
        } catch (IOException e) {
            throw new IllegalStateException(
                    "Nothing was changed, because " + file + " cannot be written (" + Failures.describe(e)
                            + "). Free some space, or correct its permissions.",
                    e);
        }
    }
}
