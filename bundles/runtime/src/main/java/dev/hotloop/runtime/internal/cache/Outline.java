package dev.hotloop.runtime.internal.cache;

import dev.hotloop.runtime.Json;
import java.io.ByteArrayOutputStream;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import java.util.zip.CRC32C;
import tools.jackson.databind.node.ArrayNode;

/** What is kept of an object's JSON when it is held by identity. Its size is bounded. Immutable. */
final class Outline {
    /** Labels and owners can make up most of an object, so longer ones are not kept. */
    private static final int LONGEST_FIELD = 2048;

    private static final List<byte[]> KEPT = Stream.of(
                    "name", "namespace", "uid", "resourceVersion", "generation", "deletionTimestamp")
            .map(Cursor::name)
            .toList();
    private static final byte[] LABELS = Cursor.name("labels");
    private static final byte[] OWNERS = Cursor.name("ownerReferences");
    private static final byte[] API_VERSION = Cursor.name("apiVersion");
    private static final byte[] KIND = Cursor.name("kind");

    /** An object that has only metadata. */
    final byte[] json;

    final boolean labelsKnown;
    /** The length of the whole JSON. */
    final int size;

    final long digest;

    Outline(byte[] whole) {
        ByteArrayOutputStream fields = new ByteArrayOutputStream(256);
        boolean allLabels = true;
        Cursor cursor = new Cursor(whole, 0, whole.length);
        boolean metadata = cursor.find("metadata") && cursor.enter('{');
        while (metadata && cursor.nextField()) {
            int value = cursor.position();
            cursor.skip();
            int length = cursor.position() - cursor.fieldStart();
            if (length <= LONGEST_FIELD) {
                if (cursor.named(LABELS)
                        || cursor.named(OWNERS)
                        || KEPT.stream().anyMatch(cursor::named)) {
                    separated(fields).write(whole, cursor.fieldStart(), length);
                }
            } else if (cursor.named(LABELS)) {
                allLabels = false;
            } else if (cursor.named(OWNERS)) {
                byte[] controller = controllerAmong(Arrays.copyOfRange(whole, value, cursor.position()));
                if (controller.length <= LONGEST_FIELD) {
                    separated(fields).write(whole, cursor.fieldStart(), value - cursor.fieldStart());
                    fields.writeBytes(controller);
                }
            }
        }
        ByteArrayOutputStream object = new ByteArrayOutputStream(fields.size() + 16);
        object.writeBytes(Cursor.name("{\"metadata\":{"));
        object.writeBytes(fields.toByteArray());
        object.writeBytes(Cursor.name("}}"));
        this.json = object.toByteArray();
        this.labelsKnown = allLabels;
        this.size = whole.length;
        this.digest = digest(whole);
    }

    /** Leaves aside the order of the top-level fields, and the apiVersion and kind, which the items of a list may lack. */
    static long digest(byte[] whole) {
        long digest = 0;
        Cursor cursor = new Cursor(whole, 0, whole.length);
        cursor.enter('{');
        while (cursor.nextField()) {
            cursor.skip();
            if (!cursor.named(API_VERSION) && !cursor.named(KIND)) {
                int length = cursor.position() - cursor.fieldStart();
                CRC32C crc = new CRC32C();
                crc.update(whole, cursor.fieldStart(), length);
                digest += ((long) length << Integer.SIZE) + crc.getValue();
            }
        }
        return digest;
    }

    private static byte[] controllerAmong(byte[] owners) {
        ArrayNode controlling = Json.object().arrayNode();
        Json.parse(owners)
                .valueStream()
                .filter(owner -> owner.path("controller").asBoolean(false))
                .forEach(controlling::add);
        return Json.bytes(controlling);
    }

    private static ByteArrayOutputStream separated(ByteArrayOutputStream fields) {
        if (fields.size() > 0) {
            fields.write(',');
        }
        return fields;
    }
}
