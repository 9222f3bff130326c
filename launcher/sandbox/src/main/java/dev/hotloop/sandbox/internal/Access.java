package dev.hotloop.sandbox.internal;

import java.io.IOException;
import java.io.InputStream;
import java.net.Proxy;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Base64;
import javax.net.ssl.HttpsURLConnection;

/** How to reach a server on loopback: its port, the certificate to trust and a bearer token. */
public record Access(int port, Path certificate, String token) {
    private static final int PROBE_TIMEOUT_MILLIS = 10_000;

    public String url() {
        return "https://" + Ports.HOST + ":" + port;
    }

    /** Whether a GET answers 200. False, too, while the server has not written its certificate. */
    public boolean answers(String path) {
        try {
            var connection =
                    (HttpsURLConnection) URI.create(url() + path).toURL().openConnection(Proxy.NO_PROXY);
            try {
                connection.setSSLSocketFactory(Tls.trusting(certificate).getSocketFactory());
                connection.setConnectTimeout(PROBE_TIMEOUT_MILLIS);
                connection.setReadTimeout(PROBE_TIMEOUT_MILLIS);
                connection.setRequestProperty("Authorization", "Bearer " + token);
                connection.setRequestProperty("Connection", "close");
                try (InputStream body = connection.getInputStream()) {
                    body.readAllBytes();
                    return connection.getResponseCode() == 200;
                }
            } finally {
                connection.disconnect();
            }
        } catch (IOException e) {
            return false;
        }
    }

    /** Writes a kubeconfig with one context, whose server is this one's URL followed by {@code path}. */
    public void writeKubeconfig(Path file, String context, String path) throws IOException {
        String authority = Base64.getEncoder().encodeToString(Files.readAllBytes(certificate));
        SandboxDirectory.writePrivate(file, """
                apiVersion: v1
                kind: Config
                current-context: %1$s
                clusters:
                - name: %1$s
                  cluster:
                    server: %2$s
                    certificate-authority-data: %3$s
                contexts:
                - name: %1$s
                  context:
                    cluster: %1$s
                    user: admin
                users:
                - name: admin
                  user:
                    token: "%4$s"
                """.formatted(context, url() + path, authority, token));
    }
}
