package dev.hotloop.install;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.params.provider.Arguments.argumentSet;

import dev.hotloop.connection.Credentials;
import dev.hotloop.connection.Kubeconfig;
import dev.hotloop.manifests.Manifests;
import dev.hotloop.runtime.internal.support.Observers;
import dev.hotloop.runtime.internal.transport.Transport;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import javax.net.ServerSocketFactory;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import tools.jackson.databind.JsonNode;

/** Each kubeconfig must work for the installer and for the host's transport, and so must the one that is written. */
class InstallAndRunTest {
    private static Issued authority;
    private static Issued loopback;
    private static Issued named;

    @TempDir
    Path folder;

    private final Map<String, String> environment = new HashMap<>();
    private FakeCluster cluster;

    @BeforeAll
    static void issue() throws Exception {
        authority = Issued.authority("authority");
        loopback = authority.issue("127.0.0.1", "EC", 256);
        named = authority.issue("api.example.test", "EC", 256);
    }

    @AfterEach
    void stop() {
        cluster.close();
    }

    static Stream<Arguments> clientKeys() throws Exception {
        Issued rsa = authority.issue("admin", "RSA", 2048);
        Issued p256 = authority.issue("admin", "EC", 256);
        Issued p384 = authority.issue("admin", "EC", 384);
        Issued p521 = authority.issue("admin", "EC", 521);
        Issued ed25519 = authority.issue("admin", "Ed25519", 255);
        Issued intermediate = authority.issue("intermediate-authority", "EC", 256);
        Issued leaf = intermediate.issue("admin", "EC", 256);
        String both = "Bag Attributes: für mich\n" + p256.sec1() + "subject=admin\n" + p256.certificatePem() + "# end";
        return Stream.of(
                argumentSet("RSA, PKCS #1", rsa.certificatePem(), rsa.pkcs1()),
                argumentSet("RSA, PKCS #8", rsa.certificatePem(), rsa.pkcs8()),
                argumentSet("P-256 after its parameters", p256.certificatePem(), p256.ecParameters() + p256.sec1()),
                argumentSet("P-384, PKCS #8", p384.certificatePem(), p384.pkcs8()),
                argumentSet("P-521, SEC 1", p521.certificatePem(), p521.sec1()),
                argumentSet("Ed25519", ed25519.certificatePem(), ed25519.pkcs8()),
                argumentSet(
                        "SEC 1 labelled as PKCS #8",
                        p384.certificatePem(),
                        p384.sec1().replace("EC PRIV", "PRIV")),
                argumentSet("one file for both, with text", both, both),
                argumentSet("key after certificate", p256.certificatePem(), p256.certificatePem() + p256.pkcs8()),
                argumentSet(
                        "a header and CRLF",
                        rsa.certificatePem(),
                        rsa.pkcs1().replaceFirst("\n", "\nComment: mine\n\n").replace("\n", "\r\n")),
                argumentSet("a chain", leaf.certificatePem() + intermediate.certificatePem(), leaf.pkcs8()));
    }

    @ParameterizedTest
    @MethodSource("clientKeys")
    void aClientKey(String certificate, String key) throws Exception {
        cluster = new FakeCluster(loopback, authority);
        Files.writeString(folder.resolve("me.crt"), certificate);

        worksAs("admin", kubeconfig(url(), "", "client-certificate: me.crt, client-key-data: " + base64(key)));
    }

    @Test
    void anAuthorityInABundleBehindAnAnchor() throws Exception {
        cluster = new FakeCluster(loopback, authority);
        String bundle = "# ours\n" + Issued.authority("other").certificatePem() + loopback.ecParameters()
                + authority.certificatePem();

        worksAs("admin", Files.writeString(folder.resolve("config"), """
                current-context: second
                clusters:
                - {name: first, cluster: &first {server: "%s", certificate-authority-data: %s}}
                - {name: second, cluster: *first}
                contexts: [{name: second, context: {cluster: second, user: me}}]
                users: [{name: me, user: {token: admin}}]
                """.formatted(url(), base64(bundle))));
    }

    @Test
    void anExecPluginLearnsOfTheClusterAndMayGiveACertificate() throws Exception {
        cluster = new FakeCluster(named, authority);
        Issued admin = authority.issue("admin", "Ed25519", 255);
        JsonNode status = Documents.JSON
                .createObjectNode()
                .put("clientCertificateData", admin.certificatePem())
                .put("clientKeyData", admin.pkcs8());
        Files.writeString(folder.resolve("login.answer"), "{\"status\": " + status + "}");
        Path plugin = Files.writeString(
                folder.resolve("login"), "printenv KUBERNETES_EXEC_INFO > \"$0.info\"; cat \"$0.answer\"");

        worksAs(
                "admin",
                kubeconfig(
                        url(),
                        "tls-server-name: api.example.test, extensions: [{name: client.authentication.k8s.io/exec, extension: {team: blue}}]",
                        "exec: {apiVersion: client.authentication.k8s.io/v1, command: sh, args: ['" + plugin
                                + "'], provideClusterInfo: true}"));

        assertThat(Documents.JSON.readTree(folder.resolve("login.info")).at("/spec/cluster"))
                .isEqualTo(Documents.JSON.readTree("""
                        {"server": "%s", "tls-server-name": "api.example.test", "certificate-authority-data": "%s", "config": {"team": "blue"}}
                        """.formatted(url(), base64(authority.certificatePem()))));
    }

    @Test
    void aCertificateForTheAddressDoesNotDoForTheServerName() throws Exception {
        cluster = new FakeCluster(loopback, authority);
        Path file = kubeconfig(url(), "tls-server-name: api.example.test", "token: admin");

        assertThatThrownBy(() -> install(file)).hasMessageContainingAll("TLS", "tls-server-name");
        assertThatThrownBy(() -> run(file)).hasMessageContainingAll("TLS", "tls-server-name");
        assertThat(cluster.callers).isEmpty();
    }

    @Test
    void aPlainClusterBehindAGatewayIsNotTakenForKcp() throws Exception {
        cluster = new FakeCluster(loopback, authority);
        cluster.prefix = "/k8s/clusters/c-lab";

        worksAs("admin", kubeconfig(url() + cluster.prefix, "", "token: admin"));
    }

    @ParameterizedTest
    @CsvSource({
        "proxy-url, http://, ''",
        "proxy-url, http://me:p%40ss@, me:p@ss@",
        "proxy-url, https://, ''",
        "proxy-url, socks5://, ''",
        "proxy-url, socks5://me:p%40ss@, me:p@ss@",
        "HTTPS_PROXY, '', ''"
    })
    void aProxy(String setting, String start, String login) throws Exception {
        cluster = new FakeCluster(named, authority);
        ServerSocketFactory sockets = start.startsWith("https")
                ? FakeCluster.tls(loopback, authority).getServerSocketFactory()
                : ServerSocketFactory.getDefault();
        try (FakeProxy proxy = new FakeProxy(sockets, cluster.port())) {
            environment.put(setting, start + proxy.address());
            String field = setting.equals("proxy-url") ? "proxy-url: '" + start + proxy.address() + "'" : "";

            worksAs("admin", kubeconfig("https://api.example.test:6443", field, "token: admin"));

            assertThat(proxy.tunnels).containsOnly(login + "api.example.test:6443");
        }
    }

    @Test
    void theInstallerWaitsForABusyServer() throws Exception {
        cluster = new FakeCluster(loopback, authority);
        cluster.busy.set(1);

        worksAs("admin", kubeconfig(url(), "", "token: admin"));
    }

    @Test
    void aTokenIsRequestedFromAServerWithoutATokenController() throws Exception {
        cluster = new FakeCluster(loopback, authority);
        cluster.fillsSecrets = false;

        worksAs("admin", kubeconfig(url(), "", "token: admin"));
    }

    @Test
    void aFileThatAHostCouldNotUseDoesNotReplaceTheOldOne() throws Exception {
        cluster = new FakeCluster(loopback, authority);
        cluster.hostToken = "two words";
        Path old = Files.writeString(folder.resolve("host.kubeconfig"), "old");

        assertThatThrownBy(() -> install(kubeconfig(url(), "", "token: admin")))
                .hasMessageContaining("was not written");
        assertThat(old).hasContent("old");
    }

    @Test
    void aPassword() throws Exception {
        cluster = new FakeCluster(loopback, authority);

        worksAs("Basic " + base64("admin:p:ä"), kubeconfig(url(), "", "username: admin, password: 'p:ä'"));
    }

    @Test
    void impersonationIsSentAndNotPassedOnToTheHost() throws Exception {
        cluster = new FakeCluster(loopback, authority);
        Path written = install(kubeconfig(
                url(),
                "",
                "token: me, as: admin, as-uid: '7', as-groups: [a, b], as-user-extra: {acme.org/why: [ops]}"));

        assertThat(cluster.impersonated)
                .isEqualTo(Map.of(
                        "Impersonate-user", List.of("admin"),
                        "Impersonate-uid", List.of("7"),
                        "Impersonate-group", List.of("a", "b"),
                        "Impersonate-extra-acme.org%2fwhy", List.of("ops")));
        cluster.impersonated.clear();
        run(written);
        assertThat(cluster.impersonated).isEmpty();
    }

    @Test
    void anAuthProvidersTokenDoesForTheInstallerOnly() throws Exception {
        cluster = new FakeCluster(loopback, authority);
        Path file = kubeconfig(url(), "", "auth-provider: {name: oidc, config: {id-token: admin}}");

        Path written = install(file);

        assertThat(cluster.callers).containsOnly("admin");
        run(written);
        assertThatThrownBy(() -> run(file)).hasMessageContaining("exec plugin instead");
    }

    @Test
    void unverifiedTlsDoesForTheInstallerButGivesNoFileForAHost() throws Exception {
        cluster = new FakeCluster(Issued.authority("other").issue("elsewhere.test", "EC", 256), authority);
        Path file = kubeconfig(url(), "insecure-skip-tls-verify: true", "token: admin");
        Path old = Files.writeString(folder.resolve("host.kubeconfig"), "old");

        assertThatThrownBy(() -> install(file)).hasMessageContainingAll("was not written", "certificate-authority");

        assertThat(cluster.callers).containsOnly("admin");
        assertThat(old).hasContent("old");
        assertThatThrownBy(() -> run(file)).hasMessageContaining("always verifies TLS");
    }

    private void worksAs(String user, Path kubeconfig) throws Exception {
        Path written = install(kubeconfig);
        run(kubeconfig);
        assertThat(cluster.callers).containsOnly(user);

        cluster.callers.clear();
        run(written);
        assertThat(cluster.callers).containsExactly(cluster.hostToken);
    }

    private Path install(Path kubeconfig) {
        Path written = folder.resolve("host.kubeconfig");
        try (ControlPlane plane = new ControlPlane(new Kubeconfig(kubeconfig.toString(), "", environment).attended())) {
            new Installer(plane, "root:provider", change -> {}).identity(Manifests.in(List.of()), written);
        }
        return written;
    }

    private void run(Path kubeconfig) throws Exception {
        try (Credentials credentials =
                new Credentials(new Kubeconfig(kubeconfig.toString(), "", environment), Clock.systemUTC())) {
            Transport transport = new Transport(credentials, () -> Duration.ofSeconds(60), new Observers());
            assertThat(transport
                            .send("GET", credentials.access().server() + "/apis", null)
                            .status())
                    .isEqualTo(200);
        }
    }

    private Path kubeconfig(String server, String clusterFields, String userFields) throws Exception {
        Files.writeString(folder.resolve("ca.pem"), authority.certificatePem());
        return Files.writeString(folder.resolve("config"), """
                clusters: [{name: it, cluster: {server: "%s", certificate-authority: ca.pem, %s}}]
                contexts: [{name: it, context: {cluster: it, user: me}}]
                users: [{name: me, user: {%s}}]
                """.formatted(server, clusterFields, userFields));
    }

    private String url() {
        return "https://127.0.0.1:" + cluster.port();
    }

    private static String base64(String text) {
        return Base64.getEncoder().encodeToString(text.getBytes(UTF_8));
    }
}
