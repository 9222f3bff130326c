package dev.hotloop.guestcontrolplane.internal.store;

import dev.hotloop.contracts.guest.HubException;
import java.io.Closeable;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.channels.FileLock;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;

/**
 * Makes this the only owner of a directory, until it is closed or the process ends.
 *
 * <p>It takes two files. A process loses its POSIX lock on a file when it closes <em>any</em> descriptor of it, so a
 * refused second owner in this JVM must never open the real lock file. The gate stops it earlier: there the JVM's own
 * table of locks decides, which all class loaders share.
 */
record DirectoryLock(FileLock gate, FileLock lock) implements Closeable {
    static DirectoryLock take(Path directory) throws IOException {
        FileLock gate = lock(directory, ".gate");
        try {
            return new DirectoryLock(gate, lock(directory, ".lock"));
        } catch (IOException | RuntimeException e) {
            gate.channel().close();
            throw e;
        }
    }

    @Override
    public void close() throws IOException {
        try {
            lock.channel().close();
        } finally {
            gate.channel().close();
        }
    }

    private static FileLock lock(Path directory, String name) throws IOException {
        FileChannel channel =
                FileChannel.open(directory.resolve(name), StandardOpenOption.CREATE, StandardOpenOption.WRITE);
        FileLock lock = null;
        try {
            lock = channel.tryLock();
            if (lock == null) {
                throw inUse(directory, "another process");
            }
            return lock;
        } catch (OverlappingFileLockException e) {
            throw inUse(directory, "another hub of this host");
        } finally {
            if (lock == null) {
                channel.close();
            }
        }
    }

    private static HubException inUse(Path directory, String holder) {
        return new HubException.InUse(
                directory + " is open in " + holder + ". Close it there, or give this plane a directory of its own.");
    }
}
