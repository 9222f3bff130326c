package dev.hotloop.runtime.spi;

import dev.hotloop.runtime.Index;
import dev.hotloop.runtime.Kind;
import dev.hotloop.runtime.Mapper;
import dev.hotloop.runtime.Meta;
import dev.hotloop.runtime.Request;
import dev.hotloop.runtime.Untyped;
import java.util.Collection;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;

/** The mapper of {@code Definition.references}. The runtime does not call it, but looks up {@link #namesOf} in the index. */
public record References(Index<?> index) implements Mapper<Untyped> {
    public static <T> References of(Kind<T> own, Kind<?> other, Function<T, Collection<String>> names) {
        return new References(Index.of(own, object -> {
            String home =
                    own.namespaced() && other.namespaced() ? Meta.of(object).namespace() + "/" : "";
            return names.apply(object).stream()
                    .filter(Objects::nonNull)
                    .map(name -> name.contains("/") ? name : home + name)
                    .toList();
        }));
    }

    /** The values under which the index has the objects that refer to this one. */
    public static List<String> namesOf(Request source) {
        return source.namespace().isEmpty()
                ? List.of(source.name())
                : List.of(source.name(), source.namespace() + "/" + source.name());
    }

    @Override
    public Collection<Request> map(Request source, Untyped object) {
        return List.of(source.all());
    }
}
