package dev.hotloop.connection;

import java.net.URI;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/**
 * What a kubeconfig says about one server and one user. What is absent is empty.
 *
 * @param server as written, without a trailing slash
 * @param authority PEM
 * @param serverName the name that the server's certificate must have, if that is not the host of {@code server}
 * @param verified whether the server's certificate is checked, as it always is for a host
 * @param headers what each request says about the user besides a token: a password, and whom to impersonate
 */
public record Access(
        String server,
        String namespace,
        String authority,
        String serverName,
        boolean verified,
        Proxies proxies,
        Credential credential,
        List<Map.Entry<String, String>> headers) {
    private static final Pattern WORKSPACE = Pattern.compile("/clusters/[^/]+$");

    /**
     * @param certificate PEM, like {@code key}
     * @param renewAt when to ask for the next one, which is some time before this one expires
     */
    public record Credential(String token, String certificate, String key, Instant renewAt) {
        /** Leaves the secrets out. */
        @Override
        public String toString() {
            return "Credential";
        }
    }

    /** The URL that workspaces are addressed under, if the server is kcp. */
    public String base() {
        return WORKSPACE.matcher(server).replaceFirst("");
    }

    Access with(Credential other) {
        return new Access(server, namespace, authority, serverName, verified, proxies, other, headers);
    }

    /** Whether a connection that was opened with the one serves the other. */
    boolean connectsLike(Access other) {
        return server.equals(other.server)
                && authority.equals(other.authority)
                && serverName.equals(other.serverName)
                && verified == other.verified
                && proxies.equals(other.proxies)
                && credential.certificate.equals(other.credential.certificate)
                && credential.key.equals(other.credential.key);
    }

    /** Whether a server can tell the two apart. */
    boolean differsFrom(Access other) {
        return !connectsLike(other)
                || !credential.token.equals(other.credential.token)
                || !headers.equals(other.headers);
    }

    /** Whether credentials may be sent there: over TLS, or to this machine. */
    static boolean isSafe(URI uri) {
        String host = uri.getHost();
        return host != null
                && ("https".equals(uri.getScheme()) || ("http".equals(uri.getScheme()) && isLoopback(host)));
    }

    static boolean isLoopback(String host) {
        return host.equals("127.0.0.1") || host.equals("localhost") || host.equals("[::1]");
    }

    static int port(URI uri) {
        return uri.getPort() >= 0
                ? uri.getPort()
                : switch (uri.getScheme()) {
                    case "https" -> 443;
                    case "http" -> 80;
                    default -> 1080;
                };
    }

    /** The host, without the brackets of an IPv6 address. */
    static String host(URI uri) {
        return uri.getHost().replaceAll("[\\[\\]]", "");
    }

    @Override
    public String toString() {
        return server;
    }
}
