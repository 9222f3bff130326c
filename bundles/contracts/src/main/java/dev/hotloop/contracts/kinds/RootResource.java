package dev.hotloop.contracts.kinds;

import dev.hotloop.runtime.Resource;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A kind that compose turns into a set of components. */
public interface RootResource extends Resource {
    @Nullable
    RootSpec spec();

    @Nullable
    RootStatus status();

    RootSpec specOrEmpty();

    default RootStatus statusOrEmpty() {
        return Objects.requireNonNullElse(status(), RootStatus.EMPTY);
    }
}
