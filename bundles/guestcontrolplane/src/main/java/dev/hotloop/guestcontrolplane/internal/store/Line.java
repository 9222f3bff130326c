package dev.hotloop.guestcontrolplane.internal.store;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.hotloop.contracts.guest.RequesterEvent;
import dev.hotloop.runtime.Json;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.core.ObjectReadContext;
import tools.jackson.core.StreamReadConstraints;
import tools.jackson.core.json.JsonFactory;

/**
 * One line of a queue file. A record is carried as text and never as a tree, since it is signed and addressed by its
 * content: its numbers, escapes and key order must stay as they are.
 */
sealed interface Line {
    int FORMAT = 1;
    int MAX_BYTES = 64 * 1024;

    /** The size of a line is the only limit, so that whatever was accepted can be read. */
    JsonFactory JSON = JsonFactory.builder()
            .streamReadConstraints(StreamReadConstraints.builder()
                    .maxNestingDepth(MAX_BYTES)
                    .maxNumberLength(MAX_BYTES)
                    .maxNameLength(MAX_BYTES)
                    .build())
            .build();

    /** Without the newline. */
    String text();

    /** The first line. {@code lastSeq} is the last number given out by then, which the history may no longer show. */
    record Header(long format, String vm, String uid, long lastSeq) implements Line {
        @Override
        public String text() {
            return "{\"format\":" + format + ",\"vm\":" + quoted(vm) + ",\"uid\":" + quoted(uid) + ",\"lastSeq\":"
                    + lastSeq + "}";
        }
    }

    /** An event. Its record is empty once it is acknowledged. */
    record Entry(long seq, String uri, String cid, String record) implements Line {
        /**
         * The entry for an event, with the longest number there is.
         *
         * @throws IllegalArgumentException unless its line would be read back exactly
         */
        static Entry checked(RequesterEvent event, int recordBytes) {
            int size = event.record().getBytes(UTF_8).length;
            if (size > recordBytes) {
                throw new IllegalArgumentException("The record has " + size + " bytes, and the limit is " + recordBytes
                        + ". Send a smaller one, or raise the setting recordBytes.");
            }
            if (!isJson(event.record())) {
                throw new IllegalArgumentException("The record is not JSON. Send exactly one JSON value.");
            }
            Entry entry = new Entry(Long.MAX_VALUE, event.uri(), event.cid(), compact(event.record()));
            if (!UTF_8.newEncoder().canEncode(entry.uri + " " + entry.cid + " " + entry.record)) {
                throw new IllegalArgumentException("The event holds half a surrogate pair. Send well-formed Unicode.");
            }
            int line = entry.text().getBytes(UTF_8).length;
            if (line >= MAX_BYTES) {
                throw new IllegalArgumentException("Record, uri and cid take " + line
                        + " bytes when stored, and must stay" + " under " + MAX_BYTES + ". Send a smaller event.");
            }
            return entry;
        }

        boolean pending() {
            return !record.isEmpty();
        }

        Entry numbered(long number) {
            return new Entry(number, uri, cid, record);
        }

        Entry acknowledged() {
            return new Entry(seq, uri, cid, "");
        }

        @Override
        public String text() {
            return "{\"seq\":" + seq + ",\"uri\":" + quoted(uri) + ",\"cid\":" + quoted(cid)
                    + (pending() ? ",\"record\":" + record : "") + "}";
        }
    }

    /** Empty if the text is neither a header nor an entry. */
    static Optional<Line> parse(String text) {
        Map<String, String> strings = new HashMap<>();
        Map<String, Long> numbers = new HashMap<>();
        String record = "";
        try (JsonParser parser = JSON.createParser(ObjectReadContext.empty(), text.toCharArray())) {
            if (parser.nextToken() != JsonToken.START_OBJECT) {
                return Optional.empty();
            }
            while (parser.nextToken() == JsonToken.PROPERTY_NAME) {
                String field = parser.currentName();
                JsonToken value = parser.nextToken();
                if (field.equals("record")) {
                    record = rawValue(parser, text);
                } else if (value == JsonToken.VALUE_STRING) {
                    strings.put(field, parser.getString());
                } else if (value == JsonToken.VALUE_NUMBER_INT) {
                    numbers.put(field, parser.getLongValue());
                } else {
                    parser.skipChildren();
                }
            }
            if (parser.nextToken() != null) {
                return Optional.empty();
            }
        } catch (JacksonException e) {
            return Optional.empty();
        }
        String uri = strings.getOrDefault("uri", "");
        if (!uri.isEmpty()) {
            return Optional.of(
                    new Entry(numbers.getOrDefault("seq", 0L), uri, strings.getOrDefault("cid", ""), record));
        }
        return Optional.ofNullable(numbers.get("format"))
                .map(format -> new Header(
                        format,
                        strings.getOrDefault("vm", ""),
                        strings.getOrDefault("uid", ""),
                        numbers.getOrDefault("lastSeq", 0L)));
    }

    private static String rawValue(JsonParser parser, String text) {
        JsonToken first = parser.currentToken();
        if (first.isScalarValue() && first != JsonToken.VALUE_STRING) {
            return parser.getString();
        }
        int start = (int) parser.currentTokenLocation().getCharOffset();
        parser.skipChildren();
        parser.finishToken();
        return text.substring(start, (int) parser.currentLocation().getCharOffset());
    }

    private static boolean isJson(String text) {
        try (JsonParser parser = JSON.createParser(ObjectReadContext.empty(), text.toCharArray())) {
            if (parser.nextToken() == null) {
                return false;
            }
            parser.skipChildren();
            return parser.nextToken() == null;
        } catch (JacksonException e) {
            return false;
        }
    }

    /** Takes the whitespace between the tokens out of valid JSON. */
    private static String compact(String json) {
        StringBuilder out = new StringBuilder(json.length());
        boolean inString = false;
        boolean escaped = false;
        for (int i = 0; i < json.length(); i++) {
            char c = json.charAt(i);
            if (inString || c > ' ') {
                out.append(c);
            }
            inString ^= c == '"' && !escaped;
            escaped = c == '\\' && !escaped;
        }
        return out.toString();
    }

    private static String quoted(String text) {
        return new String(Json.bytes(Json.object().stringNode(text)), UTF_8);
    }
}
