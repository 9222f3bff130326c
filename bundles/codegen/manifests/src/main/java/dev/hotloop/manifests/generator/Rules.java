package dev.hotloop.manifests.generator;

import dev.hotloop.manifests.ManifestException;
import dev.hotloop.runtime.schema.Immutable;
import dev.hotloop.runtime.schema.Rule;
import java.lang.reflect.AnnotatedElement;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Writes {@link Rule} and {@link Immutable} into a schema, as CEL rules. */
final class Rules {
    static final String KEY = "x-kubernetes-validations";

    private static final String UNCHANGED = "self == oldSelf";
    private static final String IMMUTABLE = "is immutable";
    private static final String RESERVED = "true|false|null|in|as|break|const|continue|else|for|function|if|import|let"
            + "|loop|package|namespace|return|var|void|while";

    private Rules() {}

    /** @param element a record or one of its components */
    static void add(AnnotatedElement element, ObjectNode schema, String where) {
        for (Rule rule : element.getAnnotationsByType(Rule.class)) {
            if (rule.message().strip().lines().count() > 1) {
                throw new ManifestException(where + " has a @Rule whose message has several lines; make it one");
            }
            String condition = rule.value().strip();
            // The server wants a message for a rule of several lines.
            String fallback = condition.lines().count() > 1 ? "failed rule: " + condition.replaceAll("\\s+", " ") : "";
            add(
                    schema,
                    condition,
                    rule.message().isBlank() ? fallback : rule.message().strip());
        }
        if (element.isAnnotationPresent(Immutable.class)) {
            if (!schema.has("type")) {
                throw new ManifestException(where + " is @Immutable, but the server cannot compare a JsonNode;"
                        + " give the field another type");
            }
            add(schema, UNCHANGED, IMMUTABLE);
        }
    }

    /**
     * The server checks a field's own rules only while it has both an old and a new value. So each object on the way to an
     * immutable field gets a rule that the field neither comes nor goes, wherever that way is optional.
     */
    static void guardImmutableFields(ObjectNode kind) {
        guard(kind, true, false);
    }

    /** As a rule must spell the name of a field. */
    static String escaped(String name) {
        return name.matches(RESERVED)
                ? "__" + name + "__"
                : name.replace("__", "__underscores__")
                        .replace(".", "__dot__")
                        .replace("-", "__dash__")
                        .replace("/", "__slash__");
    }

    /** Returns the paths of the immutable fields below the schema that are in no list or map. */
    private static List<List<String>> guard(JsonNode schema, boolean top, boolean inStatus) {
        Stream.of("items", "additionalProperties")
                .filter(schema::has)
                .forEach(entries -> guard(schema.path(entries), false, inStatus));
        List<List<String>> paths = new ArrayList<>();
        schema.path("properties").forEachEntry((name, field) -> {
            boolean status = inStatus || (top && name.equals("status"));
            boolean optional = !field.has("default") && !OpenApi.requires(schema, name);
            for (List<String> rest : isImmutable(field) ? List.of(List.<String>of()) : guard(field, false, status)) {
                List<String> path =
                        Stream.concat(Stream.of(name), rest.stream()).toList();
                paths.add(path);
                if (optional) {
                    add(
                            (ObjectNode) schema,
                            status
                                    ? "!" + has("oldSelf", path) + " || " + has("self", path)
                                    : has("self", path) + " == " + has("oldSelf", path),
                            String.join(".", path) + " " + IMMUTABLE);
                }
            }
        });
        return paths;
    }

    private static boolean isImmutable(JsonNode field) {
        return field.path(KEY)
                .valueStream()
                .anyMatch(rule -> rule.path("rule").asString().equals(UNCHANGED)
                        && rule.path("message").asString("").equals(IMMUTABLE));
    }

    private static String has(String variable, List<String> path) {
        List<String> steps = path.stream().map(Rules::escaped).toList();
        return IntStream.rangeClosed(1, steps.size())
                .mapToObj(length -> "has(" + variable + "." + String.join(".", steps.subList(0, length)) + ")")
                .collect(Collectors.joining(" && ", "(", ")"));
    }

    private static void add(ObjectNode schema, String condition, String message) {
        ObjectNode rule = schema.withArrayProperty(KEY).addObject().put("rule", condition);
        if (!message.isEmpty()) {
            rule.put("message", message);
        }
    }
}
