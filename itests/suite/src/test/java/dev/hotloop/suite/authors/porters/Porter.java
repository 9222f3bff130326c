package dev.hotloop.suite.authors.porters;

import dev.hotloop.runtime.ApiKind;
import dev.hotloop.runtime.Meta;
import dev.hotloop.runtime.Resource;
import dev.hotloop.runtime.schema.Claim;
import org.jspecify.annotations.Nullable;

@ApiKind(group = "authors.test.hotloop.dev", plural = "porters", export = "porters")
@Claim(group = "post.test.hotloop.dev", resource = "parcels")
public record Porter(Meta metadata, @Nullable Status status) implements Resource {
    public record Status(@Nullable String parcelAt) {}
}
