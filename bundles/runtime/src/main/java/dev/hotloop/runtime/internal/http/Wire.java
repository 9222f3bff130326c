package dev.hotloop.runtime.internal.http;

import dev.hotloop.runtime.internal.support.Threads;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.ConnectException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Proxy;
import java.net.ProxySelector;
import java.net.Socket;
import java.net.URI;
import java.nio.ByteBuffer;
import java.nio.channels.SocketChannel;
import java.time.Duration;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLParameters;
import javax.net.ssl.SSLSocket;
import org.apache.hc.core5.http.ClassicHttpRequest;
import org.apache.hc.core5.http.ClassicHttpResponse;
import org.apache.hc.core5.http.HttpException;
import org.apache.hc.core5.http.config.Http1Config;
import org.apache.hc.core5.http.impl.io.DefaultBHttpClientConnection;
import org.apache.hc.core5.http.message.BasicClassicHttpRequest;
import org.apache.hc.core5.http.message.MessageSupport;

/**
 * One HTTP/1.1 connection, for one thread at a time. The caller's thread does all the work, which costs far less than
 * a hand-off to a selector. The socket is a channel's, so an interrupt ends any wait and closes it.
 */
final class Wire {
    private static final int CONNECT_MILLIS = 10_000;
    private static final Http1Config LIMITS = Http1Config.custom()
            .setMaxLineLength(64 << 10)
            .setMaxHeaderCount(200)
            .build();

    private final SocketChannel channel;
    private final DefaultBHttpClientConnection http = new DefaultBHttpClientConnection(LIMITS);

    private Wire(SocketChannel channel) {
        this.channel = channel;
    }

    /** Goes through the JVM's HTTP proxy, if it has one for that server. */
    static Wire open(URI server, SSLContext tls, Duration patience) throws IOException {
        boolean secure = server.getScheme().equals("https");
        String host = server.getHost();
        int port = server.getPort() >= 0 ? server.getPort() : secure ? 443 : 80;
        InetSocketAddress proxy = ProxySelector.getDefault().select(server).stream()
                .filter(candidate -> secure && candidate.type() == Proxy.Type.HTTP)
                .map(candidate -> (InetSocketAddress) candidate.address())
                .findFirst()
                .orElse(null);
        Wire wire = new Wire(proxy == null ? connect(host, port) : connect(proxy.getHostString(), proxy.getPort()));
        try {
            Socket socket = wire.channel.socket();
            socket.setTcpNoDelay(true);
            wire.waitAtMost(patience.toNanos());
            wire.http.bind(socket);
            if (proxy != null) {
                wire.tunnel(host + ":" + port);
            }
            if (secure) {
                wire.http.bind(handshake(socket, tls, host.replaceAll("[\\[\\]]", ""), port));
            }
            return wire;
        } catch (IOException | RuntimeException e) {
            wire.close();
            throw e;
        }
    }

    /** Returns once the response's head has come. Its entity reads from this wire. */
    ClassicHttpResponse send(ClassicHttpRequest request) throws IOException {
        try {
            http.sendRequestHeader(request);
            if (request.getEntity() != null) {
                http.sendRequestEntity(request);
            }
            http.flush();
            ClassicHttpResponse response;
            do {
                response = http.receiveResponseHeader();
            } while (response != null && response.getCode() < 200);
            if (response == null) {
                throw new IOException("it ended before the answer");
            }
            if (MessageSupport.canResponseHaveBody(request.getMethod(), response)) {
                http.receiveResponseEntity(response);
            }
            return response;
        } catch (HttpException e) {
            throw new IOException("the answer is not HTTP", e);
        }
    }

    /** Limits each read from now on. */
    void waitAtMost(long nanos) throws IOException {
        channel.socket().setSoTimeout((int) Math.min(Integer.MAX_VALUE, Math.max(1, nanos / 1_000_000)));
    }

    /** False if the server has closed it, or has sent something unasked. A write on it would have no known outcome. */
    boolean isQuiet() {
        try {
            channel.configureBlocking(false);
            boolean quiet = channel.read(ByteBuffer.allocate(1)) == 0;
            channel.configureBlocking(true);
            return quiet;
        } catch (IOException e) {
            return false;
        }
    }

    /** Never waits, so it skips the farewell of TLS. */
    void close() {
        try {
            channel.close();
        } catch (IOException e) {
            // The descriptor is released all the same.
        }
    }

    private static SocketChannel connect(String host, int port) throws IOException {
        IOException last = new ConnectException();
        for (InetAddress address : InetAddress.getAllByName(host)) {
            SocketChannel channel = SocketChannel.open();
            try {
                channel.socket().connect(new InetSocketAddress(address, port), CONNECT_MILLIS);
                return channel;
            } catch (IOException e) {
                channel.close();
                last = e;
            }
        }
        throw last;
    }

    private void tunnel(String authority) throws IOException {
        ClassicHttpRequest request = new BasicClassicHttpRequest("CONNECT", null, null, authority);
        request.addHeader("Host", authority);
        int status = send(request).getCode();
        if (status != 200) {
            throw new IOException("the proxy answered HTTP " + status);
        }
    }

    private static SSLSocket handshake(Socket plain, SSLContext tls, String host, int port) throws IOException {
        SSLSocket socket;
        try {
            // On Java 17 a TLS socket keeps the protection domains of its maker's stack.
            socket = Threads.detached(() -> layer(plain, tls, host, port));
        } catch (UncheckedIOException e) {
            throw new IOException(e.getMessage(), e);
        }
        SSLParameters parameters = socket.getSSLParameters();
        parameters.setEndpointIdentificationAlgorithm("HTTPS");
        socket.setSSLParameters(parameters);
        socket.startHandshake();
        return socket;
    }

    private static SSLSocket layer(Socket plain, SSLContext tls, String host, int port) {
        try {
            return (SSLSocket) tls.getSocketFactory().createSocket(plain, host, port, true);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
