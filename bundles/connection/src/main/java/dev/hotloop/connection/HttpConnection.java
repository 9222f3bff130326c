package dev.hotloop.connection;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.ConnectException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.URI;
import java.nio.ByteBuffer;
import java.nio.channels.SocketChannel;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import javax.net.ssl.SNIHostName;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLParameters;
import javax.net.ssl.SSLSocket;
import org.apache.hc.core5.http.ClassicHttpRequest;
import org.apache.hc.core5.http.ClassicHttpResponse;
import org.apache.hc.core5.http.HttpException;
import org.apache.hc.core5.http.config.Http1Config;
import org.apache.hc.core5.http.impl.io.DefaultBHttpClientConnection;
import org.apache.hc.core5.http.impl.io.HttpRequestExecutor;
import org.apache.hc.core5.http.protocol.HttpCoreContext;
import org.apache.hc.core5.io.CloseMode;
import org.apache.hc.core5.io.Closer;

/**
 * HttpCore's HTTP/1.1 connection over a socket channel, for one thread at a time. The channel lets an interrupt end any
 * wait, and shows without waiting whether the server has closed the connection.
 */
final class HttpConnection extends DefaultBHttpClientConnection {
    private static final int CONNECT_MILLIS = 10_000;
    private static final HttpRequestExecutor EXECUTOR = new HttpRequestExecutor();
    private static final Http1Config LIMITS = Http1Config.custom()
            .setMaxLineLength(64 << 10)
            .setMaxHeaderCount(200)
            .build();

    private final SocketChannel channel;

    private HttpConnection(SocketChannel channel) {
        super(LIMITS);
        this.channel = channel;
    }

    static HttpConnection open(URI server, Access access, SSLContext tls, Duration timeout) throws IOException {
        Optional<URI> proxy = access.proxies().select(server);
        HttpConnection connection;
        try {
            connection = new HttpConnection(connect(proxy.orElse(server)));
        } catch (IOException e) {
            throw proxy.isPresent() ? new Tunnel.ProxyException(proxy.get(), "cannot be reached") : e;
        }
        try {
            Socket socket = connection.channel.socket();
            socket.setTcpNoDelay(true);
            connection.waitAtMost(timeout.toNanos());
            if (proxy.isPresent()) {
                socket = connection.tunnel(proxy.get(), server, tls);
            }
            if (server.getScheme().equals("https")) {
                socket = handshake(socket, tls, certifiedName(server, access), Access.port(server));
            }
            connection.bind(socket);
            return connection;
        } catch (IOException | RuntimeException e) {
            connection.close();
            throw e;
        }
    }

    /** Returns once the response's head has come. Its entity reads from this connection. */
    ClassicHttpResponse send(ClassicHttpRequest request) throws IOException {
        try {
            return EXECUTOR.execute(request, this, HttpCoreContext.create());
        } catch (HttpException e) {
            throw new IOException("the answer is not HTTP", e);
        }
    }

    /** Limits each read from now on. */
    void waitAtMost(long nanos) throws IOException {
        channel.socket().setSoTimeout((int) Math.min(Integer.MAX_VALUE, Math.max(1, nanos / 1_000_000)));
    }

    /** Whether the server has closed it, or has sent something unasked. HttpCore's own check waits a millisecond. */
    @Override
    public boolean isStale() {
        try {
            channel.configureBlocking(false);
            boolean stale = channel.read(ByteBuffer.allocate(1)) != 0;
            channel.configureBlocking(true);
            return stale;
        } catch (IOException e) {
            return true;
        }
    }

    /** Closes without TLS's close_notify, which could block. */
    @Override
    public void close() {
        Closer.closeQuietly(channel);
    }

    @Override
    public void close(CloseMode mode) {
        close();
    }

    /** {@code tls-server-name} is about the kubeconfig's server. kcp's shards at other hosts have their own names. */
    private static String certifiedName(URI server, Access access) {
        boolean renamed = !access.serverName().isEmpty()
                && server.getHost().equalsIgnoreCase(URI.create(access.server()).getHost());
        return renamed ? access.serverName() : Access.host(server);
    }

    private static SocketChannel connect(URI to) throws IOException {
        IOException last = new ConnectException();
        for (InetAddress address : InetAddress.getAllByName(to.getHost())) {
            SocketChannel channel = SocketChannel.open();
            try {
                channel.socket().connect(new InetSocketAddress(address, Access.port(to)), CONNECT_MILLIS);
                return channel;
            } catch (IOException e) {
                channel.close();
                last = e;
            }
        }
        throw last;
    }

    /** Returns the socket that now leads to the server. */
    private Socket tunnel(URI proxy, URI server, SSLContext tls) throws IOException {
        Socket socket = channel.socket();
        if (proxy.getScheme().startsWith("socks")) {
            Tunnel.socks5(socket, proxy, server);
            return socket;
        }
        if (proxy.getScheme().equals("https")) {
            socket = handshake(socket, tls, Access.host(proxy), Access.port(proxy));
        }
        bind(socket);
        Tunnel.http(this, proxy, server);
        return socket;
    }

    private static SSLSocket handshake(Socket plain, SSLContext tls, String name, int port) throws IOException {
        SSLSocket socket;
        try {
            socket = Detached.make(() -> layer(plain, tls, name, port));
        } catch (UncheckedIOException e) {
            throw new IOException(e.getMessage(), e);
        }
        SSLParameters parameters = socket.getSSLParameters();
        parameters.setEndpointIdentificationAlgorithm("HTTPS");
        // Java sends no name without a dot by itself, and `kubernetes` is a common one.
        if (name.matches("[A-Za-z]([A-Za-z0-9-]{0,61}[A-Za-z0-9])?")) {
            parameters.setServerNames(List.of(new SNIHostName(name)));
        }
        socket.setSSLParameters(parameters);
        socket.startHandshake();
        return socket;
    }

    private static SSLSocket layer(Socket plain, SSLContext tls, String name, int port) {
        try {
            return (SSLSocket) tls.getSocketFactory().createSocket(plain, name, port, true);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
