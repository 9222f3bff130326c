package dev.hotloop.sandbox.internal.front;

import dev.hotloop.sandbox.SandboxException;
import dev.hotloop.sandbox.internal.Access;
import dev.hotloop.sandbox.internal.Lifetime;
import dev.hotloop.sandbox.internal.front.control.Catalog;
import dev.hotloop.sandbox.internal.front.control.Controllers;
import dev.hotloop.sandbox.internal.front.storage.Builtin;
import dev.hotloop.sandbox.internal.front.storage.Definitions;
import dev.hotloop.sandbox.internal.front.storage.KcpSchemas;
import dev.hotloop.sandbox.internal.front.storage.Refusal;
import dev.hotloop.sandbox.internal.front.storage.Storage;
import dev.hotloop.sandbox.internal.http.HttpsListener;
import dev.hotloop.sandbox.internal.http.Upstream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import javax.net.ssl.SSLContext;
import tools.jackson.databind.JsonNode;

/** Puts the front together. */
public final class Front {
    private static final Duration START_LIMIT = Duration.ofMinutes(2);
    private static final long POLL_MILLIS = 50;

    private Front() {}

    /**
     * Returns when the workspace {@code root} is served. All that it starts goes to the lifetime.
     *
     * @param server the kubeconfig of the real API server's administrator
     * @param front where to listen, and that administrator's token
     * @param onNewKind is told when the real server has been given a kind that it did not have
     */
    public static void start(Path server, Access front, SSLContext tls, Runnable onNewKind, Lifetime lifetime)
            throws IOException, InterruptedException {
        Upstream upstream = lifetime.own(new Upstream(server));
        try {
            Definitions definitions = new Definitions(upstream, onNewKind);
            defineKcpKinds(definitions);
            Storage storage = new Storage(upstream, definitions);
            Catalog catalog = lifetime.own(new Catalog(storage, definitions));
            lifetime.own(new Controllers(front.url(), upstream, storage, definitions, catalog));
            Router router = new Router(
                    upstream,
                    storage,
                    catalog,
                    new Authorizer(upstream, front.token()),
                    new Webhooks(storage, catalog, front));
            lifetime.own(new HttpsListener(front.port(), tls, router::answer));
        } catch (Refusal | UncheckedIOException e) {
            throw new SandboxException(
                    "the workspace front could not start (" + e.getMessage() + "); see kube-apiserver.log", e);
        }
    }

    private static void defineKcpKinds(Definitions definitions) throws InterruptedException {
        long deadline = System.nanoTime() + START_LIMIT.toNanos();
        List<JsonNode> pending =
                new ArrayList<>(Builtin.KCP.stream().map(KcpSchemas::of).toList());
        while (true) {
            pending.removeIf(definitions::define);
            if (pending.isEmpty()) {
                return;
            }
            if (System.nanoTime() - deadline > 0) {
                throw new SandboxException(
                        "kube-apiserver does not serve the front's own kinds; see kube-apiserver.log");
            }
            Thread.sleep(POLL_MILLIS);
        }
    }
}
