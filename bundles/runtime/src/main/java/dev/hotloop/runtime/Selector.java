package dev.hotloop.runtime;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/**
 * Which objects a list or a watch is about: those that meet all the terms. Two selectors with the same terms are equal,
 * however they were written.
 */
public record Selector(List<Term> terms) {
    public static final Selector ALL = new Selector(List.of());

    private static final String NAME = "[A-Za-z0-9](?:[A-Za-z0-9._-]{0,61}[A-Za-z0-9])?";
    private static final String KEY = "(?:[a-z0-9](?:[a-z0-9.-]{0,251}[a-z0-9])?/)?" + NAME;
    private static final Pattern LABEL_KEY = Pattern.compile(KEY);
    private static final Pattern LABEL_VALUE = Pattern.compile("(?:" + NAME + ")?");
    private static final Pattern EXISTS = Pattern.compile("(!?)\\s*(" + KEY + ")");
    private static final Pattern EQUALS = Pattern.compile("([^\\s!=]+)\\s*(!=|==?)([^=]*)");
    private static final Pattern IN = Pattern.compile("(" + KEY + ")\\s+(in|notin)\\s*\\((\\s*[^\\s)][^)]*)\\)");

    /** What a term looks at. */
    public enum Subject {
        LABEL,
        FIELD,
        /** The UID of the controlling owner. */
        CONTROLLER
    }

    /**
     * Holds if the subject has one of the values or, if none is given, any value.
     *
     * @param key the label's name, the field's path, or the owner's namespace
     */
    public record Term(Subject subject, String key, boolean negated, List<String> values) {
        public Term {
            values = values.stream().distinct().sorted().toList();
        }

        /** @param value null if the object has none */
        public boolean holdsFor(@Nullable String value) {
            return (value != null && (values.isEmpty() || values.contains(value))) != negated;
        }

        @Override
        public String toString() {
            String name = subject == Subject.CONTROLLER ? "controller" : key;
            if (values.isEmpty()) {
                return (negated ? "!" : "") + name;
            }
            return values.size() == 1
                    ? name + (negated ? "!=" : "=") + values.get(0)
                    : name + (negated ? " notin (" : " in (") + String.join(",", values) + ")";
        }

        private @Nullable String valueIn(JsonNode object) {
            return switch (subject) {
                case LABEL -> object.at("/metadata/labels").path(key).asString(null);
                case FIELD -> object.at("/" + key.replace('.', '/')).asString("");
                case CONTROLLER ->
                    object.at("/metadata/ownerReferences")
                            .valueStream()
                            .filter(owner -> owner.path("controller").asBoolean(false))
                            .map(owner -> owner.path("uid").asString(""))
                            .findFirst()
                            .orElse(null);
            };
        }
    }

    public Selector {
        terms = terms.stream()
                .distinct()
                .sorted(Comparator.comparing(Term::subject).thenComparing(Term::toString))
                .toList();
    }

    /**
     * A label selector as kubectl takes it, such as {@code "app=db, tier in (gold, silver), !paused"}. For values that a
     * tenant wrote, use {@link #labels(Map)}.
     *
     * @throws IllegalArgumentException if it is malformed
     */
    public static Selector labels(String selector) {
        return parse(
                selector, Selector::labelTerm, "key=value, key!=value, key in (a,b), key notin (a,b), key or !key");
    }

    /** The objects that have all these labels. */
    public static Selector labels(Map<String, String> labels) {
        return new Selector(labels.entrySet().stream()
                .map(label -> new Term(Subject.LABEL, label.getKey(), false, List.of(label.getValue())))
                .toList());
    }

    /**
     * A field selector, such as {@code "type=kubernetes.io/tls"}. Every kind has {@code metadata.name} and
     * {@code metadata.namespace}; the server refuses other fields unless the kind can be selected by them.
     *
     * @throws IllegalArgumentException if it is malformed
     */
    public static Selector fields(String selector) {
        return parse(selector, text -> equality(Subject.FIELD, text), "field=value or field!=value");
    }

    public static Selector namespace(String namespace) {
        return new Selector(List.of(new Term(Subject.FIELD, "metadata.namespace", false, List.of(namespace))));
    }

    /** The children of an object that was read from the server: those of which it is the controlling owner. */
    public static Selector controlledBy(Object owner) {
        String namespace = Objects.requireNonNullElse(Meta.of(owner).namespace(), "");
        return new Selector(List.of(new Term(
                Subject.CONTROLLER, namespace, false, List.of(Owner.of(owner).uid()))));
    }

    public Selector and(Selector other) {
        return new Selector(Stream.concat(terms.stream(), other.terms.stream()).toList());
    }

    /** A field that the object lacks counts as empty. */
    public boolean matches(JsonNode object) {
        return terms.stream().allMatch(term -> term.holdsFor(term.valueIn(object)));
    }

    /** For a request's {@code labelSelector}. It leaves out terms whose text no label can have. */
    public String labelQuery() {
        return terms.stream()
                .filter(term -> term.subject == Subject.LABEL && isWellFormed(term))
                .map(Term::toString)
                .collect(Collectors.joining(","));
    }

    /** For a request's {@code fieldSelector}. */
    public String fieldQuery() {
        return terms.stream()
                .filter(term -> term.subject == Subject.FIELD)
                .map(term -> term.key
                        + (term.negated ? "!=" : "=")
                        + String.join("", term.values).replaceAll("[\\\\,=]", "\\\\$0"))
                .collect(Collectors.joining(","));
    }

    @Override
    public String toString() {
        return terms.stream().map(Term::toString).collect(Collectors.joining(","));
    }

    private static Selector parse(String selector, Function<String, @Nullable Term> parser, String forms) {
        List<Term> terms = new ArrayList<>();
        // A comma inside brackets separates values.
        for (String text : selector.isBlank() ? new String[0] : selector.split(",(?![^(]*\\))", -1)) {
            Term term = parser.apply(text.strip());
            if (term == null) {
                throw new IllegalArgumentException("The selector '" + selector + "' is malformed at '" + text.strip()
                        + "'. Write " + forms + ", with commas between the terms.");
            }
            terms.add(term);
        }
        return new Selector(terms);
    }

    private static @Nullable Term labelTerm(String text) {
        Matcher exists = EXISTS.matcher(text);
        if (exists.matches()) {
            return new Term(Subject.LABEL, exists.group(2), !exists.group(1).isEmpty(), List.of());
        }
        Matcher in = IN.matcher(text);
        Term term = in.matches()
                ? new Term(
                        Subject.LABEL,
                        in.group(1),
                        in.group(2).equals("notin"),
                        Arrays.stream(in.group(3).split(",", -1))
                                .map(String::strip)
                                .toList())
                : equality(Subject.LABEL, text);
        return term != null && isWellFormed(term) ? term : null;
    }

    private static @Nullable Term equality(Subject subject, String text) {
        Matcher equals = EQUALS.matcher(text);
        return equals.matches()
                ? new Term(
                        subject,
                        equals.group(1),
                        equals.group(2).equals("!="),
                        List.of(equals.group(3).strip()))
                : null;
    }

    private static boolean isWellFormed(Term label) {
        return LABEL_KEY.matcher(label.key).matches() && label.values.stream().allMatch(LABEL_VALUE.asMatchPredicate());
    }
}
