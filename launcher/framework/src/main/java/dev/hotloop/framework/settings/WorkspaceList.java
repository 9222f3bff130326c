package dev.hotloop.framework.settings;

import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

/**
 * The setting {@code workspaces} of Hotloop's own bundles. Its default is every workspace, so it is checked more strictly
 * than metatype can express, and a mistake must not fall back to that default.
 */
final class WorkspaceList {
    static final String KEY = "workspaces";
    static final String EXPECTED = "a list of lower-case paths such as root:shop, root:acme:*, or * alone";

    private static final Pattern SEPARATORS = Pattern.compile("[\\s,;\"'\u2018\u2019\u201c\u201d]+");
    private static final Pattern PATH = Pattern.compile("(?!:)[a-z0-9*:-]+(?<!:)");

    /** The key, or what a list needs in order to match a workspace under the root. */
    private static final Pattern SIGNS = Pattern.compile("(?i)workspace|\\broot\\b|\\*");

    private WorkspaceList() {}

    /** The patterns, or empty if the text is not what is {@link #EXPECTED}. */
    static Optional<List<String>> parse(String text) {
        List<String> patterns =
                SEPARATORS.splitAsStream(text).filter(item -> !item.isEmpty()).toList();
        // A stray space, as in "root:team- *", must not turn a pattern into every workspace.
        boolean strayStar = patterns.size() > 1 && patterns.stream().anyMatch(item -> item.matches("\\*+"));
        return Optional.of(patterns).filter(all -> !strayStar && all.stream().allMatch(PATH.asMatchPredicate()));
    }

    /** Whether a line that cannot be used may have been meant to set this key. */
    static boolean mayBeMeantBy(SettingsFile.Line line) {
        // In a UTF-16 file, every other byte of ASCII text is zero.
        return SIGNS.matcher(line.text().replace("\0", "")).find()
                || Spelling.nearest(line.key(), List.of(KEY)).isPresent();
    }
}
