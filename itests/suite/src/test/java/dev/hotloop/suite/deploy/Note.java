package dev.hotloop.suite.deploy;

import dev.hotloop.runtime.ApiKind;
import dev.hotloop.runtime.Meta;
import dev.hotloop.runtime.Resource;
import org.jspecify.annotations.Nullable;

/** The kind of {@link Stamper}. */
@ApiKind(group = "test.hotloop.dev", plural = "notes", export = "notes")
public record Note(Meta metadata, Spec spec, @Nullable Status status) implements Resource {
    public record Spec(int number) {}

    /** @param by the label of the version that saw that number */
    public record Status(int number, String by) {}

    boolean isStampedBy(String label) {
        return new Status(spec.number(), label).equals(status);
    }

    static Note of(String name, int number) {
        return new Note(Meta.named(name), new Spec(number), null);
    }
}
