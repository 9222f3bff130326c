package dev.hotloop.testkit;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.hotloop.connection.Pem;
import java.io.IOException;
import java.net.Socket;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.util.Base64;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLParameters;
import javax.net.ssl.SSLSocket;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;
import tools.jackson.dataformat.yaml.YAMLMapper;

/** The real server behind a {@link FaultProxy}: the first cluster of a kubeconfig. */
record Origin(JsonNode kubeconfig, URI server, SSLContext tls) {
    private static final String CLUSTER = "/clusters/0/cluster";

    static Origin of(Path file) throws IOException {
        JsonNode kubeconfig = YAMLMapper.shared().readTree(Files.readString(file));
        JsonNode cluster = kubeconfig.at(CLUSTER);
        byte[] authority = Base64.getDecoder()
                .decode(cluster.path("certificate-authority-data").asString(""));
        try {
            SSLContext tls = Pem.context(null, new String(authority, ISO_8859_1));
            return new Origin(kubeconfig, URI.create(cluster.path("server").asString("")), tls);
        } catch (GeneralSecurityException e) {
            throw new IOException("the certificate authority in " + file + " cannot be read", e);
        }
    }

    String url() {
        return "https://" + server.getAuthority();
    }

    String kubeconfigVia(String proxy) {
        JsonNode copy = kubeconfig.deepCopy();
        ((ObjectNode) copy.at(CLUSTER)).removeAll().put("server", proxy + server.getRawPath());
        return copy.toPrettyString();
    }

    int port() {
        return server.getPort() < 0 ? 443 : server.getPort();
    }

    Socket secure(Socket connected) throws IOException {
        SSLSocket socket = (SSLSocket) tls.getSocketFactory().createSocket(connected, server.getHost(), port(), true);
        SSLParameters parameters = socket.getSSLParameters();
        parameters.setEndpointIdentificationAlgorithm("HTTPS");
        socket.setSSLParameters(parameters);
        return socket;
    }

    /** Leaves the token out. */
    @Override
    public String toString() {
        return url();
    }
}
