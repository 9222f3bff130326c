package dev.hotloop.runtime;

import static org.assertj.core.api.Assertions.assertThat;

import io.fabric8.kubernetes.api.model.Pod;
import java.time.Instant;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.node.ObjectNode;

class ConditionTest {
    private static final Instant THEN = Instant.parse("2020-01-02T03:04:05Z");
    private static final Untyped OBJECT = new Untyped(Kind.of(Pod.class).untyped(), (ObjectNode) Json.parse("""
            {"metadata": {"name": "a", "generation": 7}, "status": {"phase": "Up", "conditions": [
              {"type": "Ready", "status": "True", "lastTransitionTime": "2020-01-02T03:04:05Z"},
              {"type": "Theirs", "status": "False", "severity": "Info"}]}}"""));

    @Test
    void theTimeMovesOnlyWithTheStatus() {
        assertThat(Condition.of("Ready", true, "Other", "words").on(OBJECT))
                .isEqualTo(new Condition("Ready", "True", "Other", "words", THEN, 7));
        assertThat(Condition.of("Ready", false, "Down", null).on(OBJECT).lastTransitionTime())
                .isAfter(THEN);
        assertThat(Condition.of("Theirs", false, "Timeless", "").on(OBJECT).lastTransitionTime())
                .isAfter(THEN);
    }

    @Test
    void settingOneLeavesTheRestAndTheOrder() {
        Untyped changed = Condition.of("New", true, "Made", "")
                .putInto(Condition.of("Ready", false, "Down", "").putInto(OBJECT));

        assertThat(changed.status().findValuesAsString("type")).containsExactly("Ready", "Theirs", "New");
        assertThat(changed.status().findValuesAsString("status")).containsExactly("False", "False", "True");
        assertThat(changed.status().at("/conditions/1"))
                .isEqualTo(OBJECT.status().at("/conditions/1"));
        assertThat(changed.status().path("phase").asString()).isEqualTo("Up");
    }

    @Test
    void anObjectWithoutStatusGetsOne() {
        Untyped changed = Condition.of("Ready", true, "Up", "").putInto(Untyped.of(OBJECT.kind(), Meta.named("b")));

        assertThat(Condition.find(changed, "Ready").map(Condition::isTrue)).contains(true);
    }
}
