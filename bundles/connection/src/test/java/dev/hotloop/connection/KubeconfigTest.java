package dev.hotloop.connection;

import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.File;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import tools.jackson.dataformat.yaml.YAMLMapper;

/** Only reads files: none of these servers is contacted. */
class KubeconfigTest {
    private static final String TOKEN = "s3cret-token";
    private static final String PLAIN = """
            apiVersion: v1
            kind: Config
            current-context: work
            clusters:
            - name: kcp
              cluster:
                server: https://kcp.example.com:6443
            contexts:
            - name: work
              context: {cluster: kcp, user: me}
            users:
            - name: me
              user:
                token: s3cret-token
            """;
    private static final String OTHER = """
            current-context: play
            clusters:
            - {name: kcp, cluster: {server: "https://shadowed.example.com"}}
            - {name: toy, cluster: {server: "https://toy.example.com"}}
            contexts:
            - {name: play, context: {cluster: toy, user: me, namespace: games}}
            users: null
            """;

    @TempDir
    Path folder;

    static Stream<Named<byte[]>> savedForms() {
        String json = YAMLMapper.shared().readTree(PLAIN).toPrettyString();
        return Stream.of(
                Named.of("CRLF", PLAIN.replace("\n", "\r\n").getBytes(UTF_8)),
                Named.of("BOM", ("\uFEFF" + PLAIN).getBytes(UTF_8)),
                Named.of("UTF-16 from PowerShell", ("\uFEFF" + PLAIN.replace("\n", "\r\n")).getBytes(UTF_16LE)),
                Named.of("UTF-16, big end first", PLAIN.getBytes(UTF_16)),
                Named.of("no last line end", PLAIN.strip().getBytes(UTF_8)),
                Named.of("comment and document marks", ("# für mich\n---\n" + PLAIN + "...\n").getBytes(UTF_8)),
                Named.of("an empty second document", (PLAIN + "---\n").getBytes(UTF_8)),
                Named.of(
                        "no current context",
                        PLAIN.replace("current-context: work", "current-context: \"\"")
                                .getBytes(UTF_8)),
                Named.of(
                        "null fields",
                        (PLAIN + "    exec: null\n    auth-provider: null\n    username: null\n    tokenFile: null\n")
                                .getBytes(UTF_8)),
                Named.of(
                        "a block token",
                        PLAIN.replace(TOKEN, "|\n      " + TOKEN).getBytes(UTF_8)),
                Named.of("flow style", json.replace("\"clusters\"", "clusters").getBytes(UTF_8)),
                Named.of(
                        "a merge key",
                        ("shared: &login {token: " + TOKEN + "}\n" + PLAIN.replace("token: " + TOKEN, "<<: *login"))
                                .getBytes(UTF_8)),
                Named.of(
                        "extensions",
                        PLAIN.replace(
                                        "    server:",
                                        "    extensions: [{name: a, extension: {kind: Pod, spec: 1}}, {name: b, extension: text}]\n    server:")
                                .getBytes(UTF_8)),
                Named.of("JSON", json.getBytes(UTF_8)),
                Named.of("JSON with tabs and a BOM", ("\uFEFF" + json.replace("  ", "\t")).getBytes(UTF_8)));
    }

    @ParameterizedTest
    @MethodSource("savedForms")
    void isReadHoweverItWasSaved(byte[] bytes) throws IOException {
        Access access = read(Files.write(folder.resolve("config"), bytes));

        assertThat(access.server()).isEqualTo("https://kcp.example.com:6443");
        assertThat(access.credential().token()).isEqualTo(TOKEN);
    }

    @ParameterizedTest
    @CsvSource({
        "https://kcp.example.com:6443/, https://kcp.example.com:6443",
        "https://kcp.example.com:6443/clusters/root, https://kcp.example.com:6443",
        "https://kcp.example.com:6443/clusters/root:a:b/, https://kcp.example.com:6443",
        "https://gate.example.com/kcp/clusters/root, https://gate.example.com/kcp",
        "https://gate.example.com/k8s/clusters/c-lab/clusters/root, https://gate.example.com/k8s/clusters/c-lab",
        "kcp.example.com:6443, https://kcp.example.com:6443",
        "https://[2001:db8::1]:6443/clusters/root, https://[2001:db8::1]:6443"
    })
    void theServerMayNameAWorkspaceOrEndInASlash(String written, String base) throws IOException {
        assertThat(read(write("config", PLAIN.replace("https://kcp.example.com:6443", written)))
                        .base())
                .isEqualTo(base);
    }

    @Test
    void inAListTheFirstFileWinsAndMissingOrEmptyOnesAreSkipped() throws IOException {
        String list = String.join(
                File.pathSeparator,
                folder.resolve("missing").toString(),
                write("empty", "").toString(),
                "",
                write("first", PLAIN).toString(),
                write("second", OTHER).toString());
        Map<String, String> environment = Map.of("KUBECONFIG", list);

        assertThat(new Kubeconfig("", "", environment).read(false).server()).isEqualTo("https://kcp.example.com:6443");
        assertThat(new Kubeconfig("", "play", environment).read(false))
                .extracting(
                        Access::server, Access::namespace, it -> it.credential().token())
                .containsExactly("https://toy.example.com", "games", TOKEN);
        assertThatThrownBy(() -> new Kubeconfig("", "wrok", environment).read(false))
                .hasMessageContainingAll("'wrok'", "work, play");
    }

    @Test
    void relativePathsStartAtTheFileThatNamesThem() throws IOException {
        write("certs/ca.pem", "authority");
        write("users/keys/me.crt", "certificate");
        write("users/keys/me.key", "key");
        write("users/token", TOKEN + "\r\n");
        Path users = write(
                "users/config",
                "users: [{name: me, user: {client-certificate: keys/me.crt, client-key: ./keys/me.key, tokenFile: token}}]");
        Path clusters = write(
                "clusters/config",
                PLAIN.replace("    server:", "    certificate-authority: ../certs/ca.pem\n    server:"));

        assertThat(new Kubeconfig(users + File.pathSeparator + clusters, "", Map.of()).read(false))
                .extracting(
                        Access::authority,
                        it -> it.credential().certificate(),
                        it -> it.credential().key(),
                        it -> it.credential().token())
                .containsExactly("authority", "certificate", "key", TOKEN);
    }

    @Test
    void aPodsServiceAccountIsUsedWhenThereIsNoFile() throws IOException {
        write("account/token", TOKEN);
        write("account/ca.crt", "authority");
        write("account/namespace", "hotloop");
        Kubeconfig kubeconfig = new Kubeconfig(
                "",
                "",
                Map.of(
                        "HOME",
                        folder.toString(),
                        "KUBERNETES_SERVICE_HOST",
                        "2001:db8::1",
                        "KUBERNETES_SERVICE_PORT",
                        "6443"),
                folder.resolve("account"),
                false);

        assertThat(kubeconfig.read(false))
                .extracting(
                        Access::server,
                        Access::namespace,
                        Access::authority,
                        it -> it.credential().token())
                .containsExactly("https://[2001:db8::1]:6443", "hotloop", "authority", TOKEN);
        write(".kube/config", PLAIN);
        assertThat(kubeconfig.read(false).server()).isEqualTo("https://kcp.example.com:6443");
    }

    @ParameterizedTest
    @CsvSource({"2999, 1", "2001, 2"})
    void anExecPluginIsAskedAgainOnlyWhenItsAnswerHasExpiredOrWasRefused(int year, int askedAfterTwoReads)
            throws IOException {
        Kubeconfig kubeconfig = withPlugin("""
                echo "$KUBERNETES_EXEC_INFO" >> "$0.asked"
                echo '{"status": {"token": "'$1-$WHO-$(grep -c ExecCredential "$0.asked")'", "expirationTimestamp": "%d-01-01T00:00:00Z"}}'
                """.formatted(year));

        assertThat(kubeconfig.read(false).credential().token()).isEqualTo("get-me-1");
        assertThat(kubeconfig.read(false).credential().token()).isEqualTo("get-me-" + askedAfterTwoReads);
        assertThat(kubeconfig.read(true).credential().token()).isEqualTo("get-me-" + (askedAfterTwoReads + 1));
    }

    @ParameterizedTest
    @CsvSource({
        "echo s3cret-token, printed no ExecCredential",
        "echo s3cret-token >&2; exit 1, failed",
        "echo {}, gave no credential"
    })
    void aBrokenExecPluginIsNamedAndNotQuoted(String script, String complaint) throws IOException {
        Kubeconfig kubeconfig = withPlugin(script);

        assertThatThrownBy(() -> kubeconfig.read(false))
                .hasMessageContainingAll("'me'", complaint)
                .hasMessageNotContaining(TOKEN)
                .hasNoCause();
    }

    static Stream<Arguments> mistakes() {
        return Stream.of(
                Arguments.of("    server:", "    insecure-skip-tls-verify: true\n    server:", "always verifies TLS"),
                Arguments.of("https://", "http://", "no https server"),
                Arguments.of("https://", "https://me:" + TOKEN + "@", "user name"),
                Arguments.of("https://kcp", "https://k c p", "no URL"),
                Arguments.of("token: " + TOKEN, "token: \"" + TOKEN, "not valid YAML"),
                Arguments.of(TOKEN, "Bearer " + TOKEN, "token with spaces"),
                Arguments.of("token: " + TOKEN, "client-key-data: " + TOKEN + "!", "not base64"),
                Arguments.of("token: " + TOKEN, "tokenFile: absent", "absent cannot be read"),
                Arguments.of(
                        "token: " + TOKEN, "auth-provider: {config: {id-token: " + TOKEN + "}}", "exec plugin instead"),
                Arguments.of("token: " + TOKEN, "exec: {command: ./absent}", "Install it"),
                Arguments.of("token: " + TOKEN, "exec: {command: ./absent, installHint: Ask Ops.}", "Ask Ops."),
                Arguments.of("token: " + TOKEN, "exec: {command: ./absent, interactiveMode: Always}", "no terminal"),
                Arguments.of("token: " + TOKEN, "token: [" + TOKEN + "]", ".users[0].user.token"),
                Arguments.of("token: " + TOKEN, "as: \"a\\nb\"", "printable ASCII"),
                Arguments.of("token: " + TOKEN, "as-groups: [admins]", "without as"),
                Arguments.of("users:", "users:\n- {name: me, user: {}}", "'me' twice"),
                Arguments.of("    server:", "    proxy-url: ftp://me:" + TOKEN + "@proxy\n    server:", "proxy-url"),
                Arguments.of("    server: https://kcp.example.com:6443", "    tls-server-name: kcp", "server"),
                Arguments.of("current-context: work", "current-context: gone", "no context 'gone'"),
                Arguments.of("user: me}", "user: you}", "no user 'you'"),
                Arguments.of(PLAIN, TOKEN, "Check that it is a kubeconfig"));
    }

    @ParameterizedTest
    @MethodSource("mistakes")
    void aMistakeIsNamedWithoutQuotingTheToken(String right, String wrong, String complaint) throws IOException {
        Path file = write("config", PLAIN.replace(right, wrong));

        assertThatThrownBy(() -> read(file))
                .isInstanceOf(KubeconfigException.class)
                .hasMessageContaining(complaint)
                .hasMessageNotContaining(TOKEN)
                .hasNoCause();
    }

    @ParameterizedTest
    @CsvSource({
        "'', kcp.example.com, true",
        "*, kcp.example.com, false",
        "'other.test , EXAMPLE.com', kcp.example.com, false",
        "example.com, example.com, false",
        "example.com, badexample.com, true",
        ".example.com, example.com, true",
        "*.example.com, kcp.example.com, false",
        "example.com:6443, kcp.example.com:6443, false",
        "example.com:6443, kcp.example.com, true",
        "192.0.2.0/24, 192.0.2.7:6443, false",
        "192.0.2.0/25, 192.0.2.200, true",
        "192.0.2.0/99, 192.0.2.0, true",
        "192.0.2.0/24, kcp.example.com, true",
        "2001:db8::/32, [2001:db8::1]:6443, false",
        "[2001:db8::1]:6443, [2001:db8::1]:6443, false",
        "'', localhost:6443, false"
    })
    void theEnvironmentsProxyIsUsedUnlessTheHostIsExempt(String noProxy, String server, boolean used)
            throws IOException {
        Proxies proxies = Proxies.of("", Map.of("https_proxy", "proxy.example.net:3128", "NO_PROXY", noProxy));

        assertThat(proxies.select(URI.create("https://" + server))
                        .map(URI::toString)
                        .orElse("direct"))
                .isEqualTo(used ? "http://proxy.example.net:3128" : "direct");
    }

    private Kubeconfig withPlugin(String script) throws IOException {
        Files.setPosixFilePermissions(
                write("bin/login", "#!/bin/sh\n" + script), PosixFilePermissions.fromString("rwx------"));
        String exec =
                "exec: {apiVersion: client.authentication.k8s.io/v1, command: bin/login, args: [get], env: [{name: WHO, value: me}]}";
        return new Kubeconfig(
                write("config", PLAIN.replace("token: " + TOKEN, exec)).toString(), "", Map.of());
    }

    private Path write(String name, String text) throws IOException {
        Path file = folder.resolve(name);
        Files.createDirectories(file.getParent());
        return Files.writeString(file, text);
    }

    private static Access read(Path file) {
        return new Kubeconfig(file.toString(), "", Map.of()).read(false);
    }
}
