package dev.hotloop.framework;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** A host's directory, which only one host can hold at a time. The lock is released when the process ends. */
public final class Home implements AutoCloseable {
    /** Closing any channel to a file drops the process's lock on it, so a held lock file must not be opened again. */
    private static final Set<Path> heldInThisProcess = new HashSet<>();

    private final Path path;
    private final Path lockFile;
    private final FileChannel lock;

    private Home(Path path, Path lockFile, FileChannel lock) {
        this.path = path;
        this.lockFile = lockFile;
        this.lock = lock;
    }

    /**
     * Makes what is missing of a home, without locking it, and gives its absolute path.
     *
     * @throws HostException if it cannot be written
     */
    public static Path create(Path directory) {
        Path path = directory.toAbsolutePath().normalize();
        try {
            for (String name : List.of("etc", "deploy", "log", "data")) {
                createPrivate(path.resolve(name));
            }
            return path;
        } catch (IOException e) {
            throw unusable(path, e);
        }
    }

    /**
     * Locks the directory, and makes what is missing in it.
     *
     * @throws HostException if it is in use or cannot be written
     */
    public static Home lock(Path directory) {
        Path path = create(directory);
        try {
            Path lockFile = path.resolve("data").toRealPath().resolve("host.lock");
            synchronized (heldInThisProcess) {
                if (heldInThisProcess.contains(lockFile)) {
                    throw inUse(path, Long.toString(ProcessHandle.current().pid()));
                }
                Home home = new Home(path, lockFile, acquire(path, lockFile));
                heldInThisProcess.add(lockFile);
                return home;
            }
        } catch (IOException e) {
            throw unusable(path, e);
        }
    }

    public Path path() {
        return path;
    }

    public Path etc() {
        return path.resolve("etc");
    }

    public Path data() {
        return path.resolve("data");
    }

    public Path log() {
        return path.resolve("log");
    }

    /** May be called again. */
    @Override
    public void close() {
        synchronized (heldInThisProcess) {
            if (lock.isOpen()) {
                heldInThisProcess.remove(lockFile);
                try {
                    lock.close();
                } catch (IOException e) {
                    throw new UncheckedIOException(e);
                }
            }
        }
    }

    private static FileChannel acquire(Path home, Path lockFile) throws IOException {
        FileChannel channel = FileChannel.open(lockFile, CREATE, WRITE);
        try {
            if (channel.tryLock() == null) {
                throw inUse(home, Files.readString(lockFile).strip());
            }
            channel.truncate(0).write(ByteBuffer.wrap((ProcessHandle.current().pid() + "\n").getBytes(US_ASCII)));
            return channel;
        } catch (IOException | RuntimeException e) {
            channel.close();
            throw e;
        }
    }

    /** Whoever can write to a home can run code in its host, and it holds credentials. */
    private static void createPrivate(Path directory) throws IOException {
        if (!Files.isDirectory(directory)) {
            Files.createDirectories(
                    directory, PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
        }
    }

    private static HostException unusable(Path home, IOException cause) {
        // These two name only the file.
        String reason = cause instanceof AccessDeniedException
                ? ": Permission denied"
                : cause instanceof FileAlreadyExistsException ? ": Not a directory" : "";
        return new HostException(
                "cannot use " + home + " as a home (" + cause.getMessage() + reason
                        + "); give --home a directory that you can write to",
                cause);
    }

    private static HostException inUse(Path home, String pid) {
        return new HostException("the home " + home + " is already in use by a host (process " + pid
                + "); stop that host, or give this one another --home");
    }
}
