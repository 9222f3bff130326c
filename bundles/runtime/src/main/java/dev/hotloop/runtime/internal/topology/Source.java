package dev.hotloop.runtime.internal.topology;

import dev.hotloop.runtime.Kind;
import dev.hotloop.runtime.internal.cache.ApiResource;
import dev.hotloop.runtime.internal.cache.View;
import dev.hotloop.runtime.spi.ControllerSpec;
import dev.hotloop.runtime.spi.Reading;

/** A kind as one export serves it, and how much of it is watched. */
public record Source(String export, ApiResource resource, View view) {
    public Source(String export, ApiResource resource) {
        this(export, resource, View.WHOLE);
    }

    public static Source of(Kind<?> kind) {
        return new Source(kind.export(), ApiResource.of(kind));
    }

    /** The kind as that controller watches it. */
    public static Source of(ControllerSpec<?> spec, Kind<?> kind) {
        Source whole = of(kind);
        return whole.with(new View(
                Reading.selectorOf(spec.readings(), kind),
                Reading.isMetadataOnly(spec.readings(), kind),
                whole.equals(of(spec.kind())) ? spec.finalizer() : ""));
    }

    public Source with(View other) {
        return new Source(export, resource, other);
    }
}
