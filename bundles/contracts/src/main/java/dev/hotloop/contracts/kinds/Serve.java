package dev.hotloop.contracts.kinds;

import dev.hotloop.runtime.schema.Default;
import dev.hotloop.runtime.schema.OmitEmpty;
import dev.hotloop.runtime.schema.Range;
import org.jspecify.annotations.Nullable;

/** Where a component listens. */
public record Serve(
        @Default("127.0.0.1") @OmitEmpty @Nullable String host,
        @Range(min = 0, max = 65535) @OmitEmpty int port,
        @OmitEmpty @Nullable String healthPath)
        implements ServeWithers {
    public static final Serve EMPTY = ServeWithers.empty();
}
