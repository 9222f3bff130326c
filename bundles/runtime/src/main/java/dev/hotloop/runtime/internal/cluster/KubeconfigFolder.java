package dev.hotloop.runtime.internal.cluster;

import dev.hotloop.connection.Kubeconfig;
import dev.hotloop.connection.KubeconfigException;
import dev.hotloop.runtime.ApiException;
import dev.hotloop.runtime.internal.support.Failures;
import dev.hotloop.runtime.internal.support.Threads;
import dev.hotloop.runtime.internal.transport.Connector;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.file.DirectoryIteratorException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Keeps a host's {@link ServiceClusters} equal to the files {@code etc/clusters/NAME.kubeconfig}. A file that changes or
 * goes must look the same at two polls in a row, so that one which is being saved does not end a good connection. Each
 * is opened on a thread of its own, since its exec plugin may hang. Thread-safe.
 */
public final class KubeconfigFolder implements AutoCloseable {
    static final String FOLDER = "etc/clusters";
    static final String SUFFIX = ".kubeconfig";

    private static final Logger LOG = LoggerFactory.getLogger(KubeconfigFolder.class);
    private static final int MOST_BYTES_COMPARED = 1 << 20;

    /** The cause of a failure may be outside the file, such as a missing certificate. */
    private static final int POLLS_BETWEEN_ATTEMPTS = 5;

    /** Contents are null for a file that is absent. */
    private static final class Entry {
        @Nullable
        ByteBuffer lastPolled;

        @Nullable
        ByteBuffer lastOpened;

        @Nullable
        Thread opening;

        int pollsSinceOpened;
        volatile boolean failed;
    }

    private final Path folder;
    private final ServiceClusters clusters;
    private final Clock clock;
    private final Map<String, Entry> entries = new HashMap<>();
    private boolean closed;

    public KubeconfigFolder(Path home, ServiceClusters clusters, Clock clock) {
        this.folder = home.resolve(FOLDER);
        this.clusters = clusters;
        this.clock = clock;
    }

    /** To be called at the start, and then about once a second. */
    public synchronized void poll() {
        Map<String, ByteBuffer> files = closed ? null : read();
        if (files == null) {
            return;
        }
        files.forEach((name, content) -> entries.computeIfAbsent(name, fresh -> {
            clusters.expect(name);
            Entry entry = new Entry();
            entry.lastPolled = content;
            return entry;
        }));
        Map.copyOf(entries).forEach((name, entry) -> follow(name, entry, files.get(name)));
    }

    @Override
    public synchronized void close() {
        closed = true;
        entries.values().stream()
                .map(entry -> entry.opening)
                .filter(Objects::nonNull)
                .forEach(Thread::interrupt);
    }

    private void follow(String name, Entry entry, @Nullable ByteBuffer content) {
        boolean steady = Objects.equals(content, entry.lastPolled);
        entry.lastPolled = content;
        if (!steady || (entry.opening != null && entry.opening.isAlive())) {
            return;
        }
        if (content == null) {
            entries.remove(name);
            clusters.disconnect(name);
            LOG.info("The cluster {} is disconnected, since its kubeconfig has gone. Its objects stay.", name);
        } else if (!content.equals(entry.lastOpened)
                || (entry.failed && ++entry.pollsSinceOpened >= POLLS_BETWEEN_ATTEMPTS)) {
            entry.lastOpened = content;
            entry.pollsSinceOpened = 0;
            entry.opening = Threads.start("connect-" + name, () -> entry.failed = !open(name));
        }
    }

    private boolean open(String name) {
        Connector connector =
                Connector.of(new Kubeconfig(folder.resolve(name + SUFFIX).toString(), "", System.getenv()), clock);
        try {
            clusters.connect(name, connector);
            return true;
        } catch (RuntimeException e) {
            connector.close();
            boolean explained = e instanceof KubeconfigException || e instanceof ApiException;
            clusters.obstructed(name, explained ? String.valueOf(e.getMessage()) : Failures.describe(e));
            return false;
        }
    }

    /** Null if the folder cannot be read, which says nothing about its files. */
    private @Nullable Map<String, ByteBuffer> read() {
        Map<String, ByteBuffer> files = new HashMap<>();
        if (Files.notExists(folder)) {
            return files;
        }
        // Editors and macOS leave hidden files beside the real ones.
        try (DirectoryStream<Path> listed = Files.newDirectoryStream(folder, "[!.]*" + SUFFIX)) {
            for (Path file : listed) {
                String name = file.getFileName().toString();
                if (Files.isRegularFile(file)) {
                    files.put(name.substring(0, name.length() - SUFFIX.length()), contentOf(file));
                }
            }
            return files;
        } catch (IOException | DirectoryIteratorException e) {
            return null;
        }
    }

    /** Empty if it cannot be read. Opening it then says why. */
    private static ByteBuffer contentOf(Path file) {
        try (InputStream in = Files.newInputStream(file)) {
            return ByteBuffer.wrap(in.readNBytes(MOST_BYTES_COMPARED));
        } catch (IOException e) {
            return ByteBuffer.allocate(0);
        }
    }
}
