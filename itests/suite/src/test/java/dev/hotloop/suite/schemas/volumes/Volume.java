package dev.hotloop.suite.schemas.volumes;

import dev.hotloop.runtime.ApiKind;
import dev.hotloop.runtime.Meta;
import dev.hotloop.runtime.Resource;
import dev.hotloop.runtime.schema.Immutable;
import dev.hotloop.runtime.schema.KeyedBy;
import dev.hotloop.runtime.schema.Rule;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Space that a tenant rents. */
@ApiKind(group = "rules.hotloop.dev", plural = "volumes", export = "volumes", shortNames = "vol", categories = "space")
public record Volume(
        Meta metadata, @Nullable Spec spec, @Nullable Status status) implements Resource {
    /** @param zone Where it is. */
    @Rule(value = "self.min <= self.max", message = "min exceeds max")
    public record Spec(
            @Immutable String zone,
            @Immutable @Nullable String source,

            @Rule(value = "!quantity(self).isLessThan(quantity(oldSelf))", message = "cannot shrink")
            String size,

            int min,
            int max,
            @KeyedBy("name") List<Mount> mounts) {}

    public record Mount(String name, @Immutable int slot) {}

    public record Status(@Immutable @Nullable String id) {}
}
