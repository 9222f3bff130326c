package dev.hotloop.runtime.internal.plan;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.hotloop.runtime.ApiException;
import dev.hotloop.runtime.Json;
import dev.hotloop.runtime.admin.Plan;
import dev.hotloop.runtime.internal.cache.Stored;
import dev.hotloop.runtime.internal.client.Recording;
import java.util.ArrayList;
import java.util.Base64;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** Turns what one object's reconciles did into text of bounded size, without the values of the Secrets that they saw. */
final class Display {
    static final String HIDDEN = "(hidden)";

    private static final int MOST_FIELDS = 200;
    private static final int LONGEST_VALUE = 400;
    private static final int CONTEXT = 40;
    /** A shorter value occurs in other words by chance, so it is hidden only where it stands alone. */
    private static final int DISTINCTIVE = 4;

    private static final String LAST_APPLIED = "kubectl.kubernetes.io/last-applied-configuration";

    /** Longest first, so that a value which contains another is hidden whole. */
    private final Set<String> values =
            new TreeSet<>(Comparator.comparingInt(String::length).reversed().thenComparing(Comparator.naturalOrder()));

    Display(List<Stored> secrets) {
        for (Stored secret : secrets) {
            try {
                secret.tree().path("data").forEach(encoded -> learn(encoded.asString("")));
            } catch (ApiException.Invalid unreadable) {
                // The controller could not read it either.
            }
        }
        values.remove("");
    }

    private void learn(String encoded) {
        values.add(encoded);
        try {
            String plain = new String(Base64.getDecoder().decode(encoded), UTF_8);
            List<String> forms =
                    new ArrayList<>(plain.lines().map(String::strip).toList());
            // A brace on a line of its own is not worth hiding everywhere.
            forms.removeIf(line -> line.length() < DISTINCTIVE);
            forms.add(plain.strip());
            for (String form : forms) {
                String quoted = Json.tree(form).toString();
                values.add(form);
                values.add(quoted.substring(1, quoted.length() - 1));
            }
        } catch (IllegalArgumentException notBase64) {
            // It is hidden as it was written.
        }
    }

    String hide(String text) {
        String hidden = text;
        for (String value : values) {
            if (hidden.contains(value)) {
                hidden = value.length() >= DISTINCTIVE
                        ? hidden.replace(value, HIDDEN)
                        : hidden.replaceAll("(?<!\\p{Alnum})" + Pattern.quote(value) + "(?!\\p{Alnum})", HIDDEN);
            }
        }
        return hidden;
    }

    List<Plan.Field> fields(Effect effect) {
        boolean secret = Recording.isSecret(effect.resource());
        List<Plan.Field> shown = new ArrayList<>();
        effect.fields().entrySet().stream().limit(MOST_FIELDS).forEach(field -> {
            String path = field.getKey();
            boolean whole = secret && (path.matches("(?s)(data|stringData)\\b.*") || path.contains(LAST_APPLIED));
            String before = text(field.getValue().before(), whole);
            String after = text(field.getValue().after(), whole);
            int from = Math.max(0, firstDifference(before, after) - CONTEXT);
            shown.add(new Plan.Field(secret ? path : hide(path), shorten(before, from), shorten(after, from)));
        });
        int more = effect.fields().size() - shown.size();
        if (more > 0) {
            shown.add(new Plan.Field("and " + more + " more fields", null, null));
        }
        return shown;
    }

    private @Nullable String text(JsonNode value, boolean wholeIsSecret) {
        return value.isMissingNode() ? null : wholeIsSecret ? HIDDEN : hide(value.toString());
    }

    private static int firstDifference(@Nullable String one, @Nullable String other) {
        int at = 0;
        while (one != null
                && other != null
                && at < Math.min(one.length(), other.length())
                && one.charAt(at) == other.charAt(at)) {
            at++;
        }
        return at;
    }

    private static @Nullable String shorten(@Nullable String text, int from) {
        if (text == null || text.length() <= LONGEST_VALUE) {
            return text;
        }
        int to = Math.min(text.length(), from + LONGEST_VALUE);
        return (from > 0 ? "..." : "") + text.substring(from, to) + (to < text.length() ? "..." : "");
    }
}
