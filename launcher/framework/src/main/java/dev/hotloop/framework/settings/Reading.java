package dev.hotloop.framework.settings;

import dev.hotloop.framework.settings.SettingsFile.Entry;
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
 * What a file means. A faultless file replaces the values before it. One with a fault only adds its good lines to them,
 * because the faulty line may have been meant for any key.
 *
 * @param values as text, by the declared spelling of their keys
 * @param problems each begins with its line number
 */
record Reading(Map<String, String> values, List<String> problems) {

    /** Without a schema any key and value is taken. */
    static Reading of(SettingsFile file, @Nullable Schema schema, Map<String, String> lastGood) {
        Map<Integer, String> problems = new TreeMap<>();
        file.malformed()
                .forEach(line -> problems.put(line, "this is not a setting; write key = value, or begin with #"));

        Map<String, Entry> good = new HashMap<>();
        Set<String> contradicted = new HashSet<>();
        for (Entry entry : file.entries()) {
            Optional<String> fault = schema == null ? Optional.empty() : fault(entry, schema);
            if (fault.isPresent()) {
                problems.put(entry.line(), fault.get());
                continue;
            }
            String key = schema == null
                    ? entry.key()
                    : schema.setting(entry.key()).orElseThrow().key();
            Entry earlier = good.putIfAbsent(key, entry);
            if (earlier != null && !earlier.value().equals(entry.value())) {
                problems.put(
                        entry.line(), key + " has another value on line " + earlier.line() + "; remove one of them");
                contradicted.add(key);
            }
        }
        good.keySet().removeAll(contradicted);

        Map<String, String> values = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        if (!problems.isEmpty()) {
            values.putAll(lastGood);
        }
        good.forEach((key, entry) -> values.put(key, entry.value()));
        List<String> lines = new ArrayList<>();
        problems.forEach((line, problem) -> lines.add(line + ": " + problem));
        return new Reading(values, lines);
    }

    /** The values in their declared types. A last good value that a newer schema no longer allows is left out. */
    Map<String, Object> typed(@Nullable Schema schema) {
        if (schema == null) {
            return Map.copyOf(values);
        }
        Map<String, Object> typed = new HashMap<>();
        values.forEach((key, text) -> schema.setting(key)
                .flatMap(setting -> setting.convert(text))
                .ifPresent(value -> typed.put(key, value)));
        return typed;
    }

    private static Optional<String> fault(Entry entry, Schema schema) {
        Optional<Setting> setting = schema.setting(entry.key());
        if (setting.isEmpty()) {
            List<String> keys = schema.settings().stream().map(Setting::key).toList();
            return Optional.of("there is no setting '" + entry.key() + "'; " + Spelling.advice(entry.key(), keys));
        }
        return setting.filter(known -> known.convert(entry.value()).isEmpty())
                .map(known -> known.key() + " must be " + known.expected() + ", not '" + entry.value() + "'");
    }
}
