package dev.hotloop.framework.settings;

import java.util.Collection;
import java.util.Comparator;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.IntStream;

/** Guesses which name a mistyped one was meant to be. */
final class Spelling {
    private static final int MAX_EDITS = 2;

    private Spelling() {}

    static String advice(String typed, Collection<String> names) {
        return nearest(typed, names)
                .map(name -> "did you mean " + name + "?")
                .orElseGet(() -> "choose from " + String.join(", ", names));
    }

    static Optional<String> nearest(String typed, Collection<String> names) {
        String wanted = letters(typed);
        return names.stream()
                .filter(name -> distance(wanted, letters(name)) <= MAX_EDITS)
                .min(Comparator.comparingInt(name -> distance(wanted, letters(name))));
    }

    private static String letters(String name) {
        return name.toLowerCase(Locale.ROOT).replaceAll("[-_.]", "");
    }

    /** The Levenshtein distance. */
    private static int distance(String a, String b) {
        int[] row = IntStream.rangeClosed(0, b.length()).toArray();
        for (int i = 1; i <= a.length(); i++) {
            int diagonal = row[0];
            row[0] = i;
            for (int j = 1; j <= b.length(); j++) {
                int replaced = diagonal + (a.charAt(i - 1) == b.charAt(j - 1) ? 0 : 1);
                diagonal = row[j];
                row[j] = Math.min(replaced, Math.min(row[j], row[j - 1]) + 1);
            }
        }
        return row[b.length()];
    }
}
