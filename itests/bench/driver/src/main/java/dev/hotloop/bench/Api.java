package dev.hotloop.bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.hotloop.runtime.Json;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.Certificate;
import java.security.cert.CertificateFactory;
import java.util.Base64;
import java.util.stream.Stream;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManagerFactory;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.dataformat.yaml.YAMLMapper;

/** The driver's own client. It shares no transport with any contender. */
final class Api {
    final String base;
    private final String authority;
    private final String token;
    private final HttpClient http;

    /** @param authority PEM, in Base64 */
    Api(String base, String authority, String token) throws IOException, GeneralSecurityException {
        this.base = base;
        this.authority = authority;
        this.token = token;
        KeyStore trusted = KeyStore.getInstance("PKCS12");
        trusted.load(null, null);
        var pem = new ByteArrayInputStream(Base64.getDecoder().decode(authority));
        for (Certificate certificate : CertificateFactory.getInstance("X.509").generateCertificates(pem)) {
            trusted.setCertificateEntry("authority" + trusted.size(), certificate);
        }
        TrustManagerFactory trust = TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
        trust.init(trusted);
        SSLContext tls = SSLContext.getInstance("TLS");
        tls.init(null, trust.getTrustManagers(), null);
        http = HttpClient.newBuilder()
                .version(HttpClient.Version.HTTP_1_1)
                .sslContext(tls)
                .build();
    }

    /** From a kubeconfig that the sandbox wrote. */
    static Api of(Path kubeconfig) throws IOException, GeneralSecurityException {
        JsonNode config = new YAMLMapper().readTree(kubeconfig);
        return new Api(
                config.at("/clusters/0/cluster/server").asString().replaceAll("/clusters/.*", ""),
                config.at("/clusters/0/cluster/certificate-authority-data").asString(),
                config.at("/users/0/user/token").asString());
    }

    String in(String workspace) {
        return base + "/clusters/" + workspace;
    }

    Path writeKubeconfig(Path file, String workspace) throws IOException {
        return Files.writeString(file, """
                apiVersion: v1
                kind: Config
                current-context: bench
                contexts: [{name: bench, context: {cluster: bench, user: bench}}]
                clusters: [{name: bench, cluster: {server: "%s", certificate-authority-data: "%s"}}]
                users: [{name: bench, user: {token: "%s"}}]
                """.formatted(in(workspace), authority, token));
    }

    /** @throws IllegalStateException if the server refuses */
    JsonNode send(String method, String url, @Nullable JsonNode body) {
        HttpRequest.Builder request = request(url)
                .header("Content-Type", method.equals("PATCH") ? "application/merge-patch+json" : "application/json")
                .method(method, HttpRequest.BodyPublishers.ofByteArray(body == null ? new byte[0] : Json.bytes(body)));
        HttpResponse<byte[]> response = exchange(request, HttpResponse.BodyHandlers.ofByteArray());
        if (response.statusCode() >= 300) {
            throw new IllegalStateException(method + " " + url + ": " + new String(response.body(), UTF_8));
        }
        return Json.parse(response.body());
    }

    /** How many requests the server has answered so far, by its own metrics. */
    double requestsServed() {
        try (Stream<String> metrics = lines(base + "/metrics")) {
            return Running.sum(metrics, "apiserver_request_total", "");
        }
    }

    Stream<String> lines(String url) {
        return exchange(request(url), HttpResponse.BodyHandlers.ofLines()).body();
    }

    private HttpRequest.Builder request(String url) {
        return HttpRequest.newBuilder(URI.create(url)).header("Authorization", "Bearer " + token);
    }

    private <T> HttpResponse<T> exchange(HttpRequest.Builder request, HttpResponse.BodyHandler<T> handler) {
        try {
            return http.send(request.build(), handler);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new IllegalStateException(e);
        }
    }
}
