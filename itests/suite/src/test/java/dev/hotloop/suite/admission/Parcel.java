package dev.hotloop.suite.admission;

import dev.hotloop.runtime.ApiKind;
import dev.hotloop.runtime.Meta;
import dev.hotloop.runtime.Resource;
import dev.hotloop.runtime.schema.Claim;
import org.jspecify.annotations.Nullable;

/** The kind of {@link Porter}. */
@ApiKind(group = "admission.test.hotloop.dev", plural = "parcels", export = "parcels")
@Claim(resource = "configmaps")
public record Parcel(Meta metadata, Spec spec, @Nullable Status status) implements Resource {
    /** @param stamp the label of the version that defaulted it */
    public record Spec(int weight, @Nullable String stamp) {}

    public record Status(int weight) {}

    static Parcel of(String name, int weight) {
        return new Parcel(Meta.named(name), new Spec(weight, null), null);
    }
}
