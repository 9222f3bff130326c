package dev.hotloop.webhooks.internal;

import dev.hotloop.connection.Detached;
import dev.hotloop.webhooks.internal.Reviews.Reply;
import java.io.ByteArrayOutputStream;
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
import java.util.function.Supplier;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLPeerUnverifiedException;
import javax.net.ssl.SSLSocket;
import org.apache.hc.core5.http.ClassicHttpRequest;
import org.apache.hc.core5.http.HttpEntity;
import org.apache.hc.core5.http.HttpException;
import org.apache.hc.core5.http.config.Http1Config;
import org.apache.hc.core5.http.impl.io.DefaultBHttpServerConnection;
import org.apache.hc.core5.http.io.entity.ByteArrayEntity;
import org.apache.hc.core5.http.message.BasicClassicHttpResponse;
import org.apache.hc.core5.io.Closer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * An HTTPS server with a thread for each connection. It owns its sockets, because the JDK's server cannot turn a caller
 * away before the handshake, or choose which connection to drop.
 *
 * <p>A connection carries one call. An API server does not repeat a call that meets a connection which is just being
 * closed, so keeping them open would refuse a tenant's write now and then.
 */
final class Listener implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Listener.class);
    private static final Http1Config HEAD =
            Http1Config.custom().setMaxLineLength(4096).setMaxHeaderCount(32).build();
    private static final int BACKLOG = 1024;

    /** @param needsCertificate whether admission is only for clients whose certificate the context trusts */
    record Access(SSLContext tls, Callers callers, boolean needsCertificate) {}

    /**
     * @param body bytes of one request
     * @param bodies bytes of all that are held at once
     * @param transfer for the handshake and the request, and again for sending the answer
     */
    record Limits(int connections, int body, long bodies, Duration transfer) {
        /** A conversion brings a whole list. */
        static final Limits DEFAULT = new Limits(512, 32 << 20, 64 << 20, Duration.ofSeconds(10));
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

    /** @param access is asked for each connection */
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
                LOG.debug("No connection was accepted: {}", e.toString());
            }
        }
    }

    private void serve(Socket socket, Access now) {
        try (SSLSocket secure = (SSLSocket) now.tls().getSocketFactory().createSocket(socket, null, true)) {
            socket.setTcpNoDelay(true);
            secure.setWantClientAuth(now.needsCertificate());
            var connection = new DefaultBHttpServerConnection("https", HEAD);
            connection.bind(secure);
            ClassicHttpRequest request = connection.receiveRequestHeader();
            if (request == null) {
                return;
            }
            connection.receiveRequestEntity(request);
            Reply reply = answer(request, socket, !now.needsCertificate() || isCertified(secure));
            connections.awaitCaller(socket);
            send(reply, connection);
            if (reply.status() != 200) {
                // Closing with bytes unread would reset the connection, and the caller could miss the answer.
                secure.shutdownOutput();
                secure.getInputStream().transferTo(OutputStream.nullOutputStream());
            }
        } catch (IOException | HttpException | InterruptedException e) {
            LOG.debug("A call from {} broke off: {}", socket.getInetAddress(), e.toString());
        } finally {
            connections.remove(socket);
        }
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

    private static boolean isCertified(SSLSocket socket) {
        try {
            return socket.getSession().getPeerCertificates().length > 0;
        } catch (SSLPeerUnverifiedException e) {
            return false;
        }
    }

    private static void send(Reply reply, DefaultBHttpServerConnection connection) throws IOException, HttpException {
        var response = new BasicClassicHttpResponse(reply.status());
        response.setHeader("Content-Type", reply.type());
        response.setHeader("Content-Length", reply.body().length);
        response.setHeader("Connection", "close");
        response.setEntity(new ByteArrayEntity(reply.body(), null));
        connection.sendResponseHeader(response);
        connection.sendResponseEntity(response);
        connection.flush();
    }
}
