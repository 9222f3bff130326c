package dev.hotloop.webhooks.internal;

import static dev.hotloop.webhooks.internal.Fixtures.LOOPBACK;
import static dev.hotloop.webhooks.internal.Fixtures.PATH;
import static dev.hotloop.webhooks.internal.Fixtures.answer;
import static dev.hotloop.webhooks.internal.Fixtures.certificate;
import static dev.hotloop.webhooks.internal.Fixtures.issue;
import static dev.hotloop.webhooks.internal.Fixtures.key;
import static dev.hotloop.webhooks.internal.Fixtures.send;
import static dev.hotloop.webhooks.internal.Fixtures.settings;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.hotloop.connection.Authority;
import dev.hotloop.connection.Pem;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyStore.PrivateKeyEntry;
import java.security.cert.X509Certificate;
import java.security.interfaces.ECPrivateKey;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.bouncycastle.asn1.pkcs.PrivateKeyInfo;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class EndpointTest {
    final Fixtures fixtures = new Fixtures();
    WebhooksConfig settings = settings(Map.of());
    Instant now = Instant.now();
    Endpoint endpoint;

    @TempDir
    Path home;

    EndpointTest() throws Exception {}

    @BeforeEach
    void make() {
        endpoint = new Endpoint(fixtures, fixtures, home, () -> now);
    }

    @AfterEach
    void close() {
        endpoint.close();
    }

    Endpoint.State after(Duration time) {
        now = now.plus(time);
        return endpoint.step(settings);
    }

    Endpoint.State refreshed() {
        return after(Endpoint.REFRESH.plusSeconds(1));
    }

    @Test
    void itListensFromTheFirstWebhookUntilNoneIsThereOrRegistered() {
        fixtures.paths = Set.of();
        fixtures.registered = Set.of();
        assertThat(refreshed().port()).isZero();

        fixtures.paths = Set.of(PATH);
        Endpoint.State open = after(Duration.ZERO);
        assertThat(open.port()).isPositive();
        assertThat(open.problems()).singleElement().asString().contains(PATH + " is not registered");

        fixtures.paths = Set.of();
        assertThat(after(Duration.ofSeconds(1)).port()).as("during a restart").isEqualTo(open.port());

        fixtures.paths = Set.of(PATH);
        fixtures.registered = Set.of(PATH);
        assertThat(refreshed().problems()).isEmpty();

        fixtures.paths = Set.of();
        Endpoint.State orphaned = after(Duration.ofHours(1));
        assertThat(orphaned.port()).isEqualTo(open.port());
        assertThat(orphaned.problems()).singleElement().asString().contains("writes are refused");

        fixtures.registered = Set.of();
        assertThat(refreshed().port()).isZero();
    }

    @Test
    void itsOwnCertificateIsRenewedAtHalfItsLifeEvenWhileTheSecretCannotBeRead() throws Exception {
        now = now.minus(Duration.ofDays(4));
        int port = refreshed().port();
        X509Certificate first = fixtures.presentedAt(port);
        after(Duration.ofDays(3));
        assertThat(fixtures.presentedAt(port)).isEqualTo(first);

        fixtures.secretIsReadable = false;
        assertThat(after(Duration.ofDays(1)).problems()).isEmpty();

        X509Certificate second = fixtures.presentedAt(port);
        assertThat(second.getPublicKey()).isNotEqualTo(first.getPublicKey());
        assertThat(Duration.between(
                        first.getNotAfter().toInstant(), second.getNotAfter().toInstant()))
                .isEqualTo(Duration.ofDays(4));
    }

    @Test
    void itWaitsForTheSecretAndFollowsANewAuthority() throws Exception {
        fixtures.secretIsReadable = false;
        assertThat(refreshed().closed()).contains("There is no Secret.");
        fixtures.secretIsReadable = true;
        int port = refreshed().port();

        fixtures.authority = Authority.create(now);
        assertThatIOException().isThrownBy(() -> fixtures.presentedAt(port));
        refreshed();

        assertThat(fixtures.post(port, PATH, "x")).isEqualTo("200 x");
    }

    @ParameterizedTest
    @CsvSource({"EC,pkcs8,plain", "EC,own,crlf", "RSA,own,plain", "RSA,pkcs8,crlf", "EC,own,together"})
    void givenFilesAreReadAsUsersSaveThem(String algorithm, String format, String saved) throws Exception {
        PrivateKeyEntry given = issue(fixtures.authority, algorithm);
        String chain = certificate(given) + "subject=CN = issuer\n" + certificate(fixtures.authority);
        String key = format.equals("pkcs8") ? key(given) : traditional(given);
        if (saved.equals("crlf")) {
            chain = "\uFEFF" + chain.replace("\n", "\r\n").strip();
            key = "\uFEFF" + key.replace("\n", " \r\n");
        }
        boolean together = saved.equals("together");
        Files.writeString(home.resolve("tls.crt"), together ? key + chain : chain);
        Files.writeString(home.resolve("tls.key"), key);
        settings = settings(Map.of("certificate", "tls.crt", "key", together ? "" : "tls.key"));
        fixtures.secretIsReadable = false;

        try (var socket = fixtures.connect(refreshed().port(), null)) {
            assertThat(socket.getSession().getPeerCertificates())
                    .containsExactly(given.getCertificate(), fixtures.authority.getCertificate());
        }
    }

    @Test
    void aRotationThatIsCaughtHalfwayKeepsTheLastGoodPairAndAnExpiryIsReported() throws Exception {
        PrivateKeyEntry first = issue(fixtures.authority, "EC");
        PrivateKeyEntry second = issue(fixtures.authority, "EC");
        Files.writeString(home.resolve("tls.crt"), certificate(first));
        Files.writeString(home.resolve("tls.key"), key(first));
        settings = settings(Map.of("certificate", "tls.crt", "key", "tls.key"));
        int port = refreshed().port();

        Files.writeString(home.resolve("tls.crt"), certificate(second));
        assertThat(refreshed().problems()).singleElement().asString().contains("tls.crt and its key cannot be used");
        assertThat(fixtures.presentedAt(port)).isEqualTo(first.getCertificate());

        Files.writeString(home.resolve("tls.key"), key(second));
        assertThat(refreshed().problems()).isEmpty();
        assertThat(fixtures.presentedAt(port)).isEqualTo(second.getCertificate());

        assertThat(after(Duration.ofDays(2)).problems())
                .singleElement()
                .asString()
                .contains("expired");
    }

    @ParameterizedTest
    @CsvSource({
        "address, 192.0.2.1, Set clientCa",
        "key, tls.key, Set certificate beside key",
        "certificate, absent.crt, certificate names cannot be read",
        "clientCa, empty.crt, holds no PEM certificate"
    })
    void aSettingThatCannotBeUsedKeepsThePortClosed(String setting, String value, String reason) throws Exception {
        Files.writeString(home.resolve("empty.crt"), "");
        settings = settings(Map.of(setting, value));

        Endpoint.State state = refreshed();

        assertThat(state.port()).isZero();
        assertThat(state.closed()).contains(reason);
    }

    @Test
    void aPortThatIsTakenIsReported() throws Exception {
        try (ServerSocket other = new ServerSocket(0, 1, InetAddress.getByName(LOOPBACK))) {
            settings = settings(Map.of("port", other.getLocalPort()));

            assertThat(refreshed().closed()).contains("Cannot listen on 127.0.0.1:" + other.getLocalPort());
        }
    }

    @Test
    void withClientCaOnlyAConversionNeedsNoCertificate() throws Exception {
        PrivateKeyEntry clients = Authority.create(now);
        Files.writeString(home.resolve("clients.crt"), certificate(clients));
        settings = settings(Map.of("clientCa", "clients.crt"));
        int port = refreshed().port();

        assertThat(answer(send(fixtures.connect(port, issue(clients, "EC")), PATH, 1, "x")))
                .isEqualTo("200 x");
        assertThat(answer(send(fixtures.connect(port, issue(fixtures.authority, "EC")), PATH, 1, "x")))
                .startsWith("403 ");
        assertThat(fixtures.post(port, PATH, "x")).startsWith("403 ");
        assertThat(fixtures.post(port, "/convert/example.com/disks", "x")).isEqualTo("200 x");
    }

    @Test
    void onlyCallersMayConnect() throws Exception {
        settings = settings(Map.of("callers", new String[] {"127.0.0.2/31", "::1"}));
        int port = refreshed().port();
        assertThatThrownBy(() -> fixtures.post(port, PATH, "x")).isInstanceOf(IOException.class);

        settings = settings(Map.of("callers", new String[] {"10.0.0.1", " 127.0.0.2/30 "}));
        after(Duration.ZERO);
        assertThat(fixtures.post(port, PATH, "x")).isEqualTo("200 x");
    }

    @ParameterizedTest
    @ValueSource(strings = {"localhost", "10.0.0", "10.0.0.256", "10.0.0.0/33", "10.0.0.0/", "1::2::3", "*"})
    void aCallerMustBeAnAddressOrARange(String entry) {
        assertThatThrownBy(() -> Callers.of(List.of(entry))).hasMessageContaining("'" + entry + "' is no IP address");
    }

    /** PKCS #1 or SEC 1. */
    static String traditional(PrivateKeyEntry entry) throws IOException {
        PrivateKeyInfo info = PrivateKeyInfo.getInstance(entry.getPrivateKey().getEncoded());
        var curve = info.getPrivateKeyAlgorithm().getParameters();
        return entry.getPrivateKey() instanceof ECPrivateKey ec
                ? Pem.encode("EC PARAMETERS", curve.toASN1Primitive().getEncoded())
                        + Pem.encode(
                                "EC PRIVATE KEY",
                                new org.bouncycastle.asn1.sec.ECPrivateKey(256, ec.getS(), null, curve).getEncoded())
                : Pem.encode(
                        "RSA PRIVATE KEY",
                        info.parsePrivateKey().toASN1Primitive().getEncoded());
    }
}
