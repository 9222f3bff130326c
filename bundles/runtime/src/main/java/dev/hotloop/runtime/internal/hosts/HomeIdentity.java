package dev.hotloop.runtime.internal.hosts;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.UUID;

/**
 * Names the file that the launcher locks for a home, by its device and inode in the running kernel. One process at a time
 * holds that lock, so a starting host that finds this name in a Lease knows that the Lease's holder has ended. A copy of
 * the home has another name, and so has the same disk on another machine or after a reboot.
 */
final class HomeIdentity {
    private static final Path BOOT_ID = Path.of("/proc/sys/kernel/random/boot_id");

    private HomeIdentity() {}

    /** Empty if the home has no lock file. */
    static String of(Path home) {
        try {
            // The file must not be opened: closing it would release the launcher's lock.
            BasicFileAttributes lock = Files.readAttributes(home.resolve("data/host.lock"), BasicFileAttributes.class);
            // Only Linux has a boot id. Elsewhere the creation time tells two machines' files apart.
            String machine = Files.isReadable(BOOT_ID)
                    ? Files.readString(BOOT_ID)
                    : lock.creationTime().toString();
            return lock.fileKey() == null
                    ? ""
                    : UUID.nameUUIDFromBytes((machine + lock.fileKey()).getBytes(StandardCharsets.UTF_8))
                            .toString();
        } catch (IOException e) {
            return "";
        }
    }
}
