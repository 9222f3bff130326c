package dev.hotloop.contracts.kinds;

import dev.hotloop.runtime.schema.OmitEmpty;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A component's TLS settings. */
public record ComponentTls(
        @OmitEmpty boolean enabled,
        List<String> hostnames,
        @OmitEmpty @Nullable String certRef,
        @OmitEmpty @Nullable String caBundle,
        @Nullable ObjectRef caRef)
        implements ComponentTlsWithers {
    public static final ComponentTls EMPTY = ComponentTlsWithers.empty();

    public ComponentTls {
        hostnames = List.copyOf(hostnames);
    }
}
