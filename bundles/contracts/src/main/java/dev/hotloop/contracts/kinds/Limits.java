package dev.hotloop.contracts.kinds;

import dev.hotloop.runtime.schema.OmitEmpty;

/** What a component may use. */
public record Limits(
        @OmitEmpty int cpuMillicores,
        @OmitEmpty long memoryBytes,
        @OmitEmpty long diskBytes) implements LimitsWithers {
    public static final Limits EMPTY = LimitsWithers.empty();
}
