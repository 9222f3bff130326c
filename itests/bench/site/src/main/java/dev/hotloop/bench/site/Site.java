package dev.hotloop.bench.site;

import dev.hotloop.runtime.ApiKind;
import dev.hotloop.runtime.Condition;
import dev.hotloop.runtime.Meta;
import dev.hotloop.runtime.Resource;
import dev.hotloop.runtime.schema.Claim;
import dev.hotloop.runtime.schema.KeyedBy;
import java.util.List;
import org.jspecify.annotations.Nullable;

@ApiKind(group = "bench.hotloop.dev", plural = "sites", export = "sites", namespaced = true)
@Claim(resource = "configmaps")
@Claim(resource = "secrets")
public record Site(Meta metadata, Spec spec, @Nullable Status status) implements Resource {
    /** @param note ballast, which gives the object a usual size */
    public record Spec(long value, String note, String secret) {}

    /**
     * @param revision what the Secret holds
     * @param by names the run, so that each run has every object to write
     */
    public record Status(
            long seen,
            String revision,
            String by,
            @KeyedBy("type") List<Condition> conditions) {}
}
