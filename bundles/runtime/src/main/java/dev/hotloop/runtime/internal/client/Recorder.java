package dev.hotloop.runtime.internal.client;

import dev.hotloop.runtime.Client;
import dev.hotloop.runtime.EventRecorder;
import dev.hotloop.runtime.Kind;
import dev.hotloop.runtime.internal.support.Failures;
import dev.hotloop.runtime.spi.ControllerSpec;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;

/**
 * The {@link EventRecorder}. It checks the caller's permit and rights when the Event is recorded. The host then writes
 * it in a session of its own, so that a swap neither loses the Event nor waits for it.
 *
 * @param clientFor gives the caller's client in another session
 */
record Recorder(EventSender sender, Session session, Function<Session, Client> clientFor, Object object)
        implements EventRecorder {

    @Override
    public void normal(String reason, String message) {
        record("Normal", reason, message);
    }

    @Override
    public void warning(String reason, String message) {
        record("Warning", reason, message);
    }

    private void record(String type, String reason, String message) {
        ControllerSpec<?> controller = session.permit().controller();
        String source = controller == null ? session.fieldManager() : controller.name();
        try {
            String export = session.export().isEmpty() ? Kind.ofObject(object).export() : session.export();
            Session hosts = new Session(session.fieldManager(), export, Set.of(), session.rights(), () -> "");
            hosts.require("create", Event.KIND);
            if (!session.dryRun() && session.permit().refusal().isEmpty()) {
                // An exception's message is often null.
                String text = Objects.requireNonNullElse(message, "");
                sender.add(new Event(source, Event.Subject.of(object), type, reason, text), clientFor.apply(hosts));
            }
        } catch (RuntimeException e) {
            sender.dropped(source, Failures.describe(e));
        }
    }
}
