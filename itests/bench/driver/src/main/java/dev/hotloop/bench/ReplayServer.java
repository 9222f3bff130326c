package dev.hotloop.bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpsConfigurator;
import com.sun.net.httpserver.HttpsServer;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.util.Base64;
import java.util.HashMap;
import java.util.Map;
import java.util.OptionalInt;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntFunction;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;

/**
 * Plays kcp for readers, over TLS: discovery, one endpoint slice, the wildcard lists and watches of bindings and Counters,
 * and the list of one workspace's Counters. It refuses all writes but those of {@link ReplayLeases} and the one that
 * {@link #timeOneWrite} asks for. Changes are sent as fast as the watcher reads.
 */
final class ReplayServer implements AutoCloseable {
    private static final String PASSWORD = "replay";

    private record Collection(String apiVersion, String kind, int size, IntFunction<String> item) {}

    final int workspaces;
    final int objects;
    final Api api;
    private final HttpsServer server;
    private final ExecutorService threads = Executors.newCachedThreadPool();
    private final ReplayLeases leases = new ReplayLeases();
    private final AtomicInteger writes = new AtomicInteger();
    /** The last event that may be sent. Event {@code n} makes resource version {@code n}; those up to objects are listed. */
    private long latest;

    /** The event whose Counter lacks its status, and the time at which the write of that status arrives. */
    private record Unanswered(long version, CompletableFuture<Long> written) {}

    private volatile Unanswered unanswered = new Unanswered(0, CompletableFuture.completedFuture(0L));

    ReplayServer(Path folder, int workspaces, int objects) throws IOException, GeneralSecurityException {
        this.workspaces = workspaces;
        this.objects = objects;
        this.latest = objects;
        KeyStore keys = keys(folder);
        KeyManagerFactory identity = KeyManagerFactory.getInstance(KeyManagerFactory.getDefaultAlgorithm());
        identity.init(keys, PASSWORD.toCharArray());
        SSLContext tls = SSLContext.getInstance("TLS");
        tls.init(identity.getKeyManagers(), null, null);
        server = HttpsServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 1024);
        server.setHttpsConfigurator(new HttpsConfigurator(tls));
        server.setExecutor(threads);
        String pem = "-----BEGIN CERTIFICATE-----\n"
                + Base64.getMimeEncoder()
                        .encodeToString(keys.getCertificate("server").getEncoded())
                + "\n-----END CERTIFICATE-----\n";
        String base = "https://127.0.0.1:" + server.getAddress().getPort();
        api = new Api(base, Base64.getEncoder().encodeToString(pem.getBytes(UTF_8)), "anyone");
        server.createContext("/", this::answer);
        server.start();
    }

    /** Changes that many Counters, in rotation. */
    synchronized void change(int count) {
        latest += count;
        notifyAll();
    }

    /** Changes one Counter so that its status is wrong, and returns the milliseconds until a write to it arrives. */
    double timeOneWrite() {
        Unanswered next = new Unanswered(latest() + 1, new CompletableFuture<>());
        unanswered = next;
        long start = System.nanoTime();
        change(1);
        return (next.written.orTimeout(1, TimeUnit.MINUTES).join() - start) / 1e6;
    }

    int writes() {
        return writes.get();
    }

    @Override
    public void close() {
        threads.shutdownNow();
        server.stop(0);
    }

    private void answer(HttpExchange exchange) throws IOException {
        String path = exchange.getRequestURI().getPath().replaceFirst("^.*/clusters/[^/]+", "");
        String discovery = ReplayObjects.discovery(path);
        try (exchange) {
            if (ReplayLeases.serves(path)) {
                leases.answer(exchange, path, query(exchange));
                return;
            }
            Unanswered awaited = unanswered;
            if (exchange.getRequestMethod().equals("PATCH") && awaited.written.complete(System.nanoTime())) {
                exchange.getRequestBody().readAllBytes();
                byte[] answered = ownedByHotloop(awaited.version).getBytes(UTF_8);
                exchange.sendResponseHeaders(200, answered.length);
                exchange.getResponseBody().write(answered);
                return;
            }
            boolean reads = exchange.getRequestMethod().equals("GET");
            boolean listed = path.matches("/apis/[^/]+/[^/]+/(counters|apibindings|apiexportendpointslices)");
            if (!reads || (discovery.isEmpty() && !listed)) {
                writes.addAndGet(reads ? 0 : 1);
                exchange.sendResponseHeaders(404, -1);
                return;
            }
            exchange.getResponseHeaders().set("Content-Type", "application/json");
            exchange.sendResponseHeaders(200, 0);
            OutputStream out = new BufferedOutputStream(exchange.getResponseBody(), 1 << 16);
            Map<String, String> query = query(exchange);
            if (!discovery.isEmpty()) {
                write(out, discovery);
            } else if (query.containsKey("watch")) {
                watch(out, path, query);
            } else {
                list(
                        out,
                        path,
                        ReplayObjects.workspaceIn(exchange.getRequestURI().getPath()),
                        query);
            }
            out.flush();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    private Collection collection(String path, long version) {
        String apiVersion = path.substring("/apis/".length(), path.lastIndexOf('/'));
        if (path.endsWith("/counters")) {
            return new Collection(apiVersion, "Counter", objects, i -> event(version - objects + i + 1));
        }
        return path.endsWith("/apibindings")
                ? new Collection(apiVersion, "APIBinding", workspaces, i -> ReplayObjects.binding(apiVersion, i))
                : new Collection(apiVersion, "APIExportEndpointSlice", 1, i -> ReplayObjects.slice(api.base));
    }

    /** Each as its last event up to that version has left it. */
    private Collection countersIn(int workspace, long version) {
        return new Collection(
                Workload.API_VERSION,
                "Counter",
                objects / workspaces,
                i -> event(version - (version - 1 - workspace - (long) i * workspaces) % objects));
    }

    /** Neighbouring events are in different workspaces. */
    private String event(long version) {
        int object = (int) ((version - 1) % objects);
        return ReplayObjects.counter(object % workspaces, object / workspaces, (version - 1) / objects + 1, version);
    }

    /** With another manager's name, taking the status over would cost a second request. */
    private String ownedByHotloop(long version) {
        return event(version).replace("\"manager\":\"counter\"", "\"manager\":\"bench.hotloop.dev/counter\"");
    }

    private void list(OutputStream out, String path, OptionalInt workspace, Map<String, String> query)
            throws IOException {
        long version = latest();
        Collection all = workspace.isPresent() && path.endsWith("/counters")
                ? countersIn(workspace.getAsInt(), version)
                : collection(path, version);
        int from = Integer.parseInt(query.getOrDefault("continue", "0"));
        int to = Math.min(all.size, from + Integer.parseInt(query.getOrDefault("limit", String.valueOf(all.size))));
        write(out, "{\"apiVersion\":\"" + all.apiVersion + "\",\"kind\":\"" + all.kind + "List\",\"items\":[");
        for (int i = from; i < to; i++) {
            write(out, (i > from ? "," : "") + all.item.apply(i));
        }
        write(
                out,
                "],\"metadata\":{\"continue\":\"" + (to < all.size ? to : "") + "\",\"resourceVersion\":\"" + version
                        + "\"}}");
    }

    private void watch(OutputStream out, String path, Map<String, String> query)
            throws IOException, InterruptedException {
        long end = System.nanoTime()
                + TimeUnit.SECONDS.toNanos(Long.parseLong(query.getOrDefault("timeoutSeconds", "3600")));
        long sent;
        if (query.containsKey("sendInitialEvents")) {
            sent = latest();
            Collection all = collection(path, sent);
            for (int i = 0; i < all.size; i++) {
                send(out, "ADDED", all.item.apply(i));
            }
            send(
                    out,
                    "BOOKMARK",
                    "{\"apiVersion\":\"" + all.apiVersion + "\",\"kind\":\"" + all.kind
                            + "\",\"metadata\":{\"resourceVersion\":\"" + sent
                            + "\",\"annotations\":{\"k8s.io/initial-events-end\":\"true\"}}}");
        } else {
            sent = Long.parseLong(query.getOrDefault("resourceVersion", "0"));
        }
        while (end - System.nanoTime() > 0) {
            out.flush();
            long target = awaitMoreThan(sent, end);
            for (; path.endsWith("/counters") && sent < target && end - System.nanoTime() > 0; sent++) {
                boolean wrong = sent + 1 == unanswered.version;
                send(
                        out,
                        "MODIFIED",
                        wrong ? ownedByHotloop(sent + 1).replace("\"seen\":", "\"seen\":-") : event(sent + 1));
            }
            sent = target;
        }
    }

    private synchronized long latest() {
        return latest;
    }

    private synchronized long awaitMoreThan(long version, long deadline) throws InterruptedException {
        while (latest <= version && deadline - System.nanoTime() > 0) {
            TimeUnit.NANOSECONDS.timedWait(this, deadline - System.nanoTime());
        }
        return latest;
    }

    private static void send(OutputStream out, String type, String object) throws IOException {
        write(out, "{\"type\":\"" + type + "\",\"object\":" + object + "}\n");
    }

    private static void write(OutputStream out, String text) throws IOException {
        out.write(text.getBytes(UTF_8));
    }

    private static Map<String, String> query(HttpExchange exchange) {
        Map<String, String> query = new HashMap<>();
        for (String pair : String.valueOf(exchange.getRequestURI().getQuery()).split("&", -1)) {
            String[] halves = pair.split("=", 2);
            if (halves.length == 2 && !halves[1].isEmpty()) {
                query.put(halves[0], halves[1]);
            }
        }
        return query;
    }

    private static KeyStore keys(Path folder) throws IOException, GeneralSecurityException {
        Path file = folder.resolve("replay.p12");
        if (Files.notExists(file)) {
            Contender.run(
                    Contender.jdk("keytool"),
                    "-genkeypair",
                    "-alias",
                    "server",
                    "-keyalg",
                    "EC",
                    "-dname",
                    "CN=replay",
                    "-ext",
                    "san=ip:127.0.0.1",
                    "-keystore",
                    file.toString(),
                    "-storepass",
                    PASSWORD);
        }
        return KeyStore.getInstance(file.toFile(), PASSWORD.toCharArray());
    }
}
