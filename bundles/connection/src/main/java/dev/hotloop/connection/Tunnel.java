package dev.hotloop.connection;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.net.Socket;
import java.net.URI;
import java.util.Base64;
import org.apache.hc.core5.http.ClassicHttpRequest;
import org.apache.hc.core5.http.message.BasicClassicHttpRequest;

/** Asks a proxy to connect to a server. The proxy resolves the server's name. */
final class Tunnel {
    private static final int SOCKS = 5;
    private static final int SOCKS_PASSWORD = 2;
    private static final int SOCKS_DOMAIN = 3;

    /** Its message is complete, with the remedy. */
    static final class ProxyException extends IOException {
        ProxyException(String message) {
            super(message);
        }

        ProxyException(URI proxy, String problem) {
            this("the proxy at " + proxy.getHost() + ":" + Access.port(proxy) + " " + problem
                    + ". Check the kubeconfig's proxy-url, or HTTPS_PROXY and NO_PROXY.");
        }
    }

    private Tunnel() {}

    static void http(HttpConnection connection, URI proxy, URI server) throws IOException {
        String authority = server.getHost() + ":" + Access.port(server);
        ClassicHttpRequest request = new BasicClassicHttpRequest("CONNECT", null, null, authority);
        request.addHeader("Host", authority);
        if (proxy.getUserInfo() != null) {
            byte[] login = String.join(":", login(proxy)).getBytes(UTF_8);
            request.addHeader(
                    "Proxy-Authorization", "Basic " + Base64.getEncoder().encodeToString(login));
        }
        int status = connection.send(request).getCode();
        if (status != 200) {
            throw new ProxyException(proxy, "answered HTTP " + status + " for " + authority);
        }
    }

    /** RFC 1928 and 1929. The JDK's SOCKS sockets cannot be interrupted, and take passwords only process-wide. */
    static void socks5(Socket socket, URI proxy, URI server) throws IOException {
        DataInputStream in = new DataInputStream(socket.getInputStream());
        boolean hasLogin = proxy.getUserInfo() != null;
        socket.getOutputStream().write(hasLogin ? new byte[] {SOCKS, 2, 0, SOCKS_PASSWORD} : new byte[] {SOCKS, 1, 0});
        int method = in.readUnsignedShort() - (SOCKS << 8);
        if (hasLogin && method == SOCKS_PASSWORD) {
            message(new byte[] {1}, login(proxy)).writeTo(socket.getOutputStream());
            if ((in.readUnsignedShort() & 0xff) != 0) {
                throw new ProxyException(proxy, "refused the user name and password");
            }
        } else if (method != 0) {
            throw new ProxyException(proxy, "wants a login, or does not speak SOCKS5");
        }
        ByteArrayOutputStream connect = message(new byte[] {SOCKS, 1, 0, SOCKS_DOMAIN}, Access.host(server));
        connect.write(Access.port(server) >> 8);
        connect.write(Access.port(server));
        connect.writeTo(socket.getOutputStream());
        int outcome = in.readUnsignedShort() & 0xff;
        if (outcome != 0) {
            throw new ProxyException(proxy, "cannot reach " + server.getAuthority() + " (SOCKS reply " + outcome + ")");
        }
        // The rest of the reply is the proxy's own address and port.
        int addressType = in.readUnsignedShort();
        in.readFully(new byte[2 + (addressType == SOCKS_DOMAIN ? in.readUnsignedByte() : addressType == 1 ? 4 : 16)]);
    }

    private static ByteArrayOutputStream message(byte[] head, String... texts) {
        ByteArrayOutputStream message = new ByteArrayOutputStream();
        message.writeBytes(head);
        for (String text : texts) {
            byte[] bytes = text.getBytes(UTF_8);
            message.write(bytes.length);
            message.writeBytes(bytes);
        }
        return message;
    }

    /** The user name and the password. */
    private static String[] login(URI proxy) {
        String login = proxy.getUserInfo();
        return (login.contains(":") ? login : login + ":").split(":", 2);
    }
}
