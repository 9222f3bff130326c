package dev.hotloop.runtime.internal.topology;

import dev.hotloop.runtime.Kind;
import dev.hotloop.runtime.internal.cache.ApiResource;

/** A kind as one export serves it. */
public record Source(String export, ApiResource resource) {
    public static Source of(Kind<?> kind) {
        return new Source(kind.export(), ApiResource.of(kind));
    }
}
