package dev.hotloop.runtime.internal.cache;

import java.nio.ByteBuffer;
import java.util.Arrays;

/**
 * Sample objects of one kind, against which others are packed: what an object has in common with the samples is replaced
 * by its place in them. Immutable.
 *
 * <p>A packed object is its length, and then pieces. A piece is the length of some literal bytes, those bytes, and the
 * place and length of a run of the samples. Each number takes two bytes. Only the heap ever holds this format.
 */
final class Dictionary {
    /** The most bytes of the samples, and of an object that is packed. */
    static final int LONGEST = Character.MAX_VALUE;

    private static final int PIECE = 3 * Character.BYTES;
    private static final int HASH_BITS = 13;
    private static final int STEP_GROWS_AFTER = 32;

    private final byte[] samples;
    /** By the hash of eight bytes, the first place in the samples with that hash. */
    private final char[] places = new char[1 << HASH_BITS];

    /** @param samples at least eight bytes */
    Dictionary(byte[] samples) {
        this.samples = samples;
        ByteBuffer words = ByteBuffer.wrap(samples);
        for (int place = samples.length - Long.BYTES; place >= 0; place--) {
            places[hash(words.getLong(place))] = (char) place;
        }
    }

    /** The result is longer than the JSON if they have nothing in common. */
    byte[] pack(byte[] json) {
        ByteBuffer words = ByteBuffer.wrap(json);
        ByteBuffer known = ByteBuffer.wrap(samples);
        // A run is longer than the numbers of its piece, so only the last piece adds to the length.
        ByteBuffer packed =
                ByteBuffer.allocate(Character.BYTES + json.length + PIECE).putChar((char) json.length);
        int done = 0;
        for (int at = 0; at <= json.length - Long.BYTES; ) {
            long word = words.getLong(at);
            int place = places[hash(word)];
            if (known.getLong(place) != word) {
                // Steps grow in text that matches nothing, such as a key. A match then reaches back to its start.
                at += 1 + (at - done) / STEP_GROWS_AFTER;
                continue;
            }
            while (at > done && place > 0 && json[at - 1] == samples[place - 1]) {
                at--;
                place--;
            }
            int differs = Arrays.mismatch(json, at, json.length, samples, place, samples.length);
            int run = differs < 0 ? json.length - at : differs;
            piece(packed, json, done, at).putChar((char) place).putChar((char) run);
            at += run;
            done = at;
        }
        piece(packed, json, done, json.length).putInt(0);
        return Arrays.copyOf(packed.array(), packed.position());
    }

    byte[] unpack(byte[] packed) {
        ByteBuffer pieces = ByteBuffer.wrap(packed);
        ByteBuffer json = ByteBuffer.allocate(pieces.getChar());
        while (pieces.hasRemaining()) {
            int literal = pieces.getChar();
            json.put(packed, pieces.position(), literal);
            pieces.position(pieces.position() + literal);
            json.put(samples, pieces.getChar(), pieces.getChar());
        }
        return json.array();
    }

    /** The length of what {@link #unpack} returns. */
    static int lengthOf(byte[] packed) {
        return ByteBuffer.wrap(packed).getChar();
    }

    private static ByteBuffer piece(ByteBuffer packed, byte[] json, int from, int to) {
        return packed.putChar((char) (to - from)).put(json, from, to - from);
    }

    private static int hash(long word) {
        return (int) ((word * 0x9e3779b97f4a7c15L) >>> (Long.SIZE - HASH_BITS));
    }
}
