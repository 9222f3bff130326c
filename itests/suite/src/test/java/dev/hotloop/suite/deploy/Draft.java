package dev.hotloop.suite.deploy;

import dev.hotloop.runtime.ApiKind;
import dev.hotloop.runtime.Meta;
import dev.hotloop.runtime.Resource;
import dev.hotloop.runtime.schema.Claim;
import org.jspecify.annotations.Nullable;

/** The kind of {@link Drafter}. */
@ApiKind(group = "test.hotloop.dev", plural = "drafts", export = "drafts")
@Claim(resource = "configmaps")
@Claim(resource = "secrets")
public record Draft(Meta metadata, Spec spec, @Nullable Status status) implements Resource {
    public record Spec(String who) {}

    public record Status(String message, @Nullable String nonce) {}

    static Draft of(String name, String who) {
        return new Draft(Meta.named(name), new Spec(who), null);
    }
}
