package dev.hotloop.suite.authors.shelves;

import dev.hotloop.runtime.ApiKind;
import dev.hotloop.runtime.Condition;
import dev.hotloop.runtime.Meta;
import dev.hotloop.runtime.Resource;
import dev.hotloop.runtime.schema.Claim;
import dev.hotloop.runtime.schema.KeyedBy;
import java.util.List;
import org.jspecify.annotations.Nullable;

@ApiKind(group = "authors.test.hotloop.dev", plural = "shelves", export = "shelves")
@Claim(resource = "configmaps")
@Claim(resource = "secrets")
@Claim(resource = "events")
public record Shelf(Meta metadata, Spec spec, @Nullable Status status) implements Resource {
    public record Spec(List<String> items) {}

    public record Status(
            @Nullable String address, @KeyedBy("type") List<Condition> conditions) {}

    public static Shelf of(String name, String... items) {
        return new Shelf(Meta.named(name), new Spec(List.of(items)), null);
    }

    public Shelf holding(String... items) {
        return new Shelf(metadata, new Spec(List.of(items)), status);
    }
}
