package dev.hotloop.deployer.internal;

import dev.hotloop.deployer.DeployException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Collections;
import java.util.zip.CRC32;
import java.util.zip.CheckedInputStream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipException;
import java.util.zip.ZipFile;
import java.util.zip.ZipInputStream;

/** Reads a jar to its end, for the faults that would otherwise show only when some class is first used. */
final class JarCheck {
    private static final byte[] ZIP_START = {'P', 'K'};
    private static final int CLASS_HEADER_BYTES = 8;
    private static final int CLASS_VERSION_ABOVE_JAVA = 44;

    private final String shownAs;
    private final byte[] buffer = new byte[16 * 1024];
    private long bytesLeft;

    private JarCheck(String shownAs, long unpackedLimit) {
        this.shownAs = shownAs;
        this.bytesLeft = unpackedLimit;
    }

    static void check(Path jar, String shownAs, long unpackedLimit) throws IOException {
        try (InputStream in = Files.newInputStream(jar)) {
            if (!Arrays.equals(in.readNBytes(ZIP_START.length), ZIP_START)) {
                throw new DeployException(shownAs + " is not a jar. Deploy the jar that the bundle's build makes.");
            }
        }
        try (ZipFile zip = new ZipFile(jar.toFile())) {
            new JarCheck(shownAs, unpackedLimit).entries(zip);
        } catch (IOException | IllegalArgumentException e) {
            throw new DeployException(
                    shownAs + " is cut short or damaged (" + e.getMessage() + "). Copy or build it again.");
        }
    }

    private void entries(ZipFile zip) throws IOException {
        for (ZipEntry entry : Collections.list(zip.entries())) {
            try (CheckedInputStream in = new CheckedInputStream(zip.getInputStream(entry), new CRC32())) {
                content(entry.getName(), in);
                if (in.getChecksum().getValue() != entry.getCrc()) {
                    throw new ZipException("wrong checksum for " + entry.getName());
                }
            }
            if (entry.getName().endsWith(".jar")) {
                try (ZipInputStream embedded = new ZipInputStream(zip.getInputStream(entry))) {
                    for (ZipEntry inner = embedded.getNextEntry(); inner != null; inner = embedded.getNextEntry()) {
                        content(inner.getName(), embedded);
                    }
                }
            }
        }
    }

    private void content(String name, InputStream in) throws IOException {
        byte[] header = in.readNBytes(CLASS_HEADER_BYTES);
        if (isLoadedClass(name) && header.length == CLASS_HEADER_BYTES) {
            int needed = ByteBuffer.wrap(header).getChar(6) - CLASS_VERSION_ABOVE_JAVA;
            int running = Runtime.version().feature();
            if (needed > running) {
                throw new DeployException(
                        "%s was compiled for Java %d (%s), and this host runs Java %d. Build it with --release %d."
                                .formatted(shownAs, needed, name, running, running));
            }
        }
        for (int read = in.read(buffer); read >= 0; read = in.read(buffer)) {
            bytesLeft -= read;
            if (bytesLeft < 0) {
                throw new DeployException(
                        shownAs + " unpacks to far more than the limit for jars. Raise jarMegabytes in etc/"
                                + DeployerConfig.PID + ".cfg if it is meant to.");
            }
        }
    }

    /** Classes for later Java releases, under META-INF/versions, are never loaded by an earlier one. */
    private static boolean isLoadedClass(String name) {
        return name.endsWith(".class") && !name.startsWith("META-INF/") && !name.endsWith("module-info.class");
    }
}
