package dev.hotloop.runtime.internal.webhook;

import dev.hotloop.runtime.AdmissionRequest;
import dev.hotloop.runtime.DeniedException;
import dev.hotloop.runtime.Kind;
import dev.hotloop.runtime.internal.conversion.Conversions;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;

/** An AdmissionReview as one webhook's class reads it. */
record Admission<T>(Kind<T> kind, Review review) implements AdmissionRequest<T> {

    /** The object that is to be stored, or for a delete the stored one. */
    T object() {
        JsonNode json = operation() == Operation.DELETE ? review.request().path("oldObject") : review.object;
        if (!json.path("apiVersion").asString("").equals(kind.apiVersion())
                || !json.path("kind").asString("").equals(kind.name())) {
            throw new DeniedException("This webhook takes only a " + kind.name() + " of " + kind.apiVersion()
                    + ". The provider must run `hotloop install` again.");
        }
        if (isUnconverted(json)) {
            throw new DeniedException("The " + kind.name() + " cannot be checked, since it has the annotation "
                    + Conversions.UNCONVERTED + ": "
                    + json.at("/metadata/annotations")
                            .path(Conversions.UNCONVERTED)
                            .asString(""));
        }
        try {
            return kind.decode(json);
        } catch (JacksonException e) {
            String field = e.getPath().stream()
                    .map(step ->
                            step.getPropertyName() != null ? "." + step.getPropertyName() : "[" + step.getIndex() + "]")
                    .collect(Collectors.joining());
            throw new DeniedException("The " + kind.name() + " cannot be read"
                    + (field.isEmpty() ? "" : " at " + field.substring(1)) + ": " + e.getOriginalMessage());
        }
    }

    @Override
    public Operation operation() {
        return Operation.valueOf(review.operation());
    }

    @Override
    public Optional<T> oldObject() {
        try {
            return review.request()
                    .optional("oldObject")
                    .filter(old -> old.isObject() && !isUnconverted(old))
                    .map(kind::decode);
        } catch (JacksonException e) {
            return Optional.empty();
        }
    }

    @Override
    public String workspace() {
        return review.client().workspace();
    }

    @Override
    public String cluster() {
        return review.cluster;
    }

    @Override
    public User user() {
        JsonNode user = review.request().path("userInfo");
        Map<String, List<String>> extra = new HashMap<>();
        user.path("extra").forEachEntry((key, values) -> extra.put(key, strings(values)));
        return new User(user.path("username").asString(""), strings(user.path("groups")), Map.copyOf(extra));
    }

    @Override
    public boolean dryRun() {
        return review.request().path("dryRun").asBoolean(false);
    }

    @Override
    public void warn(String warning) {
        review.warn(warning);
    }

    /** Its content is in an annotation, and a webhook would take it for an empty object. */
    private static boolean isUnconverted(JsonNode object) {
        return object.at("/metadata/annotations").has(Conversions.UNCONVERTED);
    }

    private static List<String> strings(JsonNode array) {
        return array.valueStream().map(JsonNode::asString).toList();
    }
}
