package dev.hotloop.framework.settings;

import dev.hotloop.framework.settings.SettingsFile.Line;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * What a file means. A file without mistakes replaces the last good values. One with a mistake only adds its good lines
 * to them, because the bad line may have been meant for any key. If it may have been meant for {@code workspaces}, and
 * that key has no good value, no workspace is served.
 *
 * @param good the values to store as the last good ones, as text
 * @param typed the values to apply, in their declared types
 * @param problems each names the file, and the line if there is one
 */
record CheckedSettings(Map<String, String> good, Map<String, Object> typed, List<String> problems) {

    /** @param place {@code :LINE}, or empty for the whole file */
    private record Mistake(String place, String message, boolean mayBeWorkspaces) {}

    /** Without a schema, any key and value is accepted. */
    static CheckedSettings of(SettingsFile file, @Nullable Schema schema, Map<String, String> lastGood) {
        String text = file.text();
        if (text == null) {
            return rejected(file, "this file cannot be read; it must be readable and under 1 MiB", schema, lastGood);
        }
        if (text.contains("\0")) {
            return rejected(file, "this file is not UTF-8, and may be UTF-16; save it as UTF-8", schema, lastGood);
        }
        List<Mistake> mistakes = new ArrayList<>();
        Map<String, Line> accepted = new HashMap<>();
        Set<String> contradicted = new HashSet<>();
        for (Line line : file.lines()) {
            Optional<String> fault = fault(line, schema);
            String key = Optional.ofNullable(schema)
                    .flatMap(declared -> declared.setting(line.key()))
                    .map(Setting::key)
                    .orElse(line.key());
            Line earlier = fault.isEmpty() ? accepted.putIfAbsent(key, line) : null;
            if (earlier != null && !earlier.value().equals(line.value())) {
                fault = Optional.of(key + " has another value on line " + earlier.number() + "; remove one of them");
                contradicted.add(key);
            }
            fault.ifPresent(message ->
                    mistakes.add(new Mistake(":" + line.number(), message, WorkspaceList.mayBeMeantBy(line))));
        }
        accepted.keySet().removeAll(contradicted);

        Map<String, String> values = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        values.putAll(mistakes.isEmpty() ? Map.of() : lastGood);
        accepted.forEach((key, line) -> values.put(key, line.value()));
        return of(file, schema, values, mistakes);
    }

    /** For a file of which no line can be used. */
    static CheckedSettings rejected(
            SettingsFile file, String message, @Nullable Schema schema, Map<String, String> lastGood) {
        boolean mayBeWorkspaces = file.text() == null || file.lines().stream().anyMatch(WorkspaceList::mayBeMeantBy);
        return of(file, schema, lastGood, List.of(new Mistake("", message, mayBeWorkspaces)));
    }

    private static CheckedSettings of(
            SettingsFile file, @Nullable Schema schema, Map<String, String> values, List<Mistake> mistakes) {
        Map<String, Object> typed = new HashMap<>(schema == null ? values : Map.of());
        boolean servesNothing = false;
        if (schema != null) {
            // A last good value that a newer schema no longer allows is left out.
            values.forEach((key, text) -> schema.setting(key)
                    .flatMap(setting -> setting.convert(text))
                    .ifPresent(value -> typed.put(key, value)));
            Optional<Object> none = schema.setting(WorkspaceList.KEY)
                    .filter(Setting::workspaceList)
                    .flatMap(setting -> setting.convert(""));
            servesNothing = none.isPresent()
                    && mistakes.stream().anyMatch(Mistake::mayBeWorkspaces)
                    && typed.putIfAbsent(WorkspaceList.KEY, none.get()) == null;
        }
        List<String> problems = new ArrayList<>();
        for (Mistake mistake : mistakes) {
            String effect = servesNothing && mistake.mayBeWorkspaces()
                    ? "no workspace is served until this is corrected"
                    : "the last good values stay";
            problems.add("etc/" + file.name() + mistake.place() + ": " + mistake.message() + " (" + effect + ")");
        }
        return new CheckedSettings(values, typed, problems);
    }

    private static Optional<String> fault(Line line, @Nullable Schema schema) {
        if (line.key().isEmpty()) {
            return Optional.of("this is not a setting; write key = value, or begin with #");
        }
        if ((line.key() + line.value()).contains("\ufffd")) {
            return Optional.of("this line is not UTF-8; save the file as UTF-8");
        }
        if (schema == null) {
            return Optional.empty();
        }
        Optional<Setting> setting = schema.setting(line.key());
        if (setting.isEmpty()) {
            List<String> keys = schema.settings().stream().map(Setting::key).toList();
            String advice = Spelling.nearest(line.key(), keys)
                    .map(key -> "did you mean " + key + "?")
                    .orElse("choose from " + String.join(", ", keys));
            return Optional.of("there is no setting '" + line.key() + "'; " + advice);
        }
        return setting.filter(known -> known.convert(line.value()).isEmpty())
                .map(known -> known.key() + " must be " + known.expected() + ", not '" + line.value() + "'");
    }
}
