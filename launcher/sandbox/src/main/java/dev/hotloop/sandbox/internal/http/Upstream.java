package dev.hotloop.sandbox.internal.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.hotloop.sandbox.internal.Access;
import dev.hotloop.sandbox.internal.Ports;
import dev.hotloop.sandbox.internal.Tls;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Proxy;
import java.net.Socket;
import java.time.Duration;
import java.util.Arrays;
import java.util.Deque;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedDeque;
import javax.net.ssl.SSLContext;
import org.apache.hc.core5.http.ClassicHttpResponse;
import org.apache.hc.core5.http.Header;
import org.apache.hc.core5.http.HttpException;
import org.apache.hc.core5.http.config.Http1Config;
import org.apache.hc.core5.http.impl.io.DefaultBHttpClientConnection;
import org.apache.hc.core5.http.message.BasicClassicHttpRequest;

/**
 * The real API server, reached as its administrator over pooled connections. Thread-safe. Nothing is retried, and
 * a failure to get an answer is an {@link UncheckedIOException}.
 */
public final class Upstream implements AutoCloseable {
    /** Well below the 90 seconds after which the server closes an idle connection. */
    private static final Duration IDLE_LIMIT = Duration.ofSeconds(45);
    /** Above the minute after which the server gives up a request. */
    private static final Duration REPLY_LIMIT = Duration.ofMinutes(2);

    private final Access access;
    private final SSLContext tls;
    private final Deque<Connection> idle = new ConcurrentLinkedDeque<>();
    private final Set<Connection> open = ConcurrentHashMap.newKeySet();
    private volatile boolean closed;

    public Upstream(Access access) throws IOException {
        this.access = access;
        this.tls = Tls.trusting(access.certificate());
    }

    public Reply send(Request request) {
        return (Reply) exchange(request, false);
    }

    /** Gives a feed, which the caller must close, or the reply that refuses it. */
    public Answer watch(Request request) {
        return exchange(request, true);
    }

    private Answer exchange(Request request, boolean watch) {
        Connection connection = borrow();
        try {
            ClassicHttpResponse response = connection.ask(request);
            if (watch && response.getCode() == 200) {
                return connection.feedOf(response);
            }
            List<String> warnings = Arrays.stream(response.getHeaders("Warning"))
                    .map(Header::getValue)
                    .toList();
            Reply reply = new Reply(response.getCode(), Body.of(response.getEntity()), warnings);
            if (response.containsHeader("Connection")) {
                connection.close();
            } else {
                connection.idleSince = System.nanoTime();
                idle.push(connection);
            }
            return reply;
        } catch (IOException | HttpException e) {
            connection.close();
            throw new UncheckedIOException(new IOException("kube-apiserver did not answer: " + e.getMessage(), e));
        }
    }

    private Connection borrow() {
        for (Connection connection = idle.poll(); connection != null; connection = idle.poll()) {
            if (System.nanoTime() - connection.idleSince < IDLE_LIMIT.toNanos()) {
                return connection;
            }
            connection.close();
        }
        return new Connection();
    }

    @Override
    public void close() {
        closed = true;
        open.forEach(Connection::close);
    }

    /** Connects on first use. Used by one thread at a time, but closed by any. */
    private final class Connection {
        private final Socket socket = new Socket(Proxy.NO_PROXY);
        private final DefaultBHttpClientConnection http = new DefaultBHttpClientConnection(Http1Config.DEFAULT);
        private long idleSince;

        ClassicHttpResponse ask(Request request) throws IOException, HttpException {
            if (!socket.isConnected()) {
                connect();
            }
            var message = new BasicClassicHttpRequest(request.method(), null, null, request.target());
            message.setHeader("Host", Ports.HOST + ":" + access.port());
            message.setHeader("Authorization", "Bearer " + access.token());
            message.setHeader("Accept", request.headers().getOrDefault("accept", "application/json"));
            // The server names the default field manager after the user agent.
            message.setHeader("User-Agent", request.headers().getOrDefault("user-agent", "kcp"));
            request.body().attachTo(message);
            http.sendRequestHeader(message);
            http.sendRequestEntity(message);
            http.flush();
            ClassicHttpResponse response = http.receiveResponseHeader();
            http.receiveResponseEntity(response);
            return response;
        }

        private void connect() throws IOException {
            open.add(this);
            if (closed) {
                throw new IOException("the sandbox is stopping");
            }
            socket.setTcpNoDelay(true);
            socket.setSoTimeout((int) REPLY_LIMIT.toMillis());
            socket.connect(new InetSocketAddress(InetAddress.getByName(Ports.HOST), access.port()));
            http.bind(tls.getSocketFactory().createSocket(socket, Ports.HOST, access.port(), true));
        }

        Feed feedOf(ClassicHttpResponse response) throws IOException {
            socket.setSoTimeout(0);
            var lines = new BufferedReader(
                    new InputStreamReader(response.getEntity().getContent(), UTF_8));
            return new Feed(lines::readLine, this::close);
        }

        /** Closes the socket beneath TLS, which never waits for a thread that is reading. */
        void close() {
            open.remove(this);
            try {
                socket.close();
            } catch (IOException e) {
                // The connection is discarded whether or not it closed cleanly.
            }
        }
    }
}
