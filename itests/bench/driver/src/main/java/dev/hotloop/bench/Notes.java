package dev.hotloop.bench;

import java.util.Random;

/** The ballast of an object. Each has other random letters, so that no cache gains by sharing or compressing it. */
final class Notes {
    private static final int LENGTH = 420;
    private static final int OFFSETS = 1 << 22;
    private static final String TEXT = new Random(1)
            .ints(OFFSETS + LENGTH, 'a', 'z' + 1)
            .collect(StringBuilder::new, StringBuilder::appendCodePoint, StringBuilder::append)
            .toString();

    private Notes() {}

    static String of(int workspace, int index) {
        int from = Math.floorMod(workspace * 1_000_003L + index * 421L, OFFSETS);
        return TEXT.substring(from, from + LENGTH);
    }
}
