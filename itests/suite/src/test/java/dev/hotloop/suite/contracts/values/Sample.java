package dev.hotloop.suite.contracts.values;

import dev.hotloop.runtime.ApiKind;
import dev.hotloop.runtime.Meta;
import dev.hotloop.runtime.Resource;
import dev.hotloop.runtime.schema.Default;
import java.math.BigDecimal;
import java.net.URI;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.OffsetDateTime;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** A kind with a field of each type whose values the server and Java might disagree on. */
@ApiKind(group = "values.example.com", plural = "samples", export = "samples")
public record Sample(Meta metadata, Spec spec) implements Resource {
    public record Spec(
            @Nullable Duration duration,
            @Nullable URI uri,
            @Nullable UUID uuid,
            @Nullable Instant instant,
            @Nullable OffsetDateTime time,
            @Nullable LocalDate date,
            byte @Nullable [] bytes,
            @Nullable Integer small,
            @Nullable Long large,
            @Nullable Double ratio,
            @Nullable BigDecimal amount,
            Set<String> names,
            List<@Nullable String> gaps,
            Map<String, @Nullable String> holes,
            Map<String, List<String>> nested,
            @Default("[80]") List<Integer> ports) {}
}
