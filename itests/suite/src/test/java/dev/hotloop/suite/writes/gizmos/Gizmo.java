package dev.hotloop.suite.writes.gizmos;

import dev.hotloop.runtime.ApiKind;
import dev.hotloop.runtime.Meta;
import dev.hotloop.runtime.Resource;
import dev.hotloop.runtime.schema.Claim;
import dev.hotloop.runtime.schema.Default;
import dev.hotloop.runtime.schema.KeyedBy;
import dev.hotloop.runtime.schema.Unique;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** A kind with every way of merging, in its spec and in its status. */
@ApiKind(group = "writes.test.hotloop.dev", plural = "gizmos", export = "gizmos", namespaced = true)
@Claim(resource = "configmaps")
@Claim(resource = "secrets")
@Claim(resource = "serviceaccounts")
@Claim(group = "rbac.authorization.k8s.io", resource = "rolebindings")
public record Gizmo(
        Meta metadata, @Nullable Parts spec, @Nullable Parts status) implements Resource {
    public record Parts(
            @Nullable Integer size,
            @Default("fast") @Nullable String mode,
            @Nullable Step main,
            Map<String, String> notes,
            Map<String, Limit> limits,
            List<String> arguments,
            List<Limit> rules,
            @Unique List<String> tags,
            @KeyedBy("name") List<Step> steps,
            @KeyedBy({"port", "protocol"}) List<Port> ports,
            @Nullable JsonNode free) {}

    public record Step(
            @Default("unnamed") String name,
            @Nullable String image,
            @Default("3") @Nullable Integer tries,
            @KeyedBy("name") List<Variable> env) {}

    public record Variable(String name, @Nullable String value) {}

    public record Limit(@Nullable Integer least, @Nullable Integer most) {}

    public record Port(
            int port,
            @Default("TCP") @Nullable String protocol,
            @Nullable String name) {}
}
