package dev.hotloop.example.internal;

import dev.hotloop.runtime.ApiKind;
import dev.hotloop.runtime.Meta;
import dev.hotloop.runtime.Resource;
import dev.hotloop.runtime.schema.Claim;
import dev.hotloop.runtime.schema.Column;
import org.jspecify.annotations.Nullable;

/** Asks for a ConfigMap that tells applications the DID of a MarketIdentity. */
@ApiKind(group = "example.hotloop.dev", plural = "profiles", export = "profiles")
@Claim(resource = "configmaps")
@Column(name = "Identity", path = ".spec.identity")
@Column(name = "DID", path = ".status.did")
public record Profile(Meta metadata, Spec spec, @Nullable Status status) implements Resource {
    public record Spec(String identity) {}

    public record Status(@Nullable String did) {}
}
