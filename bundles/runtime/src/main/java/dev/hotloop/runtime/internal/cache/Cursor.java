package dev.hotloop.runtime.internal.cache;

import dev.hotloop.runtime.Json;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;

/**
 * Walks over JSON bytes without building anything, at any depth of nesting. It trusts the server to send well-formed
 * JSON; anything else ends in an {@link IllegalArgumentException}.
 */
final class Cursor {
    private final byte[] bytes;
    private final int end;
    private int at;
    private int nameStart;
    private int nameEnd;

    Cursor(byte[] bytes, int start, int end) {
        this.bytes = bytes;
        this.at = start;
        this.end = end;
    }

    /** A name to compare with {@link #named}. */
    static byte[] name(String name) {
        return name.getBytes(StandardCharsets.UTF_8);
    }

    byte[] bytes() {
        return bytes;
    }

    int position() {
        return at;
    }

    /** Where the current field began, at its opening quote. */
    int fieldStart() {
        return nameStart - 1;
    }

    /** Steps into the next value if it opens with that bracket, and skips it otherwise. */
    boolean enter(char bracket) {
        if (peek() != bracket) {
            skip();
            return false;
        }
        at++;
        return true;
    }

    /** Moves to the next field's value, or out of the object. */
    boolean nextField() {
        if (!nextItem()) {
            return false;
        }
        nameStart = at + 1;
        skipString();
        nameEnd = at - 1;
        if (peek() != ':') {
            throw malformed();
        }
        at++;
        return true;
    }

    /** Moves to the next item, or out of the list. */
    boolean nextItem() {
        byte next = peek();
        if (next == '}' || next == ']') {
            at++;
            return false;
        }
        if (next == ',') {
            at++;
            peek();
        }
        return true;
    }

    /** Steps into the next object, up to the value of that field. */
    boolean find(String field) {
        byte[] wanted = name(field);
        boolean object = enter('{');
        while (object && nextField()) {
            if (named(wanted)) {
                return true;
            }
            skip();
        }
        return false;
    }

    boolean named(byte[] name) {
        return nameEnd - nameStart == name.length && Arrays.equals(bytes, nameStart, nameEnd, name, 0, name.length);
    }

    /** The next value if it is a string, else empty. */
    String string() {
        if (peek() != '"') {
            skip();
            return "";
        }
        int start = at;
        skipString();
        String raw = new String(bytes, start + 1, at - start - 2, StandardCharsets.UTF_8);
        return raw.indexOf('\\') < 0 ? raw : Json.parse('"' + raw + '"').asString();
    }

    /** The next value as a whole number; 0 if it is none. */
    long number() {
        peek();
        int start = at;
        skip();
        long value = 0;
        for (int i = start; i < at; i++) {
            if (bytes[i] < '0' || bytes[i] > '9' || i - start >= 18) {
                return 0;
            }
            value = value * 10 + (bytes[i] - '0');
        }
        return value;
    }

    /** FNV-1a of the next value. */
    long digest() {
        peek();
        int start = at;
        skip();
        long digest = 0xcbf29ce484222325L;
        for (int i = start; i < at; i++) {
            digest = (digest ^ bytes[i]) * 0x100000001b3L;
        }
        return digest;
    }

    /** @return how many levels of objects and lists the value has */
    int skip() {
        byte first = peek();
        if (first == '"') {
            skipString();
        } else if (first == '{' || first == '[') {
            return skipNested();
        } else {
            int start = at;
            while (at < end && bytes[at] > ' ' && bytes[at] != ',' && bytes[at] != '}' && bytes[at] != ']') {
                at++;
            }
            if (at == start) {
                throw malformed();
            }
        }
        return 0;
    }

    /** The next byte that is no white space. */
    byte peek() {
        for (; at < end; at++) {
            if (bytes[at] < 0 || bytes[at] > ' ') {
                return bytes[at];
            }
        }
        throw malformed();
    }

    private int skipNested() {
        int depth = 0;
        int deepest = 0;
        while (at < end) {
            byte next = bytes[at];
            if (next == '"') {
                skipString();
                continue;
            }
            at++;
            if (next == '{' || next == '[') {
                deepest = Math.max(deepest, ++depth);
            } else if ((next == '}' || next == ']') && --depth == 0) {
                return deepest;
            }
        }
        throw malformed();
    }

    private void skipString() {
        for (int i = at + 1; i < end; i++) {
            if (bytes[i] == '"') {
                at = i + 1;
                return;
            }
            if (bytes[i] == '\\') {
                i++;
            }
        }
        throw malformed();
    }

    private static IllegalArgumentException malformed() {
        return new IllegalArgumentException("the server's answer is not whole JSON");
    }
}
