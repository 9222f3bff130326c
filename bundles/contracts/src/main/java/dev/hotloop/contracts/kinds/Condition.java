package dev.hotloop.contracts.kinds;

import com.fasterxml.jackson.annotation.JsonAnyGetter;
import com.fasterxml.jackson.annotation.JsonAnySetter;
import com.fasterxml.jackson.annotation.JsonIgnore;
import dev.hotloop.runtime.schema.NotRequired;
import dev.hotloop.runtime.schema.OmitEmpty;
import dev.hotloop.runtime.schema.OneOf;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/**
 * A condition of a socialweb kind, which also keeps the fields that it does not declare. Put it into a status with
 * {@link Conditions#set}. For a kind of your own, use {@link dev.hotloop.runtime.Condition}.
 *
 * @param lastTransitionTime cut to whole seconds
 * @param type What it is about, such as Ready.
 * @param reason The cause, in one word for programs.
 * @param message The cause, for people.
 * @param observedGeneration The generation of the object that it was worked out from.
 */
public record Condition(
        String type,
        @OneOf(Status.class) String status,
        @NotRequired String reason,
        @NotRequired String message,
        @Nullable Instant lastTransitionTime,
        @OmitEmpty long observedGeneration,
        @JsonAnyGetter @JsonAnySetter Map<String, JsonNode> other)
        implements ConditionWithers {

    public Condition {
        reason = Objects.requireNonNullElse(reason, "");
        message = Objects.requireNonNullElse(message, "");
        lastTransitionTime = lastTransitionTime == null ? null : lastTransitionTime.truncatedTo(ChronoUnit.SECONDS);
        other = Copies.ofTrees(other);
    }

    public static Condition of(String type, boolean holds, String reason, String message) {
        return new Condition(type, holds ? Status.TRUE : Status.FALSE, reason, message, null, 0, Map.of());
    }

    @JsonIgnore
    public boolean isTrue() {
        return Status.TRUE.equals(status);
    }

    dev.hotloop.runtime.Condition standard() {
        return new dev.hotloop.runtime.Condition(type, status, reason, message, lastTransitionTime, observedGeneration);
    }

    public static final class Status {
        public static final String TRUE = "True";
        public static final String FALSE = "False";
        public static final String UNKNOWN = "Unknown";

        private Status() {}
    }
}
