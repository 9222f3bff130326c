package dev.hotloop.runtime;

import java.util.Arrays;
import java.util.List;
import java.util.function.Predicate;

/**
 * A set of workspace paths, given as patterns in which {@code *} stands for any text, colons included. So
 * {@code root:beta:*} is everything below {@code root:beta}, but not that workspace itself.
 */
public record Workspaces(List<String> patterns) implements Predicate<String> {
    public static final Workspaces ALL = new Workspaces(List.of("*"));
    public static final Workspaces NONE = new Workspaces(List.of());

    public Workspaces {
        patterns = patterns.stream().map(String::trim).distinct().toList();
        for (String pattern : patterns) {
            if (!pattern.matches("[a-z0-9*:-]+")) {
                throw new IllegalArgumentException("'" + pattern
                        + "' is not a workspace pattern. Write a path such as root:shop, with * for any text,"
                        + " and commas between several.");
            }
        }
    }

    /** Reads patterns that are separated by commas. */
    public static Workspaces matching(String patterns) {
        return new Workspaces(Arrays.stream(patterns.split(",", -1))
                .filter(part -> !part.isBlank())
                .toList());
    }

    /** Whether one of the patterns is a lone {@code *}. */
    public boolean all() {
        return patterns.contains("*");
    }

    @Override
    public boolean test(String path) {
        for (String pattern : patterns) {
            if (matches(pattern, path)) {
                return true;
            }
        }
        return false;
    }

    @Override
    public String toString() {
        return String.join(",", patterns);
    }

    /** On a mismatch only the latest star takes one more character, which keeps the time quadratic at worst. */
    private static boolean matches(String pattern, String path) {
        int inPattern = 0;
        int inPath = 0;
        int star = -1;
        int resume = 0;
        while (inPath < path.length()) {
            if (inPattern < pattern.length() && pattern.charAt(inPattern) == '*') {
                star = inPattern++;
                resume = inPath;
            } else if (inPattern < pattern.length() && pattern.charAt(inPattern) == path.charAt(inPath)) {
                inPattern++;
                inPath++;
            } else if (star >= 0) {
                inPattern = star + 1;
                inPath = ++resume;
            } else {
                return false;
            }
        }
        return pattern.chars().skip(inPattern).allMatch(rest -> rest == '*');
    }
}
