package dev.hotloop.contracts.kinds;

import dev.hotloop.runtime.schema.OmitEmpty;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** How a component checks its callers. */
public record ServiceAuth(
        @OmitEmpty @Nullable String issuer,
        List<String> audience,
        @OmitEmpty @Nullable String hostname,
        @OmitEmpty @Nullable String keyRef)
        implements ServiceAuthWithers {
    public static final ServiceAuth EMPTY = ServiceAuthWithers.empty();

    public ServiceAuth {
        audience = List.copyOf(audience);
    }
}
