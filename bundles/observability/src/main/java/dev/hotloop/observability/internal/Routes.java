package dev.hotloop.observability.internal;

import java.io.IOException;
import java.net.URI;
import java.util.Objects;
import java.util.function.Supplier;

/** Maps each path to its handler. */
record Routes(Supplier<HostView> view, Recorder recorder) implements WebServer.Handler {
    @Override
    public Reply get(URI uri) throws IOException {
        return switch (Objects.toString(uri.getPath())) {
            case "/metrics" -> Metrics.of(view.get(), recorder);
            case "/healthz" -> Probes.health(view.get());
            case "/readyz" -> Probes.readiness(view.get());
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
}
