package dev.hotloop.observability.internal;

import static java.util.stream.Collectors.joining;

import dev.hotloop.runtime.admin.HostInfo;

/** The answers to {@code /healthz} and {@code /readyz}: a verdict, then one line for each problem. */
final class Probes {
    private Probes() {}

    /** Fails only for what a restart would cure, so not for a server that is away or a controller that fails. */
    static Reply health(Subject subject) {
        if (subject.admin().isEmpty()) {
            return Reply.text(503, "not healthy\n" + Subject.NO_RUNTIME);
        }
        // This takes the locks of the queues. If one is stuck, the probe times out.
        var unused = subject.controllers();
        return Reply.text(200, "ok");
    }

    static Reply readiness(Subject subject) {
        HostInfo host = subject.host();
        String problems = host.problems().stream()
                .map(problem -> "\n" + Visible.line(problem))
                .collect(joining());
        return host.ready() ? Reply.text(200, "ok" + problems) : Reply.text(503, "not ready" + problems);
    }
}
