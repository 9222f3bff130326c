package dev.hotloop.guestcontrolplane.internal.store;

import dev.hotloop.contracts.guest.HubException;
import java.io.FileDescriptor;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.channels.FileChannel;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Objects;

/**
 * Writes that are on disk when they return, to files that only this user can read. Data goes through {@link
 * RandomAccessFile}, because an interrupt of the caller would close a channel in the middle of a line. Tests override the
 * syncs.
 */
public class Disk {
    static final String TEMPORARY = ".tmp";

    /** Says what went wrong in one line. */
    static HubException failure(String action, Path path, IOException cause) {
        return new HubException.Storage(
                "Cannot " + action + " " + path + " (" + cause + "). Check the volume's free space and permissions,"
                        + " then try again.",
                cause);
    }

    /** The file with another ending. Adding one could make the name too long. */
    static Path sibling(Path file, String ending) {
        String name = file.getFileName().toString();
        return file.resolveSibling(name.substring(0, name.lastIndexOf('.')) + ending);
    }

    /** Adds to the end of an existing file, or leaves it as it was. */
    final void append(Path file, byte[] bytes) throws IOException {
        if (!Files.exists(file)) {
            throw new IOException("the file was removed");
        }
        try (RandomAccessFile out = new RandomAccessFile(file.toFile(), "rw")) {
            long end = out.length();
            try {
                out.seek(end);
                out.write(bytes);
                sync(file, out.getFD());
            } catch (IOException e) {
                out.setLength(end);
                throw e;
            }
        }
    }

    /** Whatever happens, the file has either its old or its new content. */
    final void replace(Path file, byte[] bytes) throws IOException {
        Path temporary = sibling(file, TEMPORARY);
        try {
            Files.deleteIfExists(temporary);
            create(temporary);
            append(temporary, bytes);
            Files.move(temporary, file, StandardCopyOption.ATOMIC_MOVE);
        } finally {
            Files.deleteIfExists(temporary);
        }
        syncEntry(file);
    }

    /** Makes sure of what a killed process wrote and did not sync, before anyone is told that it is stored. */
    final void settle(Path file) throws IOException {
        try (RandomAccessFile in = new RandomAccessFile(file.toFile(), "r")) {
            sync(file, in.getFD());
        }
        syncEntry(file);
    }

    final void createDirectories(Path directory) throws IOException {
        if (Files.isDirectory(directory)) {
            return;
        }
        createDirectories(parentOf(directory));
        try {
            Files.createDirectory(
                    directory, PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
        } catch (FileAlreadyExistsException e) {
            if (!Files.isDirectory(directory)) {
                throw e;
            }
        }
        syncEntry(directory);
    }

    private static void create(Path file) throws IOException {
        Files.createFile(file, PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rw-------")));
    }

    protected void sync(Path file, FileDescriptor descriptor) throws IOException {
        descriptor.sync();
    }

    /** Syncs the directory that holds the path. */
    protected void syncEntry(Path path) throws IOException {
        boolean interrupted = Thread.interrupted();
        try (FileChannel directory = FileChannel.open(parentOf(path), StandardOpenOption.READ)) {
            directory.force(true);
        } finally {
            if (interrupted) {
                Thread.currentThread().interrupt();
            }
        }
    }

    private static Path parentOf(Path path) {
        return Objects.requireNonNull(path.toAbsolutePath().getParent());
    }
}
