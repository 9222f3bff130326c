package dev.hotloop.deployer;

import java.nio.file.Path;

/**
 * A jar on the host's machine.
 *
 * @param downloaded whether closing this deletes the file, and the folder that was made for it
 */
public record LocalJar(Path file, boolean downloaded) implements AutoCloseable {
    @Override
    public void close() {
        if (downloaded) {
            // What cannot be deleted now is deleted when the host next starts.
            var unused = file.toFile().delete() && file.toFile().getParentFile().delete();
        }
    }
}
