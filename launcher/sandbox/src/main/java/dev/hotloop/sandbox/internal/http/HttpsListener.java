package dev.hotloop.sandbox.internal.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.hotloop.connection.Detached;
import dev.hotloop.sandbox.internal.Ports;
import java.io.IOException;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.RejectedExecutionException;
import java.util.function.Function;
import javax.net.ssl.SSLContext;
import org.apache.hc.core5.http.ClassicHttpRequest;
import org.apache.hc.core5.http.Header;
import org.apache.hc.core5.http.HttpException;
import org.apache.hc.core5.http.config.Http1Config;
import org.apache.hc.core5.http.impl.io.DefaultBHttpServerConnection;
import org.apache.hc.core5.http.impl.io.HttpService;
import org.apache.hc.core5.http.io.HttpServerRequestHandler.ResponseTrigger;
import org.apache.hc.core5.http.io.entity.ByteArrayEntity;
import org.apache.hc.core5.http.io.entity.EntityTemplate;
import org.apache.hc.core5.http.io.support.BasicHttpServerExpectationDecorator;
import org.apache.hc.core5.http.message.BasicClassicHttpResponse;
import org.apache.hc.core5.http.protocol.DefaultHttpProcessor;
import org.apache.hc.core5.http.protocol.HttpCoreContext;
import org.apache.hc.core5.http.protocol.ResponseContent;

/**
 * An HTTPS server on loopback with a thread for each connection.
 *
 * <p>It owns its sockets, which the JDK's server would not allow, in order to notice when the client of a quiet feed
 * has left. Otherwise each abandoned watch would hold a thread here and a watch on the real server.
 */
public final class HttpsListener implements AutoCloseable {
    private static final int BACKLOG = 1024;

    private final ExecutorService threads =
            Executors.newCachedThreadPool(task -> Detached.thread("sandbox-front", task));
    private final Set<Socket> sockets = ConcurrentHashMap.newKeySet();
    private final ServerSocket listener = new ServerSocket();
    private final SSLContext tls;
    private final Function<Request, Answer> handler;

    /** The handler is called on many threads, and must answer every request instead of throwing. */
    public HttpsListener(int port, SSLContext tls, Function<Request, Answer> handler) throws IOException {
        this.tls = tls;
        this.handler = handler;
        listener.setReuseAddress(true);
        listener.bind(new InetSocketAddress(InetAddress.getByName(Ports.HOST), port), BACKLOG);
        threads.execute(this::accept);
    }

    private void accept() {
        while (!listener.isClosed()) {
            try {
                Socket socket = listener.accept();
                sockets.add(socket);
                threads.execute(() -> serve(socket));
            } catch (IOException | RejectedExecutionException e) {
                // The listener has been closed, or a client gave up while it was being accepted.
            }
        }
    }

    private void serve(Socket socket) {
        try (socket) {
            socket.setTcpNoDelay(true);
            Socket secure = tls.getSocketFactory().createSocket(socket, null, true);
            var connection = new DefaultBHttpServerConnection("https", Http1Config.DEFAULT);
            connection.bind(secure);
            var service = new HttpService(
                    new DefaultHttpProcessor(new ResponseContent()),
                    new BasicHttpServerExpectationDecorator(
                            (request, trigger, context) -> respond(request, trigger, secure)));
            while (connection.isOpen()) {
                service.handleRequest(connection, HttpCoreContext.create());
            }
        } catch (IOException | HttpException | RejectedExecutionException e) {
            // The client has left or does not speak HTTPS, or the listener is closing. No reply can be sent.
        } finally {
            sockets.remove(socket);
        }
    }

    private void respond(ClassicHttpRequest message, ResponseTrigger trigger, Socket socket)
            throws IOException, HttpException {
        Answer answer = answer(message);
        if (answer instanceof Reply reply) {
            var response = new BasicClassicHttpResponse(reply.status());
            reply.warnings().forEach(warning -> response.addHeader("Warning", warning));
            response.setHeader("Content-Type", reply.body().contentType());
            response.setEntity(new ByteArrayEntity(reply.body().bytes(), null));
            trigger.submitResponse(response);
        } else {
            stream((Feed) answer, trigger, socket);
        }
    }

    private Answer answer(ClassicHttpRequest message) throws IOException {
        Map<String, String> headers = new HashMap<>();
        for (Header header : message.getHeaders()) {
            headers.put(header.getName().toLowerCase(Locale.ROOT), header.getValue());
        }
        Request request;
        try {
            request = Request.parse(message.getMethod(), message.getPath(), headers, Body.of(message.getEntity()));
        } catch (IllegalArgumentException e) {
            return new Reply(400, new Body("text/plain", "the URL is not properly escaped".getBytes(UTF_8)));
        }
        return handler.apply(request);
    }

    private void stream(Feed feed, ResponseTrigger trigger, Socket socket) throws IOException, HttpException {
        try (feed) {
            threads.execute(() -> closeWhenClientLeaves(feed, socket));
            var response = new BasicClassicHttpResponse(200);
            response.setHeader("Content-Type", "application/json");
            response.setHeader("Connection", "close");
            response.setEntity(new EntityTemplate(-1, null, null, out -> {
                // Sends the head, which the client waits for.
                out.flush();
                for (String line = feed.next(); line != null; line = feed.next()) {
                    out.write((line + "\n").getBytes(UTF_8));
                    out.flush();
                }
            }));
            trigger.submitResponse(response);
        }
    }

    /** The client was told that the connection ends with the feed, so it sends nothing more. */
    private static void closeWhenClientLeaves(Feed feed, Socket socket) {
        try (feed) {
            socket.getInputStream().transferTo(OutputStream.nullOutputStream());
        } catch (IOException e) {
            // A broken connection means the same as a closed one.
        }
    }

    @Override
    public void close() throws IOException {
        listener.close();
        threads.shutdownNow();
        for (Socket socket : sockets) {
            socket.close();
        }
    }
}
