package dev.hotloop.sandbox.internal.front;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.hotloop.sandbox.internal.front.storage.GroupResource;
import dev.hotloop.sandbox.internal.front.storage.Json;
import dev.hotloop.sandbox.internal.front.storage.Refusal;
import dev.hotloop.sandbox.internal.front.storage.Target;
import dev.hotloop.sandbox.internal.http.Body;
import dev.hotloop.sandbox.internal.http.Reply;
import dev.hotloop.sandbox.internal.http.Request;
import dev.hotloop.sandbox.internal.http.Upstream;
import java.io.ByteArrayOutputStream;
import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * Turns the protobuf that Go clients send for built-in kinds, as {@code kubectl create secret} does, into JSON.
 *
 * <p>The real server does the decoding, in a dry-run create. For that the object needs a free name and no namespace or
 * history. In protobuf a field that comes again overrides the first, so appending a second {@code metadata} is enough.
 */
record Protobuf(Upstream upstream) {
    /** A body is four magic bytes and an envelope, whose second field is the object, whose first is its metadata. */
    private static final int MAGIC_LENGTH = 4;

    private static final int OBJECT = 2;
    private static final int METADATA = 1;
    private static final int NAME = 1;
    private static final Map<Integer, String> OVERRIDDEN =
            Map.of(NAME, "name", 2, "generateName", 3, "namespace", 5, "uid", 6, "resourceVersion");

    Request asJson(Target target, Request request) {
        if (!request.body().is("protobuf")
                || request.method().equals("DELETE")
                || target.subresource().equals("token")) {
            return request;
        }
        byte[] body = request.body().bytes();
        byte[] object = field(Arrays.copyOfRange(body, Math.min(MAGIC_LENGTH, body.length), body.length), OBJECT);
        byte[] metadata = field(object, METADATA);

        var override = new ByteArrayOutputStream();
        OVERRIDDEN
                .keySet()
                .forEach(number -> append(
                        override, number, (number == NAME ? "decoded-" + UUID.randomUUID() : "").getBytes(UTF_8)));
        Body renamed = new Body(
                request.body().contentType(), with(body, OBJECT, with(object, METADATA, override.toByteArray())));
        Reply decoded = upstream.send(Request.of("POST")
                .withPath(collectionOf(target))
                .withParameter("dryRun", "All")
                .withBody(renamed));
        JsonNode json = Json.parseOk(decoded);
        ObjectNode restored = ((ObjectNode) json.path("metadata"))
                .remove(List.of("managedFields", "creationTimestamp"))
                .remove(OVERRIDDEN.values());
        OVERRIDDEN.forEach((number, name) -> {
            String value = new String(field(metadata, number), UTF_8);
            if (!value.isEmpty()) {
                restored.put(name, value);
            }
        });
        return request.withBody(Json.body(json));
    }

    /** Where the real server takes this very kind; an Event is valid only in the namespace that its subject names. */
    private static List<String> collectionOf(Target target) {
        GroupResource id = target.resource().id();
        List<String> path = new ArrayList<>(
                id.group().isEmpty() ? List.of("api", "v1") : List.of("apis", id.group(), target.version()));
        if (target.resource().namespaced()) {
            path.addAll(List.of("namespaces", "default"));
        }
        path.add(id.plural());
        return path;
    }

    /** The bytes of a message's length-delimited field; none if it is absent. */
    private static byte[] field(byte[] message, int number) {
        ByteBuffer in = ByteBuffer.wrap(message);
        try {
            while (in.hasRemaining()) {
                long tag = varint(in);
                long value = varint(in);
                if ((tag & 7) == 2) {
                    ByteBuffer content = in.slice(in.position(), Math.toIntExact(value));
                    if (tag >> 3 == number) {
                        return Arrays.copyOfRange(message, in.position(), in.position() + content.limit());
                    }
                    in.position(in.position() + content.limit());
                }
            }
            return new byte[0];
        } catch (BufferUnderflowException | IndexOutOfBoundsException | ArithmeticException e) {
            throw Refusal.badRequest("the body is not protobuf");
        }
    }

    private static long varint(ByteBuffer in) {
        long value = 0;
        for (int shift = 0; ; shift += 7) {
            byte next = in.get();
            value |= (next & 0x7fL) << shift;
            if (next >= 0) {
                return value;
            }
        }
    }

    private static byte[] with(byte[] message, int number, byte[] content) {
        var out = new ByteArrayOutputStream();
        out.writeBytes(message);
        append(out, number, content);
        return out.toByteArray();
    }

    private static void append(ByteArrayOutputStream out, int number, byte[] content) {
        out.write((number << 3) | 2);
        int length = content.length;
        for (; length >= 0x80; length >>= 7) {
            out.write(length | 0x80);
        }
        out.write(length);
        out.writeBytes(content);
    }
}
