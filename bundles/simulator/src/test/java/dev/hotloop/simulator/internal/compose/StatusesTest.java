package dev.hotloop.simulator.internal.compose;

import static org.assertj.core.api.Assertions.assertThat;

import dev.hotloop.contracts.compose.ComponentType;
import dev.hotloop.runtime.Meta;
import dev.hotloop.runtime.Request;
import dev.hotloop.runtime.Untyped;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class StatusesTest {
    @ParameterizedTest
    @EnumSource
    void everyKindBecomesReadySaysThatItIsSimulatedAndSettles(ComponentType type) {
        Untyped once = answer(type, Untyped.of(type.kind(), Meta.named("x")));

        assertThat(once.status().get("ready").booleanValue()).isTrue();
        assertThat(once.status().toString()).contains("Simulated");
        assertThat(answer(type, once)).isEqualTo(once);
    }

    @ParameterizedTest
    @EnumSource
    void aSuspendedOrFailedObjectIsNotReady(ComponentType type) {
        Untyped suspended = Untyped.of(type.kind(), Meta.named("x")).with("spec", Map.of("suspend", true));
        Untyped failing = Untyped.of(type.kind(), Meta.named("x").withAnnotation("simulator.hotloop.dev/fail", "true"));

        assertThat(answer(type, suspended).status().path("ready").booleanValue(false))
                .isFalse();
        assertThat(answer(type, failing).status().get("phase").stringValue()).isEqualTo("Failed");
    }

    @Test
    void eachRestartCountsOnce() {
        Untyped pds = Untyped.of(ComponentType.PDS.kind(), Meta.named("x"));
        for (String time : new String[] {"2026-01-02T03:04:05Z", "2026-01-02T03:04:05Z", "2026-01-02T03:04:06Z"}) {
            pds = answer(ComponentType.PDS, pds.with("spec", Map.of("restartedAt", time)));
        }

        assertThat(pds.status().get("restarts").intValue()).isEqualTo(2);
    }

    private static Untyped answer(ComponentType type, Untyped object) {
        return object.with("status", Statuses.component(type, Request.at("root:shop", "x"), object));
    }
}
