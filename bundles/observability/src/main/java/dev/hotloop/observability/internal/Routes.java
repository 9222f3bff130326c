package dev.hotloop.observability.internal;

import static java.util.stream.Collectors.joining;

import dev.hotloop.host.Escapes;
import dev.hotloop.runtime.admin.HostInfo;
import java.io.IOException;
import java.net.URI;
import java.util.Objects;
import java.util.function.Supplier;

/** Maps each path to its answer. */
record Routes(Supplier<HostView> view, Recorder recorder) implements WebServer.Handler {
    @Override
    public Reply get(URI uri) throws IOException {
        return switch (Objects.toString(uri.getPath())) {
            case "/metrics" -> Metrics.of(view.get(), recorder);
            case "/healthz" -> health(view.get());
            case "/readyz" -> readiness(view.get());
            case "/" -> StatusPage.file("index.html", "text/html");
            case "/page.css" -> StatusPage.file("page.css", "text/css");
            case "/page.js" -> StatusPage.file("page.js", "text/javascript");
            case "/charts.js" -> StatusPage.file("charts.js", "text/javascript");
            case "/icon.svg" -> StatusPage.file("icon.svg", "image/svg+xml");
            case "/status.json" -> data(Objects.requireNonNullElse(uri.getQuery(), "after=0"));
            default -> Reply.text(404, "There is nothing here. Try /, /metrics, /healthz or /readyz.");
        };
    }

    private Reply data(String query) {
        return query.matches("after=\\d{1,18}")
                ? StatusPage.data(view.get(), recorder, Long.parseLong(query.substring("after=".length())))
                : Reply.text(400, "The only parameter is after, a time in epoch milliseconds.");
    }

    /** Fails only for what a restart would fix, so not for an unreachable server or a failing controller. */
    private static Reply health(HostView view) {
        if (view.admin().isEmpty()) {
            return Reply.text(503, "not healthy\n" + HostView.NO_RUNTIME);
        }
        // This takes the locks of the queues. If one is stuck, the probe times out.
        var unused = view.controllers();
        return Reply.text(200, "ok");
    }

    /** The result, then one line for each problem. */
    private static Reply readiness(HostView view) {
        HostInfo host = view.host();
        String problems = host.problems().stream()
                .map(problem -> "\n" + Escapes.line(problem))
                .collect(joining());
        return host.ready() ? Reply.text(200, "ok" + problems) : Reply.text(503, "not ready" + problems);
    }
}
