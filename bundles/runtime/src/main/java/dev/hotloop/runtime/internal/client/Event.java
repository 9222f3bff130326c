package dev.hotloop.runtime.internal.client;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.hotloop.runtime.ApiException;
import dev.hotloop.runtime.Client;
import dev.hotloop.runtime.Kind;
import dev.hotloop.runtime.Meta;
import dev.hotloop.runtime.Untyped;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Objects;
import java.util.UUID;
import tools.jackson.databind.node.ObjectNode;

/**
 * What a Kubernetes Event says. Equal ones are repeats. It holds only text, so it pins no class loader.
 *
 * @param source the controller or bundle that says it
 * @param type {@code Normal} or {@code Warning}
 */
record Event(String source, Subject subject, String type, String reason, String message) {
    static final Kind<Untyped> KIND = new Kind<>("", "v1", "Event", "events", true, "", Untyped.class);

    private static final int LONGEST_REASON = 128;
    private static final int LONGEST_MESSAGE = 1024;
    private static final int LONGEST_PREFIX = 200;

    /** The object that it is about. The namespace and UID may be empty. */
    record Subject(String apiVersion, String kind, String namespace, String name, String uid) {
        static Subject of(Object object) {
            Kind<?> kind = Kind.ofObject(object);
            Name name = Name.of(kind, Meta.of(object));
            return new Subject(
                    kind.apiVersion(),
                    kind.name(),
                    name.namespace(),
                    name.name(),
                    Objects.requireNonNullElse(name.uid(), ""));
        }
    }

    Event {
        reason = cut(reason, LONGEST_REASON);
        message = cut(message, LONGEST_MESSAGE);
    }

    /** Creates the Event, or adds to the count of the stored one. */
    void write(Client client, int count, Instant first, Instant last) {
        // The server wants the Events of a cluster-scoped object in the default namespace.
        String namespace = subject.namespace.isEmpty() ? "default" : subject.namespace;
        Untyped event =
                Untyped.of(KIND, Meta.named(name()).withNamespace(namespace)).with("involvedObject", subject);
        ObjectNode json = event.json();
        json.putObject("source").put("component", source);
        json.put("reportingComponent", source)
                .put("type", type)
                .put("reason", reason)
                .put("message", message)
                .put("firstTimestamp", text(first))
                .put("lastTimestamp", text(last))
                .put("count", count);
        try {
            client.create(event);
        } catch (ApiException.Exists repeat) {
            client.edit(
                    event,
                    stored -> stored.with("count", stored.json().path("count").asInt(0) + count)
                            .with("lastTimestamp", text(last)));
        }
    }

    /** It follows from what the Event says, so a repeat finds the first even after a restart, or on another host. */
    String name() {
        String said = String.join(
                "\n", source, subject.apiVersion, subject.kind, subject.name, subject.uid, type, reason, message);
        // Some kinds allow names that an Event does not, such as system:admin.
        String prefix = cut(subject.name, LONGEST_PREFIX).replaceAll("[^a-z0-9]+", "-");
        return (prefix + "-" + UUID.nameUUIDFromBytes(said.getBytes(UTF_8))).replaceFirst("^-+", "");
    }

    private static String text(Instant time) {
        return time.truncatedTo(ChronoUnit.SECONDS).toString();
    }

    private static String cut(String text, int characters) {
        return text.codePointCount(0, text.length()) <= characters
                ? text
                : text.substring(0, text.offsetByCodePoints(0, characters));
    }
}
