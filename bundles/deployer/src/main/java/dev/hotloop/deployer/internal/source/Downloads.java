package dev.hotloop.deployer.internal.source;

import dev.hotloop.deployer.LocalJar;
import java.io.IOException;
import java.io.OutputStream;
import java.net.SocketTimeoutException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.stream.Stream;

/**
 * Downloads a jar within limits, and checks its hash. Thread-safe. Failures are {@link SourceException}s, and leave no file.
 *
 * @param folder holds each download in a folder of its own, until its {@link LocalJar} is closed
 * @param environment the variables that say where the docker config is
 */
public record Downloads(Path folder, int megabytes, Duration limit, Map<String, String> environment) {
    private static final long MEBIBYTE = 1024 * 1024;

    /** The jar that the address holds now, which must have that hash unless it is empty. */
    public LocalJar fetch(Source source, String sha256) throws InterruptedException {
        return fetch(source, sha256, false);
    }

    /** Asks a registry for the hash itself, so it does not matter that a tag has moved since. */
    public LocalJar fetchByHash(Source source, String sha256) throws InterruptedException {
        return fetch(source, sha256, true);
    }

    /** Deletes what a host that was killed has left. */
    public static void clear(Path folder) {
        Stream.ofNullable(folder.toFile().listFiles())
                .flatMap(Stream::of)
                .flatMap(own -> Stream.ofNullable(own.listFiles()).flatMap(Stream::of))
                .forEach(file -> new LocalJar(file.toPath(), true).close());
    }

    /** A socket's read cannot be interrupted, so the download has a thread of its own. */
    private LocalJar fetch(Source source, String sha256, boolean byHash) throws InterruptedException {
        String failed = "Cannot fetch " + source + ": ";
        LocalJar jar;
        try {
            Path own = Files.createTempDirectory(Files.createDirectories(folder), "");
            jar = new LocalJar(Files.createFile(own.resolve(fileName(source))), true);
        } catch (IOException e) {
            throw SourceException.unavailable(failed + describe(e) + ". Check the disk's space and permissions.");
        }
        FutureTask<LocalJar> download = new FutureTask<>(() -> download(source, sha256, byHash, jar));
        Thread thread = new Thread(download, "hotloop-download");
        thread.setDaemon(true);
        thread.start();
        boolean complete = false;
        try {
            download.get(limit.toNanos(), TimeUnit.NANOSECONDS);
            complete = true;
            return jar;
        } catch (TimeoutException e) {
            throw tooSlow().prefixed(failed);
        } catch (ExecutionException e) {
            throw (e.getCause() instanceof SourceException known
                            ? known
                            : e.getCause() instanceof SocketTimeoutException
                                    ? tooSlow()
                                    : SourceException.unavailable(
                                            describe(Objects.requireNonNullElse(e.getCause(), e)) + "."))
                    .prefixed(failed);
        } finally {
            if (!complete) {
                download.cancel(true);
                jar.close();
            }
        }
    }

    private LocalJar download(Source source, String expected, boolean byHash, LocalJar jar) throws IOException {
        Http http = new Http(limit);
        if (source.isOci()) {
            OciRepository repository = new OciRepository(source, http, DockerConfig.of(environment));
            String sha256 = byHash ? expected : repository.jarHash(expected);
            require(expected, sha256);
            save(repository.blob(sha256), sha256, jar.file());
        } else {
            save(http.get(source.uri(), "*/*", ""), expected, jar.file());
        }
        return jar;
    }

    private void save(Http.Response response, String sha256, Path file) throws IOException {
        try (response;
                OutputStream out = Files.newOutputStream(file, StandardOpenOption.WRITE)) {
            if (!response.copyTo(out, megabytes * MEBIBYTE)) {
                throw SourceException.wrong("it is larger than " + megabytes
                        + " MiB. Raise jarMegabytes in etc/hotloop.deployer.cfg if it is meant to be.");
            }
        }
        require(sha256, Sha256.of(file));
    }

    private static void require(String expected, String actual) {
        if (!expected.isEmpty() && !expected.equals(actual)) {
            throw SourceException.wrong("the jar has the SHA-256 " + actual + ", not " + expected + ".");
        }
    }

    private SourceException tooSlow() {
        return SourceException.unavailable("the server did not deliver it in time. fetchSeconds in"
                + " etc/hotloop.deployer.cfg allows " + limit.toSeconds() + " s.");
    }

    /** Messages about the jar use its file's name, so that is the end of the address. */
    private static String fileName(Source source) {
        String last = source.uri().getRawPath().replaceAll(".*/|@.*", "").replaceAll("[^\\w.:-]", "_");
        return last.isEmpty() || last.length() > 200 ? "download.jar" : last;
    }

    private static String describe(Throwable failure) {
        return failure.getClass().getSimpleName() + (failure.getMessage() == null ? "" : ": " + failure.getMessage());
    }
}
