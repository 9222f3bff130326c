package dev.hotloop.example.internal;

import dev.hotloop.runtime.ApiKind;
import dev.hotloop.runtime.Condition;
import dev.hotloop.runtime.Meta;
import dev.hotloop.runtime.Resource;
import dev.hotloop.runtime.schema.Claim;
import dev.hotloop.runtime.schema.Column;
import dev.hotloop.runtime.schema.KeyedBy;
import dev.hotloop.runtime.schema.Range;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Asks for a Postgres server. Its address and password arrive in a Secret of the same name. */
@ApiKind(group = "example.hotloop.dev", plural = "databases", export = "databases", namespaced = true)
@Claim(resource = "secrets")
@Claim(resource = "events")
@Column(name = "Ready", path = ".status.conditions[?(@.type==\"Ready\")].status")
@Column(name = "Reason", path = ".status.conditions[?(@.type==\"Ready\")].reason")
public record Database(Meta metadata, Spec spec, @Nullable Status status) implements Resource {

    public record Spec(@Range(min = 128, max = 4096) int memoryMiB) {}

    public record Status(@KeyedBy("type") List<Condition> conditions) {}
}
