package dev.hotloop.webhooks.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.hotloop.connection.Authority;
import dev.hotloop.connection.Pem;
import dev.hotloop.runtime.ApiException;
import dev.hotloop.runtime.admin.WebhookSetup;
import dev.hotloop.runtime.admin.Webhooks;
import java.io.IOException;
import java.lang.reflect.Proxy;
import java.math.BigInteger;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.security.KeyStore.PrivateKeyEntry;
import java.security.cert.Certificate;
import java.security.cert.X509Certificate;
import java.time.Duration;
import java.time.Instant;
import java.util.Date;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.LinkedBlockingQueue;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLParameters;
import javax.net.ssl.SSLSocket;
import org.bouncycastle.asn1.x500.X500Name;
import org.bouncycastle.asn1.x509.Extension;
import org.bouncycastle.asn1.x509.GeneralName;
import org.bouncycastle.asn1.x509.GeneralNames;
import org.bouncycastle.cert.jcajce.JcaX509CertificateConverter;
import org.bouncycastle.cert.jcajce.JcaX509v3CertificateBuilder;
import org.bouncycastle.operator.jcajce.JcaContentSignerBuilder;

/** The runtime's side, and an API server's. */
final class Fixtures implements Webhooks, WebhookSetup {
    static final String PATH = "/validate/example.com/v1/disks";
    static final String LOOPBACK = "127.0.0.1";

    /** Reviews at the path {@code /held} wait here for the test to answer them. All others get their own body. */
    final BlockingQueue<CompletableFuture<byte[]>> held = new LinkedBlockingQueue<>();

    volatile Set<String> paths = Set.of(PATH);
    volatile Set<String> registered = Set.of(PATH);
    volatile PrivateKeyEntry authority = Authority.create(Instant.now().minus(Duration.ofDays(30)));
    volatile boolean secretIsReadable = true;

    Fixtures() throws Exception {}

    @Override
    public Set<String> paths() {
        return paths;
    }

    @Override
    public CompletableFuture<Void> nextChange() {
        return new CompletableFuture<>();
    }

    @Override
    public CompletableFuture<byte[]> review(String path, byte[] body) {
        if (!path.equals("/held")) {
            return CompletableFuture.completedFuture(body);
        }
        CompletableFuture<byte[]> answer = new CompletableFuture<>();
        held.add(answer);
        return answer;
    }

    @Override
    public Map<String, String> secret() {
        if (!secretIsReadable) {
            throw new ApiException.NotFound("There is no Secret.");
        }
        return Map.of("tls.crt", certificate(authority), "tls.key", key(authority), "hosts", "old.example\n127.0.0.1");
    }

    @Override
    public Set<String> registeredPaths() {
        return registered;
    }

    static WebhooksConfig settings(Map<String, Object> values) {
        Map<String, Object> base = Map.of("address", LOOPBACK, "port", 0);
        return (WebhooksConfig) Proxy.newProxyInstance(
                Fixtures.class.getClassLoader(),
                new Class<?>[] {WebhooksConfig.class},
                (proxy, method, none) -> values.getOrDefault(
                        method.getName(), base.getOrDefault(method.getName(), method.getDefaultValue())));
    }

    static String certificate(PrivateKeyEntry entry) {
        try {
            return Pem.encode("CERTIFICATE", entry.getCertificate().getEncoded());
        } catch (Exception e) {
            throw new AssertionError(e);
        }
    }

    static String key(PrivateKeyEntry entry) {
        return Pem.encode("PRIVATE KEY", entry.getPrivateKey().getEncoded());
    }

    /** As another tool would issue it, for a server or a client, for a day. */
    static PrivateKeyEntry issue(PrivateKeyEntry issuer, String algorithm) throws Exception {
        KeyPairGenerator generator = KeyPairGenerator.getInstance(algorithm);
        generator.initialize(algorithm.equals("RSA") ? 2048 : 256);
        KeyPair keys = generator.generateKeyPair();
        var signed = new JcaX509v3CertificateBuilder(
                        (X509Certificate) issuer.getCertificate(),
                        BigInteger.TWO,
                        Date.from(Instant.now().minusSeconds(60)),
                        Date.from(Instant.now().plus(Duration.ofDays(1))),
                        new X500Name("CN=given"),
                        keys.getPublic())
                .addExtension(
                        Extension.subjectAlternativeName,
                        false,
                        new GeneralNames(new GeneralName(GeneralName.iPAddress, LOOPBACK)))
                .build(new JcaContentSignerBuilder("SHA256withECDSA").build(issuer.getPrivateKey()));
        return new PrivateKeyEntry(
                keys.getPrivate(), new Certificate[] {new JcaX509CertificateConverter().getCertificate(signed)});
    }

    /** Trusts only the authority, and checks the name. */
    SSLSocket connect(int port, PrivateKeyEntry identity) throws Exception {
        SSLContext context = Pem.context(identity, certificate(authority));
        SSLSocket socket = (SSLSocket) context.getSocketFactory().createSocket(LOOPBACK, port);
        SSLParameters parameters = socket.getSSLParameters();
        parameters.setEndpointIdentificationAlgorithm("HTTPS");
        socket.setSSLParameters(parameters);
        socket.setSoTimeout(60_000);
        socket.startHandshake();
        return socket;
    }

    X509Certificate presentedAt(int port) throws Exception {
        try (SSLSocket socket = connect(port, null)) {
            return (X509Certificate) socket.getSession().getPeerCertificates()[0];
        }
    }

    String post(int port, String path, String body) throws Exception {
        return answer(send(connect(port, null), path, body.length(), body));
    }

    static SSLSocket send(SSLSocket socket, String path, int length, String body) throws IOException {
        return send(socket, path, length, body, "close");
    }

    static SSLSocket send(SSLSocket socket, String path, int length, String body, String connection)
            throws IOException {
        String head = "POST %s?timeout=10s HTTP/1.1\r\nHost: h\r\nConnection: %s\r\nContent-Length: %s\r\n\r\n"
                .formatted(path, connection, length);
        socket.getOutputStream().write((head + body).getBytes(UTF_8));
        return socket;
    }

    /** The status and the body, with a space between them. */
    static String answer(SSLSocket socket) throws IOException {
        try (socket) {
            return new String(socket.getInputStream().readAllBytes(), UTF_8)
                    .replaceFirst("(?s)HTTP/1.1 (\\d+).*?\r\n\r\n", "$1 ");
        }
    }
}
