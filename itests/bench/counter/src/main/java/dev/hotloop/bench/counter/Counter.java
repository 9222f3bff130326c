package dev.hotloop.bench.counter;

import dev.hotloop.runtime.ApiKind;
import dev.hotloop.runtime.Meta;
import dev.hotloop.runtime.Resource;
import org.jspecify.annotations.Nullable;

@ApiKind(group = "bench.hotloop.dev", plural = "counters", export = "counters")
public record Counter(Meta metadata, Spec spec, @Nullable Status status) implements Resource {
    /** @param note ballast, which gives the object a usual size */
    public record Spec(long value, String note) {}

    /** @param by names the run, so that each run has every object to write */
    public record Status(long seen, String by) {}
}
