package dev.hotloop.guestcontrolplane.internal.store;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.hotloop.contracts.guest.HubException;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The file of one queue; docs/guestcontrolplane.md gives its format. Not thread-safe. */
final class QueueFile {
    private static final Logger LOG = LoggerFactory.getLogger(QueueFile.class);
    private static final String SUFFIX = ".ndjson";
    private static final String DAMAGED = ".bad";

    /** File systems allow 255 bytes, and a VM's name alone may have 253. */
    private static final int LONGEST_STEM = 255 - SUFFIX.length();

    private static final int HASHED_PREFIX = 160;

    private final String vm;
    private final Path path;
    private final Disk disk;

    /** Whether the file is exactly what {@link #write} would make of it, so that a line can be added. */
    private boolean sound;

    QueueFile(Path directory, String vm, Disk disk) {
        this.vm = vm;
        this.disk = disk;
        path = directory.resolve((vm.length() <= LONGEST_STEM ? vm : hashed(vm)) + SUFFIX);
    }

    /** The VM whose queue the file is, if it is one. */
    static Optional<String> vmOf(Path file) throws IOException {
        String name = file.getFileName().toString();
        if (!name.endsWith(SUFFIX)) {
            return Optional.empty();
        }
        if (!name.contains("_")) {
            return Optional.of(name.substring(0, name.length() - SUFFIX.length()));
        }
        try (BufferedReader in = new BufferedReader(new InputStreamReader(Files.newInputStream(file), UTF_8))) {
            return in.lines()
                    .findFirst()
                    .flatMap(Line::parse)
                    .map(line -> line instanceof Line.Header header ? header.vm() : null);
        }
    }

    Path path() {
        return path;
    }

    boolean sound() {
        return sound;
    }

    /** Empty if there is no file. Lines that make no sense are left out. */
    Optional<QueueContent> read() throws IOException {
        sound = false;
        if (Files.notExists(path)) {
            return Optional.empty();
        }
        disk.settle(path);
        byte[] bytes = Files.readAllBytes(path);
        String[] lines = new String(bytes, UTF_8).split("\n", -1);
        Line.Header header = new Line.Header(Line.FORMAT, vm, "", 0);
        List<Line.Entry> entries = new ArrayList<>();
        long last = 0;
        int damaged = 0;
        for (int i = 0; i < lines.length; i++) {
            Line line = parse(lines[i], i + 1).orElse(null);
            if (i == 0 && line instanceof Line.Header first) {
                header = checked(first);
            } else if (line instanceof Line.Entry entry && entry.seq() > last) {
                entries.add(entry);
                last = entry.seq();
            } else if (i < lines.length - 1) {
                // What follows the last newline is no damage: it is an append that never returned.
                damaged++;
            }
        }
        if (damaged > 0) {
            keepCopy(bytes, damaged);
        }
        sound = damaged == 0
                && lines[lines.length - 1].isEmpty()
                && !header.uid().isEmpty();
        return Optional.of(new QueueContent(vm, header.uid(), Math.max(last, header.lastSeq()), entries));
    }

    /** Stores {@code content}, which is what the file holds plus {@code added}. */
    void append(QueueContent content, Line.Entry added) throws IOException {
        if (sound) {
            disk.append(path, (added.text() + "\n").getBytes(UTF_8));
        } else {
            write(content);
        }
    }

    void write(QueueContent content) throws IOException {
        disk.replace(path, content.bytes());
        sound = true;
    }

    void delete() throws IOException {
        sound = false;
        Files.deleteIfExists(path);
        Files.deleteIfExists(copy());
    }

    private Optional<Line> parse(String text, int number) {
        if (text.getBytes(UTF_8).length > Line.MAX_BYTES) {
            throw new HubException.Storage(
                    "Line " + number + " of " + path + " is longer than " + Line.MAX_BYTES
                            + " bytes. Shorten or remove that line.",
                    null);
        }
        return Line.parse(text);
    }

    private Line.Header checked(Line.Header header) {
        if (header.format() != Line.FORMAT) {
            throw Owner.unknownFormat(path, header.format());
        }
        return header;
    }

    private void keepCopy(byte[] bytes, int damaged) throws IOException {
        disk.replace(copy(), bytes);
        LOG.warn("Left out {} damaged lines of {}. The file as it was is kept as {}", damaged, path, copy());
    }

    private Path copy() {
        return Disk.sibling(path, DAMAGED);
    }

    /** No VM's name has an underscore, so this clashes with none. */
    private static String hashed(String vm) {
        try {
            byte[] hash = MessageDigest.getInstance("SHA-256").digest(vm.getBytes(UTF_8));
            return vm.substring(0, HASHED_PREFIX) + "_" + HexFormat.of().formatHex(hash);
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException("Every Java platform has SHA-256", e);
        }
    }
}
