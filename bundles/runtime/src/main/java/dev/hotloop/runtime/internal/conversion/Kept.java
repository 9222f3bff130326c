package dev.hotloop.runtime.internal.conversion;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.hotloop.runtime.Json;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.util.Base64;
import java.util.Comparator;
import java.util.Map;
import java.util.zip.GZIPInputStream;
import java.util.zip.GZIPOutputStream;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * The annotation in which an object keeps what its version cannot hold: a JSON object with a {@link Loss} for each other
 * version. A long one is {@code gzip:} and Base64.
 */
final class Kept {
    static final String ANNOTATION = "hotloop.dev/kept";
    /** The value that stands for values which did not fit. */
    static final String TOO_LARGE = "too-large";

    private static final String ZIPPED = "gzip:";
    private static final int LONGEST_PLAIN = 4096;
    /** Twice the largest object. */
    private static final int LONGEST = 6 << 20;
    /** The server's limit for all annotations of an object, less some room for those that kcp adds. */
    private static final int ROOM = (256 << 10) - 512;

    private Kept() {}

    /** Empty if there is none, or if someone has garbled it. */
    static ObjectNode read(String text) {
        try {
            JsonNode json = Json.parse(text.startsWith(ZIPPED) ? unzip(text) : text.getBytes(UTF_8));
            return json instanceof ObjectNode object ? object : Json.object();
        } catch (IOException | IllegalArgumentException | JacksonException garbled) {
            return Json.object();
        }
    }

    static String write(ObjectNode kept) {
        byte[] json = Json.bytes(kept);
        if (json.length <= LONGEST_PLAIN) {
            return new String(json, UTF_8);
        }
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (OutputStream out = new GZIPOutputStream(bytes)) {
            out.write(json);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return ZIPPED + Base64.getEncoder().encodeToString(bytes.toByteArray());
    }

    static boolean fits(ObjectNode annotations) {
        return annotations.propertyStream().mapToLong(Kept::size).sum() <= ROOM;
    }

    /** Marks an object that is only for reading. Its largest other annotations make room for the mark if they must. */
    static void markTooLarge(ObjectNode annotations) {
        annotations.put(ANNOTATION, TOO_LARGE);
        annotations
                .propertyStream()
                .filter(annotation -> !annotation.getKey().startsWith("hotloop.dev/"))
                .sorted(Comparator.comparingLong(Kept::size).reversed())
                .map(Map.Entry::getKey)
                .toList()
                .stream()
                .takeWhile(name -> !fits(annotations))
                .forEach(annotations::remove);
    }

    private static long size(Map.Entry<String, JsonNode> annotation) {
        return (annotation.getKey() + annotation.getValue().asString("")).getBytes(UTF_8).length;
    }

    private static byte[] unzip(String text) throws IOException {
        byte[] zipped = Base64.getDecoder().decode(text.substring(ZIPPED.length()));
        try (InputStream in = new GZIPInputStream(new ByteArrayInputStream(zipped))) {
            return in.readNBytes(LONGEST);
        }
    }
}
