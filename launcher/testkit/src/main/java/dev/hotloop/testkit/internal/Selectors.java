package dev.hotloop.testkit.internal;

import java.util.List;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import tools.jackson.databind.JsonNode;

/** The label and field selectors of a list or watch. */
final class Selectors {
    private static final Pattern REQUIREMENT =
            Pattern.compile("(!?)\\s*([\\w./-]+)\\s*(?:(==?|!=)\\s*([^\\s()]*)|\\s(in|notin)\\s*\\((.*)\\))?");

    private Selectors() {}

    static Predicate<JsonNode> of(String labels, String fields) {
        return parse(labels, key -> "/metadata/labels/" + key.replace("/", "~1"), false)
                .and(parse(fields, key -> "/" + key.replace('.', '/'), true));
    }

    /** @param absentIsEmpty whether a missing value equals the empty one */
    private static Predicate<JsonNode> parse(String selector, Function<String, String> pointer, boolean absentIsEmpty) {
        Predicate<JsonNode> all = object -> true;
        for (String text : selector.isBlank() ? new String[0] : selector.split(",(?![^(]*\\))", -1)) {
            Matcher parts = REQUIREMENT.matcher(text.strip());
            if (!parts.matches()) {
                throw new Refusal(400, "BadRequest", "unable to parse the selector " + selector);
            }
            String at = pointer.apply(parts.group(2));
            boolean negated =
                    !parts.group(1).isEmpty() || "!=".equals(parts.group(3)) || "notin".equals(parts.group(5));
            String listed = parts.group(3) != null ? parts.group(4) : parts.group(6);
            List<String> values = listed == null ? null : List.of(listed.strip().split("\\s*,\\s*", -1));
            all = all.and(object -> {
                JsonNode value = object.at(at);
                boolean present = absentIsEmpty || !value.isMissingNode();
                return negated != (present && (values == null || values.contains(value.asString(""))));
            });
        }
        return all;
    }
}
