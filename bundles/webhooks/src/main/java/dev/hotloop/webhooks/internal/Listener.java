package dev.hotloop.webhooks.internal;

import dev.hotloop.connection.Detached;
import dev.hotloop.webhooks.internal.Reviews.Reply;
import java.io.ByteArrayOutputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.time.Duration;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Supplier;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLPeerUnverifiedException;
import javax.net.ssl.SSLSocket;
import org.apache.hc.core5.http.ClassicHttpRequest;
import org.apache.hc.core5.http.Header;
import org.apache.hc.core5.http.HttpEntity;
import org.apache.hc.core5.http.HttpException;
import org.apache.hc.core5.http.config.Http1Config;
import org.apache.hc.core5.http.impl.io.DefaultBHttpServerConnection;
import org.apache.hc.core5.http.io.entity.ByteArrayEntity;
import org.apache.hc.core5.http.message.BasicClassicHttpResponse;
import org.apache.hc.core5.io.Closer;
import org.apache.hc.core5.util.Timeout;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * An HTTPS server with a thread for each connection. It owns its sockets, because the JDK's server cannot turn a caller
 * away before the handshake, or choose which connection to drop.
 *
 * <p>An API server does not repeat a call that meets a connection which is just being closed. It does repeat one that is
 * answered with {@code Retry-After}. So a connection that waits for a call gets that answer unasked, and the caller closes it.
 */
final class Listener implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Listener.class);
    private static final Http1Config HEAD =
            Http1Config.custom().setMaxLineLength(4096).setMaxHeaderCount(32).build();
    private static final int BACKLOG = 1024;
    private static final Timeout POLL = Timeout.ofMilliseconds(200);
    /** An API server fails a call whose new connection is answered before it has begun to send. */
    private static final Timeout FIRST_POLL = Timeout.ofSeconds(1);

    private static final Reply TRY_AGAIN = Reply.text(503, "Send this again on a new connection.");
    /** So that a load balancer gets to choose again. */
    static final int CALLS_PER_CONNECTION = 100;

    /** @param needsCertificate whether admission is only for clients whose certificate the context trusts */
    record Access(SSLContext tls, Callers callers, boolean needsCertificate) {}

    /**
     * @param body bytes of one request
     * @param bodies bytes of all that are held at once
     * @param transfer for the handshake, for a request, and for sending the answer
     * @param idle between calls
     */
    record Limits(int connections, int body, long bodies, Duration transfer, Duration idle) {
        /** A conversion brings a whole list. An API server closes an idle connection after 90 seconds. */
        static final Limits DEFAULT =
                new Limits(512, 32 << 20, 64 << 20, Duration.ofSeconds(10), Duration.ofMinutes(2));
    }

    private final ServerSocket server = new ServerSocket();
    private final ExecutorService threads = new ThreadPoolExecutor(
            0,
            Integer.MAX_VALUE,
            10,
            TimeUnit.SECONDS,
            new SynchronousQueue<>(),
            job -> Detached.thread("hotloop-webhooks-connection", job));
    private final Thread acceptor = Detached.thread("hotloop-webhooks-accept", this::accept);
    private final Supplier<Access> access;
    private final Reviews reviews;
    private final Limits limits;
    private final Connections connections;

    /** @param access once it changes, the open connections end after one more call at most */
    Listener(InetSocketAddress address, Supplier<Access> access, Reviews reviews, Limits limits) throws IOException {
        this.access = access;
        this.reviews = reviews;
        this.limits = limits;
        try {
            server.setReuseAddress(true);
            server.bind(address, BACKLOG);
        } catch (IOException e) {
            server.close();
            throw e;
        }
        connections = new Connections(limits);
        acceptor.start();
    }

    int port() {
        return server.getLocalPort();
    }

    /** Takes no more connections, and returns when the calls in flight have been answered. */
    @Override
    public void close() {
        Closer.closeQuietly(server);
        try {
            acceptor.join();
            threads.shutdown();
            var unused = threads.awaitTermination(limits.transfer().toMillis() * 2, TimeUnit.MILLISECONDS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        } finally {
            threads.shutdownNow();
            connections.close();
        }
    }

    private void accept() {
        while (!server.isClosed()) {
            try {
                Socket socket = server.accept();
                Access now = access.get();
                if (now.callers().allow(socket.getInetAddress()) && connections.add(socket)) {
                    threads.execute(() -> serve(socket, now));
                } else {
                    LOG.debug("Turned {} away: it is not in callers, or all places are taken", socket.getInetAddress());
                    socket.close();
                }
            } catch (IOException e) {
                if (!server.isClosed()) {
                    LOG.warn("No connection was accepted: {}", e.toString());
                    // A cause such as a lack of file descriptors lasts for a while.
                    LockSupport.parkNanos(TimeUnit.SECONDS.toNanos(1));
                }
            }
        }
    }

    private void serve(Socket socket, Access now) {
        try (SSLSocket secure = (SSLSocket) now.tls().getSocketFactory().createSocket(socket, null, true)) {
            socket.setTcpNoDelay(true);
            secure.setWantClientAuth(now.needsCertificate());
            var connection = new DefaultBHttpServerConnection("https", HEAD);
            connection.bind(secure);
            secure.startHandshake();
            boolean certified = !now.needsCertificate() || isCertified(secure);
            for (int call = 1; awaitCall(connection, socket, now, call == 1 ? FIRST_POLL : POLL); call++) {
                ClassicHttpRequest request = connection.receiveRequestHeader();
                if (request == null) {
                    return;
                }
                connection.receiveRequestEntity(request);
                Reply reply = answer(request, socket, certified);
                boolean last = reply.status() != 200
                        || asksToClose(request)
                        || call == CALLS_PER_CONNECTION
                        || isOutdated(now)
                        || connections.areScarce();
                connections.awaitCaller(socket);
                send(reply, last, connection);
                if (last) {
                    if (reply.status() != 200) {
                        secure.shutdownOutput();
                        drain(secure);
                    }
                    return;
                }
            }
            send(TRY_AGAIN, true, connection);
            drain(secure);
        } catch (IOException | HttpException | InterruptedException e) {
            LOG.debug("A call from {} broke off: {}", socket.getInetAddress(), e.toString());
        } finally {
            connections.remove(socket);
        }
    }

    /** False if the connection is to end instead. */
    private boolean awaitCall(DefaultBHttpServerConnection connection, Socket socket, Access given, Timeout atLeast)
            throws IOException {
        connections.awaitCall(socket);
        long end = System.nanoTime() + limits.idle().toNanos();
        boolean called = connection.isDataAvailable(atLeast);
        while (!called && !isOutdated(given) && end - System.nanoTime() > 0) {
            if (connection.isStale()) {
                throw new EOFException("The caller has closed it.");
            }
            called = connection.isDataAvailable(POLL);
        }
        connections.awaitCaller(socket);
        return called;
    }

    private boolean isOutdated(Access given) {
        return server.isClosed() || !given.equals(access.get());
    }

    /** Closing with bytes unread would reset the connection, and the caller could miss the answer. */
    private static void drain(SSLSocket socket) throws IOException {
        socket.getInputStream().transferTo(OutputStream.nullOutputStream());
    }

    private Reply answer(ClassicHttpRequest request, Socket socket, boolean certified)
            throws IOException, InterruptedException {
        String path = String.valueOf(request.getPath()).replaceFirst("\\?.*", "");
        HttpEntity entity = request.getEntity();
        if (!request.getMethod().equals("POST") || entity == null) {
            return Reply.text(405, "Send a review with POST.");
        }
        if (!certified && !Reviews.isOpenToAll(path)) {
            return Reply.text(403, "The host asks for a client certificate.");
        }
        InputStream in = entity.getContent();
        ByteArrayOutputStream body = new ByteArrayOutputStream();
        byte[] chunk = new byte[8192];
        for (int count = in.read(chunk); count >= 0; count = in.read(chunk)) {
            if (Math.max(entity.getContentLength(), body.size() + count) > limits.body()) {
                return Reply.text(413, "A review may have " + limits.body() + " bytes.");
            }
            if (!connections.hold(socket, count)) {
                return Reply.text(503, "The host holds too many large reviews. Try again.");
            }
            body.write(chunk, 0, count);
        }
        connections.awaitAnswer(socket);
        return reviews.answer(path, body.toByteArray());
    }

    private static boolean asksToClose(ClassicHttpRequest request) {
        Header header = request.getFirstHeader("Connection");
        return header != null && "close".equalsIgnoreCase(header.getValue());
    }

    private static boolean isCertified(SSLSocket socket) {
        try {
            return socket.getSession().getPeerCertificates().length > 0;
        } catch (SSLPeerUnverifiedException e) {
            return false;
        }
    }

    private static void send(Reply reply, boolean last, DefaultBHttpServerConnection connection)
            throws IOException, HttpException {
        var response = new BasicClassicHttpResponse(reply.status());
        response.setHeader("Content-Type", reply.type());
        response.setHeader("Content-Length", reply.body().length);
        response.setHeader("Connection", last ? "close" : "keep-alive");
        if (reply.equals(TRY_AGAIN)) {
            response.setHeader("Retry-After", 0);
        }
        response.setEntity(new ByteArrayEntity(reply.body(), null));
        connection.sendResponseHeader(response);
        connection.sendResponseEntity(response);
        connection.flush();
    }
}
