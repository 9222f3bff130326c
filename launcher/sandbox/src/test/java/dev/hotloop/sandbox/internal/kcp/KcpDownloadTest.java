package dev.hotloop.sandbox.internal.kcp;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.hotloop.sandbox.internal.Ports;
import dev.hotloop.sandbox.internal.Unavailable;
import dev.hotloop.sandbox.internal.UserEnvironment;
import java.io.IOException;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Against a release that a server on loopback publishes. */
class KcpDownloadTest {
    private static final String ARCHIVE = "/kcp_" + KcpRelease.VERSION + "_linux_amd64.tar.gz";
    private static final String CHECKSUMS = "/kcp_" + KcpRelease.VERSION + "_checksums.txt";
    private static final String PROGRAM = "#!/bin/sh\necho kcp\n";

    private final Map<String, byte[]> files = new ConcurrentHashMap<>();
    private final List<String> requests = new CopyOnWriteArrayList<>();
    private final List<String> reports = new ArrayList<>();
    private final Map<String, String> environment = new HashMap<>();
    private volatile boolean cut;
    private HttpServer server;

    @TempDir
    Path folder;

    @BeforeEach
    void publishARelease() throws Exception {
        environment.put("XDG_CACHE_HOME", folder.resolve("cache").toString());
        publish("bin/kcp");
        server = HttpServer.create(new InetSocketAddress(Ports.HOST, 0), 0);
        server.createContext("/", this::serve);
        server.start();
    }

    @AfterEach
    void stop() {
        server.stop(0);
    }

    @Test
    void aGoodArchiveIsUnpackedOnceAndThenFoundInTheCache() throws Exception {
        Kcp first = find();
        Kcp second = find();

        assertThat(first.program()).isExecutable().hasContent(PROGRAM).isEqualTo(second.program());
        assertThat(cachedFiles()).containsExactly(first.program());
        assertThat(requests).containsExactly(CHECKSUMS, ARCHIVE);
        assertThat(reports).last().isEqualTo("downloaded 0 of 0 MiB");
    }

    @Test
    void anArchiveWithTheWrongChecksumIsNotKept() throws IOException {
        files.get(ARCHIVE)[20] ^= 1;

        assertThatThrownBy(this::find)
                .isInstanceOf(Unavailable.class)
                .hasMessageContainingAll("checksum", "not the published");
        assertThat(cachedFiles()).isEmpty();
    }

    @Test
    void aCutTransferLeavesNothingAndTheNextTrySucceeds() throws Exception {
        cut = true;
        assertThatThrownBy(this::find).isInstanceOf(Unavailable.class).hasMessageContaining("the transfer was cut");
        assertThat(cachedFiles()).isEmpty();

        cut = false;
        assertThat(find().program()).hasContent(PROGRAM);
    }

    @Test
    void anArchiveWithoutTheServerIsNotKept() throws Exception {
        publish("bin/other");

        assertThatThrownBy(this::find).hasMessageContaining("could not take bin/kcp out");
        assertThat(cachedFiles()).isEmpty();
    }

    @Test
    void anArchiveThatTheChecksumsDoNotListIsNotFetched() {
        files.put(CHECKSUMS, "abc  kcp_0.0.1_plan9_amd64.tar.gz\n".getBytes(UTF_8));

        assertThatThrownBy(this::find).hasMessageContaining("the release lists no " + ARCHIVE.substring(1));
        assertThat(requests).containsExactly(CHECKSUMS);
    }

    @Test
    void noDownloadMeansNoRequest() {
        environment.put("HOTLOOP_NO_DOWNLOAD", "1");

        assertThatThrownBy(this::find).isInstanceOf(Unavailable.class).hasMessageContaining("HOTLOOP_NO_DOWNLOAD");
        assertThat(requests).isEmpty();
    }

    @Test
    void aKcpOnPathMeansNoRequest() throws Exception {
        Path onPath = Files.writeString(folder.resolve("kcp"), PROGRAM);
        assertThat(onPath.toFile().setExecutable(true)).isTrue();
        environment.put("PATH", folder.toString());

        assertThat(find().program()).isEqualTo(onPath);
        assertThat(requests).isEmpty();
    }

    @Test
    void aServerThatNeverAnswersIsGivenUp() throws IOException {
        try (ServerSocket silent = new ServerSocket(0, 1, InetAddress.getByName(Ports.HOST))) {
            assertThatThrownBy(() -> find(silent.getLocalPort(), Duration.ofMillis(300)))
                    .isInstanceOf(Unavailable.class)
                    .hasMessageContaining(Ports.HOST);
        }
    }

    @ParameterizedTest
    @CsvSource({"Linux, amd64, linux_amd64", "Linux, aarch64, linux_arm64", "Mac OS X, x86_64, darwin_amd64"})
    void platformsAreNamedAsInTheRelease(String os, String arch, String platform) {
        assertThat(KcpRelease.platform(os, arch)).isEqualTo(platform);
    }

    private Kcp find() throws Unavailable, InterruptedException {
        return find(server.getAddress().getPort(), Duration.ofMinutes(1));
    }

    private Kcp find(int port, Duration patience) throws Unavailable, InterruptedException {

        URI base = URI.create("http://" + Ports.HOST + ":" + port + "/");
        return Kcp.find(new UserEnvironment(environment), reports::add, new KcpRelease(base, "linux_amd64", patience));
    }

    private void publish(String member) throws Exception {
        Path content = folder.resolve("content");
        Files.createDirectories(content.resolve("bin"));
        Files.writeString(content.resolve(member), PROGRAM);
        byte[] archive = new ProcessBuilder("tar", "-czf", "-", "-C", content.toString(), member)
                .start()
                .getInputStream()
                .readAllBytes();
        String sum =
                HexFormat.of().formatHex(MessageDigest.getInstance("SHA-256").digest(archive));
        files.put(ARCHIVE, archive);
        files.put(CHECKSUMS, ("00  another.tar.gz\n" + sum + "  " + ARCHIVE.substring(1) + "\n").getBytes(UTF_8));
    }

    private void serve(HttpExchange exchange) throws IOException {
        String path = exchange.getRequestURI().getPath();
        requests.add(path);
        byte[] body = files.get(path);
        exchange.sendResponseHeaders(200, body.length);
        OutputStream out = exchange.getResponseBody();
        out.write(body, 0, cut && path.equals(ARCHIVE) ? body.length / 2 : body.length);
        out.flush();
        // With bytes missing this throws, and the server drops the connection.
        out.close();
    }

    private List<Path> cachedFiles() throws IOException {
        try (Stream<Path> all = Files.walk(Files.createDirectories(folder.resolve("cache")))) {
            return all.filter(Files::isRegularFile).toList();
        }
    }
}
