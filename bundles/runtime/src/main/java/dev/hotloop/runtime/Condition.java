package dev.hotloop.runtime;

import com.fasterxml.jackson.annotation.JsonIgnore;
import dev.hotloop.runtime.schema.NotRequired;
import dev.hotloop.runtime.schema.OmitEmpty;
import dev.hotloop.runtime.schema.OneOf;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;

/**
 * A standard Kubernetes condition. A status holds them as {@code @KeyedBy("type") List<Condition> conditions}. Write one
 * with {@link Client#setCondition}, or with the rest of the status:
 *
 * <pre>{@code
 * client.applyStatus(db, new Status(address, List.of(Condition.of("Ready", true, "Running", "").on(db))));
 * }</pre>
 *
 * @param lastTransitionTime cut to whole seconds
 */
public record Condition(
        String type,
        @OneOf(Status.class) String status,
        @NotRequired String reason,
        @NotRequired String message,
        @Nullable Instant lastTransitionTime,
        @OmitEmpty long observedGeneration) {

    public Condition {
        reason = Objects.requireNonNullElse(reason, "");
        message = Objects.requireNonNullElse(message, "");
        lastTransitionTime = lastTransitionTime == null ? null : lastTransitionTime.truncatedTo(ChronoUnit.SECONDS);
    }

    /** @param reason one word for programs, such as {@code DiskFull} */
    public static Condition of(String type, boolean holds, String reason, @Nullable String message) {
        return new Condition(
                type, holds ? Status.TRUE : Status.FALSE, reason, Objects.requireNonNullElse(message, ""), null, 0);
    }

    /** The condition of that type in the status of any API object, a fabric8 model included. */
    public static Optional<Condition> find(Object object, String type) {
        return Json.tree(object)
                .at("/status/conditions")
                .valueStream()
                .filter(each -> each.path("type").asString("").equals(type))
                .findFirst()
                .map(found -> Json.read(found, Condition.class));
    }

    @JsonIgnore
    public boolean isTrue() {
        return Status.TRUE.equals(status);
    }

    /** This condition for the object's status: with the object's generation, and {@link #after} the one that it has. */
    public Condition on(Object object) {
        return observing(object).after(find(object, type).orElse(null), Instant.now());
    }

    /**
     * This condition as the successor of another of its type. The transition time becomes {@code now} only if the status
     * has changed, so saying the same again causes no write.
     */
    public Condition after(@Nullable Condition previous, Instant now) {
        Instant since = previous != null && status.equals(previous.status) ? previous.lastTransitionTime : null;
        return new Condition(type, status, reason, message, since == null ? now : since, observedGeneration);
    }

    Condition observing(Object object) {
        return new Condition(
                type,
                status,
                reason,
                message,
                lastTransitionTime,
                Meta.of(object).generation());
    }

    /** A copy of the object with this in the place of the condition of its type, or after the others. */
    Untyped putInto(Untyped object) {
        Untyped copy = Untyped.of(object);
        ArrayNode all = copy.json().withArray("/status/conditions");
        int place = all.valueStream()
                .map(each -> each.path("type").asString(""))
                .toList()
                .indexOf(type);
        JsonNode next = Json.tree(after(find(object, type).orElse(null), Instant.now()));
        if (place < 0) {
            all.add(next);
        } else {
            all.set(place, next);
        }
        return copy;
    }

    /** The values of {@link #status}. */
    public static final class Status {
        public static final String TRUE = "True";
        public static final String FALSE = "False";
        public static final String UNKNOWN = "Unknown";

        private Status() {}
    }
}
