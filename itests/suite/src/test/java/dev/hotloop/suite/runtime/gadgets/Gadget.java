package dev.hotloop.suite.runtime.gadgets;

import dev.hotloop.runtime.ApiKind;
import dev.hotloop.runtime.Meta;
import dev.hotloop.runtime.Resource;
import dev.hotloop.runtime.schema.Claim;
import java.util.Map;

/** The kind that the runtime's own tests use. */
@ApiKind(group = "runtime.test.hotloop.dev", plural = "gadgets", export = "gadgets")
@Claim(resource = "configmaps")
public record Gadget(Meta metadata, Spec spec, Status status) implements Resource {
    public record Spec(int size, Map<String, String> parts) {}

    /** @param seen the size that each controller has last handled */
    public record Status(Map<String, Integer> seen) {}

    public static Gadget of(String name, int size) {
        return of(name, size, Map.of());
    }

    public static Gadget of(String name, int size, Map<String, String> parts) {
        return new Gadget(Meta.named(name), new Spec(size, parts), null);
    }

    public Gadget sized(int size) {
        return new Gadget(metadata, new Spec(size, spec.parts), status);
    }

    public Map<String, Integer> seen() {
        return status == null ? Map.of() : status.seen;
    }
}
