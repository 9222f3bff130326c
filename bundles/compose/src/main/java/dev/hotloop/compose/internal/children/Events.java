package dev.hotloop.compose.internal.children;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.hotloop.contracts.compose.Root;
import dev.hotloop.contracts.kinds.Exports;
import dev.hotloop.contracts.kinds.Times;
import dev.hotloop.runtime.ApiException;
import dev.hotloop.runtime.Client;
import dev.hotloop.runtime.Json;
import dev.hotloop.runtime.Kind;
import dev.hotloop.runtime.Meta;
import dev.hotloop.runtime.Resource;
import dev.hotloop.runtime.Untyped;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.CodingErrorAction;
import java.time.Instant;
import java.util.Locale;
import java.util.UUID;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import tools.jackson.databind.node.ObjectNode;

/** Records core Events. An Event's name follows from what it says, so a repeat finds it, even after a swap. */
final class Events {
    private static final Logger LOG = LoggerFactory.getLogger(Events.class);
    private static final Kind<Untyped> EVENT =
            new Kind<>("", "v1", "Event", "events", true, Exports.APPLICATIONS, Untyped.class);
    private static final int MESSAGE_BYTES = 1024;
    private static final int PREFIX_LIMIT = 200;
    private static final int HASH_LENGTH = 12;

    private Events() {}

    /** Creates the Event or counts the repeat. It never fails: the work that the Event reports is done. */
    static void record(Client client, Untyped event) {
        try {
            try {
                client.create(event);
            } catch (ApiException.Exists repeat) {
                client.edit(
                        event,
                        earlier -> earlier.with(
                                        "count", earlier.json().path("count").asInt(0) + 1)
                                .with("lastTimestamp", event.json().path("lastTimestamp")));
            }
        } catch (ApiException e) {
            if (!(e instanceof ApiException.Fenced) && !Thread.currentThread().isInterrupted()) {
                LOG.warn("An Event was not recorded. {}", e.getMessage());
            }
        }
    }

    static Untyped document(Root root, Resource about, String type, String reason, String message, Instant now) {
        Kind<?> kind = Kind.ofObject(about);
        Meta meta = about.metadata();
        ObjectNode involved = Json.object()
                .put("apiVersion", kind.apiVersion())
                .put("kind", kind.name())
                .put("name", meta.name());
        if (meta.uid() != null) {
            // kubectl describe finds an object's Events by this.
            involved.put("uid", meta.uid());
        }
        String text = cut(message);
        String prefix = prefix(kind.name().toLowerCase(Locale.ROOT) + "-" + meta.name());
        String name = prefix + hash(String.join("\n", root.managedBy(), involved.toString(), type, reason, text));
        Untyped event = Untyped.of(EVENT, Meta.named(name).withNamespace("default"));
        ObjectNode json = event.json();
        json.withObjectProperty("metadata").put("generateName", prefix);
        json.set("involvedObject", involved);
        json.putObject("source").put("component", root.managedBy());
        json.put("reportingComponent", root.managedBy())
                .put("type", type)
                .put("reason", reason)
                .put("message", text)
                .put("firstTimestamp", Times.seconds(now))
                .put("lastTimestamp", Times.seconds(now))
                .put("count", 1);
        return event;
    }

    /** The encoder stops before the first character that does not fit whole. */
    private static String cut(String message) {
        CharBuffer text = CharBuffer.wrap(message);
        UTF_8.newEncoder()
                .onMalformedInput(CodingErrorAction.REPLACE)
                .encode(text, ByteBuffer.allocate(MESSAGE_BYTES), true);
        return message.substring(0, text.position());
    }

    private static String prefix(String subject) {
        // A name may not have a hyphen right after a dot.
        return subject.substring(0, Math.min(subject.length(), PREFIX_LIMIT)).replaceFirst("\\.$", "") + "-";
    }

    private static String hash(String text) {
        String hash = UUID.nameUUIDFromBytes(text.getBytes(UTF_8)).toString();
        return hash.substring(hash.length() - HASH_LENGTH);
    }
}
