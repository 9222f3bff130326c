package dev.hotloop.shell.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.net.StandardProtocolFamily;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.ServerSocketChannel;
import java.nio.file.DirectoryNotEmptyException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;

/**
 * A listening socket that only this user can reach. Its directory guards it, since a socket's own permissions can be
 * set only after it is bound.
 *
 * @param path where clients look
 * @param bound the same, or for a path too long to bind, a place in a temporary directory to which it links
 */
record PrivateSocket(ServerSocketChannel channel, Path path, Path bound) {
    /** A little under what Linux and macOS allow. */
    private static final int LONGEST_PATH = 100;

    /** The home is locked, so whatever is at the path was left by a host that died. */
    static PrivateSocket at(Path path) throws IOException {
        Path directory = Files.createDirectories(path.getParent());
        Files.setPosixFilePermissions(directory, PosixFilePermissions.fromString("rwx------"));
        Files.deleteIfExists(path);
        Path bound = directory.toRealPath().resolve(path.getFileName());
        boolean tooLong = bound.toString().getBytes(UTF_8).length > LONGEST_PATH;
        if (tooLong) {
            bound = Files.createTempDirectory(Path.of("/tmp"), "hotloop").resolve("socket");
            Files.createSymbolicLink(path, bound);
        }
        ServerSocketChannel channel = ServerSocketChannel.open(StandardProtocolFamily.UNIX);
        try {
            channel.bind(UnixDomainSocketAddress.of(bound));
            Files.setPosixFilePermissions(bound, PosixFilePermissions.fromString("rw-------"));
        } catch (IOException e) {
            channel.close();
            throw e;
        }
        return new PrivateSocket(channel, path, tooLong ? bound : path);
    }

    /** @param hostStops whether to remove the directory too, which tells clients not to wait for the shell to restart */
    void close(boolean hostStops) throws IOException {
        channel.close();
        Files.deleteIfExists(path);
        if (!bound.equals(path)) {
            Files.deleteIfExists(bound);
            Files.deleteIfExists(bound.getParent());
        }
        try {
            if (hostStops) {
                Files.deleteIfExists(path.getParent());
            }
        } catch (DirectoryNotEmptyException holdsOtherFiles) {
            // Clients then take a moment longer to give up.
        }
    }
}
