package dev.hotloop.observability.internal;

import static java.util.stream.Collectors.joining;

import dev.hotloop.runtime.admin.HostInfo;

/** The answers to {@code /healthz} and {@code /readyz}: the result, then one line for each problem. */
final class Probes {
    private Probes() {}

    /** Fails only for what a restart would fix, so not for an unreachable server or a failing controller. */
    static Reply health(HostView view) {
        if (view.admin().isEmpty()) {
            return Reply.text(503, "not healthy\n" + HostView.NO_RUNTIME);
        }
        // This takes the locks of the queues. If one is stuck, the probe times out.
        var unused = view.controllers();
        return Reply.text(200, "ok");
    }

    static Reply readiness(HostView view) {
        HostInfo host = view.host();
        String problems = host.problems().stream()
                .map(problem -> "\n" + Escapes.line(problem))
                .collect(joining());
        return host.ready() ? Reply.text(200, "ok" + problems) : Reply.text(503, "not ready" + problems);
    }
}
