package dev.hotloop.suite.testkit.crates;

import dev.hotloop.runtime.ApiKind;
import dev.hotloop.runtime.Condition;
import dev.hotloop.runtime.Meta;
import dev.hotloop.runtime.Resource;
import dev.hotloop.runtime.schema.Claim;
import dev.hotloop.runtime.schema.Default;
import dev.hotloop.runtime.schema.KeyedBy;
import dev.hotloop.runtime.schema.Range;
import java.util.List;
import org.jspecify.annotations.Nullable;

@ApiKind(group = "testkit.test.hotloop.dev", plural = "crates", export = "crates", namespaced = true)
@Claim(resource = "configmaps")
@Claim(resource = "secrets")
@Claim(resource = "events")
public record Crate(Meta metadata, Spec spec, @Nullable Status status) implements Resource {
    public record Spec(
            @Range(min = 0, max = 9) int size,
            @Default("wood") @Nullable String material) {}

    public record Status(
            @Nullable String note, @KeyedBy("type") List<Condition> conditions) {}

    public static Crate of(String name, int size) {
        return new Crate(Meta.named(name).withNamespace("default"), new Spec(size, null), null);
    }

    public static Status noting(String note) {
        return new Status(note, List.of());
    }

    public Crate sized(int size) {
        return new Crate(metadata, new Spec(size, spec.material), status);
    }

    public Crate with(Meta other) {
        return new Crate(other, spec, status);
    }
}
