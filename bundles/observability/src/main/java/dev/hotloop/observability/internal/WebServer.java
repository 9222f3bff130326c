package dev.hotloop.observability.internal;

import com.sun.net.httpserver.Headers;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.URI;
import java.time.Duration;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A read-only HTTP server, on the one in the JDK. */
final class WebServer implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(WebServer.class);
    private static final int MAX_THREADS = 64;
    private static final Pattern LOCAL_NAME =
            Pattern.compile("(?i)(([\\w-]+\\.)?localhost|[\\d.]+|\\[[\\da-f:.]+])(:\\d+)?");

    interface Handler {
        Reply get(URI uri) throws IOException;
    }

    private final HttpServer server;
    private final InetAddress address;
    private final Handler handler;
    private final ExecutorService threads = new ThreadPoolExecutor(
            0, MAX_THREADS, 20, TimeUnit.SECONDS, new SynchronousQueue<>(), job -> daemon(job, "hotloop-http"));

    /** @param timeout for one request and its answer, so that stalled clients cannot take all threads from the probes */
    WebServer(InetAddress address, int port, Handler handler, ScheduledExecutorService timer, Duration timeout)
            throws IOException {
        this.address = address;
        this.handler = handler;
        // A server that fails to bind leaves its socket open and cannot be stopped, so try with a plain socket first.
        new ServerSocket(port, 0, address).close();
        server = HttpServer.create(new InetSocketAddress(address, port), 0);
        server.createContext("/", this::handle);
        server.setExecutor(exchange -> {
            Future<?> running = threads.submit(exchange);
            // The interrupt closes the connection.
            var unused = timer.schedule(() -> running.cancel(true), timeout.toMillis(), TimeUnit.MILLISECONDS);
        });
        server.start();
    }

    static Thread daemon(Runnable job, String name) {
        Thread thread = new Thread(job, name);
        thread.setDaemon(true);
        return thread;
    }

    /** As a client on this machine reaches it. */
    String url() {
        String host = address.isAnyLocalAddress() ? "127.0.0.1" : address.getHostAddress();
        return "http://" + (host.contains(":") ? "[" + host + "]" : host) + ":"
                + server.getAddress().getPort();
    }

    @Override
    public void close() {
        server.stop(0);
        threads.shutdownNow();
    }

    private void handle(HttpExchange exchange) throws IOException {
        try (exchange) {
            Reply reply = answer(exchange);
            Headers headers = exchange.getResponseHeaders();
            headers.set("Content-Type", reply.type());
            headers.set("Allow", "GET, HEAD");
            headers.set("Cache-Control", "no-store");
            headers.set("X-Content-Type-Options", "nosniff");
            headers.set(
                    "Content-Security-Policy",
                    "default-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'");
            if (exchange.getRequestMethod().equals("HEAD")) {
                exchange.sendResponseHeaders(reply.status(), -1);
            } else {
                exchange.sendResponseHeaders(reply.status(), reply.body().length);
                exchange.getResponseBody().write(reply.body());
            }
        }
    }

    private Reply answer(HttpExchange exchange) {
        String method = exchange.getRequestMethod();
        if (!method.equals("GET") && !method.equals("HEAD")) {
            return Reply.text(405, "Nothing can be changed here. Use `hotloop ctl`.");
        }
        // A foreign page could otherwise point its own name at 127.0.0.1, and read this one through the user's browser.
        String name = exchange.getRequestHeaders().getFirst("Host");
        if (address.isLoopbackAddress()
                && name != null
                && !LOCAL_NAME.matcher(name).matches()) {
            return Reply.text(
                    403,
                    "On loopback only localhost and IP addresses are answered. Use " + url()
                            + ", or set address in etc/" + HttpConfig.PID + ".cfg.");
        }
        try {
            return handler.get(exchange.getRequestURI());
        } catch (IOException | RuntimeException e) {
            LOG.warn("Cannot answer {}", exchange.getRequestURI(), e);
            return Reply.text(500, "That failed. The host's log says why.");
        }
    }
}
