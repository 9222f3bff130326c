package dev.hotloop.contracts.kinds;

import dev.hotloop.runtime.Resource;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A component in the main group. {@link PolicyEngine}, {@link Service} and {@link Exposure} are composed too, but have
 * a shape of their own.
 */
public interface ComponentResource extends Resource {
    @Nullable
    ComponentSpec spec();

    @Nullable
    ComponentStatus status();

    ComponentSpec specOrEmpty();

    default ComponentStatus statusOrEmpty() {
        return Objects.requireNonNullElse(status(), ComponentStatus.EMPTY);
    }
}
