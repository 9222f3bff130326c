package dev.hotloop.framework.settings;

import java.util.Collection;
import java.util.Comparator;
import java.util.Locale;
import java.util.Optional;
import org.jline.utils.Levenshtein;

/** Guesses which name a mistyped one was meant to be. */
final class Spelling {
    private static final int MAX_EDITS = 2;

    private Spelling() {}

    static Optional<String> nearest(String typed, Collection<String> names) {
        String wanted = letters(typed);
        return names.stream()
                .filter(name -> Levenshtein.distance(wanted, letters(name)) <= MAX_EDITS)
                .min(Comparator.comparingInt(name -> Levenshtein.distance(wanted, letters(name))));
    }

    private static String letters(String name) {
        return name.toLowerCase(Locale.ROOT).replaceAll("[-_.]", "");
    }
}
