package dev.hotloop.contracts.kinds;

import dev.hotloop.runtime.schema.OmitEmpty;
import org.jspecify.annotations.Nullable;

/** The account that a component acts as. */
public record ComponentIdentity(
        @Nullable ObjectRef marketIdentityRef,
        @OmitEmpty @Nullable String did,
        @OmitEmpty @Nullable String handle) implements ComponentIdentityWithers {
    public static final ComponentIdentity EMPTY = ComponentIdentityWithers.empty();
}
