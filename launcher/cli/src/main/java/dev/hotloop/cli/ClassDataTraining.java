package dev.hotloop.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.hotloop.framework.Catalog;
import dev.hotloop.framework.FelixHost;
import dev.hotloop.framework.logs.LogFormat;
import dev.hotloop.framework.logs.Logs;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.URI;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLEngine;

/**
 * Loads the classes that a command needs, so that the script can have the JVM archive them at exit. Its arguments are
 * {@code host} or {@code client}, and a scratch directory. It talks only to a server of its own on loopback, on which
 * every collection is empty.
 */
public final class ClassDataTraining {
    private static final String KUBECONFIG = """
            current-context: training
            contexts: [{name: training, context: {cluster: training, user: training}}]
            clusters: [{name: training, cluster: {server: "http://127.0.0.1:%d"}}]
            users: [{name: training, user: {token: none}}]
            """;

    /** Serves both as an empty list and as the status of an object that is not found. */
    private static final String ANSWER = """
            {"metadata": {"resourceVersion": "1"}, "items": [], "details": {"name": "%s"}}""";

    /** The last thing that a host does when it connects is to write its Lease. */
    private final CountDownLatch written = new CountDownLatch(1);

    private ClassDataTraining() {}

    public static void main(String[] arguments) throws Exception {
        ClassDataTraining training = new ClassDataTraining();
        Path home = Files.createDirectories(Path.of(arguments[1]));
        Path kubeconfig = Files.writeString(home.resolve("kubeconfig"), KUBECONFIG.formatted(training.listen()));

        SSLEngine tls = SSLContext.getDefault().createSSLEngine();
        tls.setUseClientMode(true);
        tls.wrap(ByteBuffer.allocate(0), ByteBuffer.allocate(tls.getSession().getPacketBufferSize()));

        if (arguments[0].equals("host")) {
            System.exit(training.runHost(home, kubeconfig));
        }
        // It finds no export, but has by then used the client that install and dev use too.
        Hotloop.run("bind", "--kubeconfig=" + kubeconfig, "root:training");
        System.exit(0);
    }

    /** Returns the port. */
    private int listen() throws IOException {
        HttpServer server = HttpServer.create(new InetSocketAddress("127.0.0.1", 0), 0);
        server.createContext("/", this::answer);
        server.start();
        return server.getAddress().getPort();
    }

    private int runHost(Path home, Path kubeconfig) throws InterruptedException {
        Hotloop.run("run", "--version");
        Logs.configure(home.resolve("log"), LogFormat.TEXT, false);
        FelixHost.Builder builder = FelixHost.in(home)
                .features(List.of(Catalog.BASE, Catalog.find().defaultFeature()))
                .property("hotloop.kubeconfig", kubeconfig.toString());
        try (FelixHost unused = builder.start()) {
            // A host that does not get so far still gives an archive that helps.
            var unusedConnected = written.await(30, TimeUnit.SECONDS);
            // This is no jar, but the refusal is written to the history like any deploy.
            CtlCommand.run(List.of("--home=" + home, "deploy", kubeconfig.toString()));
            return CtlCommand.run(List.of("--home=" + home, "controllers", "-ojson"));
        }
    }

    private void answer(HttpExchange exchange) throws IOException {
        URI uri = exchange.getRequestURI();
        if (!exchange.getRequestMethod().equals("GET")) {
            written.countDown();
        }
        exchange.getRequestBody().readAllBytes();
        exchange.sendResponseHeaders(uri.getPath().contains("/configmaps/") ? 404 : 200, 0);
        if (!uri.toString().contains("watch=")) {
            try (exchange) {
                String name = uri.getPath().replaceFirst(".*/", "");
                exchange.getResponseBody().write(ANSWER.formatted(name).getBytes(UTF_8));
            }
        }
    }
}
