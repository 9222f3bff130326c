package dev.hotloop.manifests.generator;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import com.fasterxml.jackson.annotation.JsonAnyGetter;
import com.fasterxml.jackson.annotation.JsonAnySetter;
import com.fasterxml.jackson.annotation.JsonFormat;
import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonValue;
import dev.hotloop.manifests.ManifestException;
import dev.hotloop.runtime.Meta;
import dev.hotloop.runtime.schema.OneOf;
import io.fabric8.kubernetes.api.model.IntOrString;
import io.fabric8.kubernetes.api.model.Quantity;
import java.time.DayOfWeek;
import java.time.Instant;
import java.time.ZonedDateTime;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import tools.jackson.databind.PropertyNamingStrategies;
import tools.jackson.databind.annotation.JsonNaming;

class OpenApiTest {
    public static final class Days {
        public static final String SOME = "SOMEDAY";
    }

    static List<Arguments> mistakes() {
        record Maybe(Optional<String> value) {}
        record Letter(char value) {}
        record Single(float value) {}
        record Small(short value) {}
        record Zoned(ZonedDateTime value) {}
        record Amount(Quantity value) {}
        record Port(IntOrString value) {}
        record Numbered(Map<Integer, String> value) {}
        record Trims(@Nullable String note) {
            Trims {
                note = note.trim();
            }
        }
        record NeedsStatus(Meta metadata, String status) {
            NeedsStatus {
                Objects.requireNonNull(status);
            }
        }
        @JsonNaming(PropertyNamingStrategies.SnakeCaseStrategy.class)
        record Snake(int maxSize) {}
        record Wrapper(@JsonValue String value) {}
        record Epoch(
                @JsonFormat(shape = JsonFormat.Shape.NUMBER) Instant at) {}
        record Derived(int size) {
            @JsonProperty
            int twice() {
                return 2 * size;
            }
        }
        record Rest(@JsonAnyGetter @JsonAnySetter Map<String, Integer> other) {}
        record Widened(@OneOf(Days.class) DayOfWeek day) {}
        return List.of(
                arguments(Maybe.class, "has no schema"),
                arguments(Letter.class, "has no schema"),
                arguments(Single.class, "has no schema"),
                arguments(Small.class, "has no schema"),
                arguments(Zoned.class, "has no schema"),
                arguments(Amount.class, "has no schema"),
                arguments(Port.class, "has no schema"),
                arguments(Numbered.class, "has no schema"),
                arguments(Trims.class, "cannot be read without note"),
                arguments(NeedsStatus.class, "cannot be read without status"),
                arguments(Snake.class, "is written with max_size"),
                arguments(Wrapper.class, "of Jackson's annotations"),
                arguments(Epoch.class, "is written with at"),
                arguments(Derived.class, "is written with twice"),
                arguments(Rest.class, "make it a Map<String, JsonNode>"),
                arguments(Widened.class, "a value that its enum lacks"));
    }

    @ParameterizedTest
    @MethodSource("mistakes")
    void aRecordThatNoSchemaFitsFailsTheBuild(Class<?> record, String message) {
        assertThatThrownBy(() -> new OpenApi(Descriptions.NONE).of(record))
                .isInstanceOf(ManifestException.class)
                .hasMessageStartingWith(record.getSimpleName())
                .hasMessageContaining(message);
    }

    @Test
    void aComponentWithAnAccessorOfItsOwnKeepsItsWireName() {
        record Renamed(@JsonProperty("URL") String url) {
            @Override
            public String url() {
                return url.strip();
            }
        }

        assertThat(new OpenApi(Descriptions.NONE)
                        .of(Renamed.class)
                        .path("properties")
                        .propertyNames())
                .contains("URL")
                .doesNotContain("url");
    }
}
