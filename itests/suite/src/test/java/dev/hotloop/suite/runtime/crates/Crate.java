package dev.hotloop.suite.runtime.crates;

import dev.hotloop.runtime.ApiKind;
import dev.hotloop.runtime.Meta;
import dev.hotloop.runtime.Resource;
import dev.hotloop.runtime.schema.Claim;

/** It claims neither Events nor Secrets, though its controller uses both. */
@ApiKind(group = "runtime.test.hotloop.dev", plural = "crates", export = "crates")
@Claim(resource = "configmaps")
public record Crate(Meta metadata, Spec spec, Status status) implements Resource {
    public record Spec(int size) {}

    /** @param refusal what the controller was told when it asked for Secrets */
    public record Status(int size, String refusal) {}
}
