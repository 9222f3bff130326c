package dev.hotloop.suite.schemas.racks;

import dev.hotloop.runtime.ForeignKind;
import dev.hotloop.runtime.Meta;
import dev.hotloop.runtime.Resource;
import org.jspecify.annotations.Nullable;

/** Its schema is written by hand. */
@ForeignKind(group = "hand.test.hotloop.dev", version = "v1", kind = "Rack", plural = "racks", namespaced = false)
public record Rack(Meta metadata, Spec spec, @Nullable Status status) implements Resource {
    public record Spec(int slots) {}

    public record Status(int pairs) {}
}
