package dev.hotloop.example.internal;

import dev.hotloop.runtime.ApiKind;
import dev.hotloop.runtime.Meta;
import dev.hotloop.runtime.Resource;
import dev.hotloop.runtime.schema.Claim;
import dev.hotloop.runtime.schema.Column;
import dev.hotloop.runtime.schema.Rule;
import org.jspecify.annotations.Nullable;

/** Asks for a ConfigMap that tells applications the DID of a MarketIdentity. */
@ApiKind(group = "example.hotloop.dev", plural = "profiles", export = "profiles")
@Claim(resource = "configmaps")
@Column(name = "Identity", path = ".spec.identity")
@Column(name = "DID", path = ".status.did")
public record Profile(Meta metadata, Spec spec, @Nullable Status status) implements Resource {
    /**
     * What to publish.
     *
     * @param identity The name of a MarketIdentity in this workspace.
     */
    public record Spec(
            @Rule(value = "self != ''", message = "must name an identity")
            String identity) {}

    public record Status(@Nullable String did) {}
}
