package dev.hotloop.sandbox.internal;

import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;
import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.WRITE;

import dev.hotloop.sandbox.Backend;
import dev.hotloop.sandbox.SandboxException;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.security.SecureRandom;
import java.util.HexFormat;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** A sandbox's directory, held exclusively, and what it remembers from one start to the next. */
public final class SandboxDirectory implements AutoCloseable {
    /** Closing any channel to a file drops this process's lock on it, so a second attempt must not open one. */
    private static final Set<Path> HELD = ConcurrentHashMap.newKeySet();

    private final Path path;
    private final FileChannel lock;

    private SandboxDirectory(Path path, FileChannel lock) {
        this.path = path;
        this.lock = lock;
    }

    /** Takes the directory, or fails if another sandbox has it. */
    public static SandboxDirectory lock(Path directory) throws IOException {
        Path path = Files.createDirectories(directory).toRealPath();
        if (!HELD.add(path)) {
            throw inUse(path);
        }
        FileChannel channel = null;
        try {
            channel = FileChannel.open(path.resolve("lock"), CREATE, WRITE);
            if (channel.tryLock() == null) {
                throw inUse(path);
            }

            return new SandboxDirectory(path, channel);
        } catch (IOException | RuntimeException e) {
            if (channel != null) {
                channel.close();
            }
            HELD.remove(path);
            throw e;
        }
    }

    private static SandboxException inUse(Path path) {
        return new SandboxException(
                "a sandbox is already running in " + path + "; stop it, or choose another directory");
    }

    public Path path() {
        return path;
    }

    public Path kubeconfig() {
        return path.resolve("kubeconfig");
    }

    public Path plainKubeconfig() {
        return path.resolve("plain.kubeconfig");
    }

    /** Where a backend keeps its data and keys, closed to other users. */
    public Path dataOf(Backend backend) throws IOException {
        return Files.createDirectories(
                path.resolve(backend.toString()),
                PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
    }

    public Optional<Backend> lastBackend() throws IOException {
        return read("backend").filter(name -> name.matches("kcp|kube")).map(Backend::named);
    }

    public void remember(Backend backend) throws IOException {
        writePrivate(path.resolve("backend"), backend + "\n");
    }

    /** The port that had this name at the last start if it is still free, else a new one. */
    public int lastingPort(String name) throws IOException {
        String file = name + ".port";
        int port = read(file)
                .filter(text -> text.matches("[1-9][0-9]{0,4}"))
                .map(Integer::parseInt)
                .filter(Ports::isFree)
                .orElseGet(Ports::free);
        writePrivate(path.resolve(file), port + "\n");
        return port;
    }

    /** The administrator's bearer token, the same at every start. */
    public String adminToken() throws IOException {
        Optional<String> known = read("token").filter(token -> token.matches("[0-9a-f]{48}"));
        if (known.isPresent()) {
            return known.get();
        }
        byte[] random = new byte[24];
        new SecureRandom().nextBytes(random);
        String token = HexFormat.of().formatHex(random);
        writePrivate(path.resolve("token"), token + "\n");
        return token;
    }

    private Optional<String> read(String name) throws IOException {
        Path file = path.resolve(name);
        return Files.exists(file) ? Optional.of(Files.readString(file).strip()) : Optional.empty();
    }

    /** Replaces a file in one step with one that only its owner can read. */
    public static void writePrivate(Path file, String content) throws IOException {
        Path draft = Files.createTempFile(file.getParent(), ".draft", "");
        Files.writeString(draft, content);
        Files.move(draft, file, ATOMIC_MOVE);
    }

    @Override
    public void close() throws IOException {
        lock.close();
        HELD.remove(path);
    }
}
