package dev.hotloop.sandbox.internal.kcp;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;

import dev.hotloop.connection.Detached;
import dev.hotloop.sandbox.internal.front.storage.Digest;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.lang.ProcessBuilder.Redirect;
import java.net.HttpURLConnection;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.security.DigestOutputStream;
import java.security.MessageDigest;
import java.time.Duration;
import java.util.HexFormat;
import java.util.Locale;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Consumer;

/**
 * A published release of kcp.
 *
 * @param base the URL under which its files lie, ending in a slash
 * @param platform as in the archive's name, such as {@code linux_amd64}
 * @param timeout how long the server has to give its first answer
 */
record KcpRelease(URI base, String platform, Duration timeout) {
    static final String VERSION = "0.32.3";

    /** A transfer under way may stall this many times longer than the first answer may take. */
    private static final int STALL_FACTOR = 6;

    private static final int REPORT_BYTES = 10 << 20;

    static KcpRelease official() {
        return new KcpRelease(
                URI.create("https://github.com/kcp-dev/kcp/releases/download/v" + VERSION + "/"),
                platform(System.getProperty("os.name"), System.getProperty("os.arch")),
                Duration.ofSeconds(5));
    }

    static String platform(String osName, String osArch) {
        String os = osName.startsWith("Mac")
                ? "darwin"
                : osName.toLowerCase(Locale.ROOT).replaceAll(" .*", "");
        return os + "_" + osArch.replace("x86_64", "amd64").replace("aarch64", "arm64");
    }

    URI archive() {
        return base.resolve(archiveName());
    }

    private String archiveName() {
        return "kcp_" + VERSION + "_" + platform + ".tar.gz";
    }

    /** Downloads, checks and unpacks the server. It appears at {@code program} whole or not at all. */
    void install(Path program, Consumer<String> progress) throws IOException, InterruptedException {
        String expected = publishedChecksum();
        Path folder = Files.createDirectories(program.getParent());
        Path archive = Files.createTempFile(folder, "download", ".tar.gz");
        Path unpacked = Files.createTempFile(folder, "unpacked", "");
        try {
            MessageDigest digest = Digest.sha256();
            try (OutputStream out = new DigestOutputStream(Files.newOutputStream(archive), digest)) {
                fetch(archive(), out, progress);
            }
            String actual = HexFormat.of().formatHex(digest.digest());
            if (!actual.equalsIgnoreCase(expected)) {
                throw new IOException(
                        archiveName() + " has the checksum " + actual + ", not the published " + expected);
            }
            unpack(archive, unpacked);
            Files.setPosixFilePermissions(unpacked, PosixFilePermissions.fromString("rwxr-xr-x"));
            Files.move(unpacked, program, ATOMIC_MOVE);
        } finally {
            Files.deleteIfExists(archive);
            Files.deleteIfExists(unpacked);
        }
    }

    /** Fetched on a thread of its own, because no socket timeout covers a name lookup that hangs. */
    private String publishedChecksum() throws IOException, InterruptedException {
        FutureTask<String> list = new FutureTask<>(() -> {
            var text = new ByteArrayOutputStream();
            fetch(base.resolve("kcp_" + VERSION + "_checksums.txt"), text, line -> {});
            return text.toString(UTF_8);
        });
        Detached.thread("kcp-checksums", list).start();
        try {
            return list.get(timeout.toMillis(), TimeUnit.MILLISECONDS)
                    .lines()
                    .map(line -> line.strip().split("\\s+\\*?", 2))
                    .filter(fields -> fields.length == 2 && fields[1].equals(archiveName()))
                    .map(fields -> fields[0])
                    .findFirst()
                    .orElseThrow(() -> new IOException("the release lists no " + archiveName()));
        } catch (TimeoutException e) {
            throw new IOException(base.getHost() + " did not answer within " + timeout.toSeconds() + " s", e);
        } catch (ExecutionException e) {
            throw new IOException("cannot get the checksums from " + base.getHost() + ": " + e.getCause(), e);
        }
    }

    private void fetch(URI uri, OutputStream out, Consumer<String> progress) throws IOException, InterruptedException {
        var connection = (HttpURLConnection) uri.toURL().openConnection();
        connection.setConnectTimeout((int) timeout.toMillis());
        connection.setReadTimeout((int) timeout.toMillis() * STALL_FACTOR);
        try {
            if (connection.getResponseCode() != 200) {
                throw new IOException(uri + " answered " + connection.getResponseCode());
            }
            long total = connection.getContentLengthLong();
            long bytes = 0;
            InputStream in = connection.getInputStream();
            byte[] buffer = new byte[1 << 16];
            for (int count = in.read(buffer); count >= 0; count = in.read(buffer)) {
                if (Thread.interrupted()) {
                    throw new InterruptedException();
                }
                out.write(buffer, 0, count);
                bytes += count;
                if (bytes == total || bytes / REPORT_BYTES > (bytes - count) / REPORT_BYTES) {
                    progress.accept("downloaded " + (bytes >> 20) + (total < 0 ? "" : " of " + (total >> 20)) + " MiB");
                }
            }
            if (bytes < total) {
                throw new IOException("the transfer was cut after " + bytes + " of " + total + " bytes");
            }
        } finally {
            connection.disconnect();
        }
    }

    /** tar writes the one member to its output, so no path in the archive decides where anything lands. */
    private void unpack(Path archive, Path target) throws IOException, InterruptedException {
        Process tar = new ProcessBuilder("tar", "-xzOf", archive.toString(), "bin/kcp")
                .redirectOutput(target.toFile())
                .redirectError(Redirect.DISCARD)
                .start();
        try {
            if (tar.waitFor() != 0 || Files.size(target) == 0) {
                throw new IOException("tar could not take bin/kcp out of " + archiveName());
            }
        } finally {
            tar.destroyForcibly();
        }
    }
}
