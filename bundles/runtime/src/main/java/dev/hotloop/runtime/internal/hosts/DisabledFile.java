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

/** The disabled set in the host's home. A crash leaves the old file or the new one, never a mixture. */
public final class DisabledFile {
    private final Path file;

    public DisabledFile(Path file) {
        this.file = file.toAbsolutePath();
    }

    /** @throws IllegalStateException if the file exists and cannot be used */
    Disabled read() {
        try {
            return Decisions.parse(Files.readString(file).replace("\uFEFF", "")).disabled();
        } catch (NoSuchFileException e) {
            return Disabled.NOTHING;
        } catch (IOException | IllegalArgumentException e) {
            throw new IllegalStateException(
                    "No controller runs, because " + file + " cannot be used: "
                            + (e instanceof IOException ? Failures.describe(e) : e.getMessage())
                            + ". Correct it, or delete it to enable everything.",
                    e);
        }
    }

    /** @throws IllegalStateException if it cannot be written; the old one then stands */
    void write(Disabled disabled) {
        Path draft = file.resolveSibling(file.getFileName() + ".new");
        try {
            Files.createDirectories(file.resolveSibling("."));
            try (FileChannel out = FileChannel.open(
                    draft, StandardOpenOption.CREATE, StandardOpenOption.WRITE, StandardOpenOption.TRUNCATE_EXISTING)) {
                ByteBuffer bytes = StandardCharsets.UTF_8.encode(
                        Decisions.NONE.with(disabled).text());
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
