package dev.hotloop.runtime;

import java.util.Collection;
import java.util.Set;
import java.util.function.Function;

/**
 * Finds objects by values that a function takes from them; see {@link Client#list(Index, String)}. Keep it in a field,
 * since each instance is built on its first use in a workspace. Labels, namespaces and owners need none: a
 * {@link Selector} is indexed already.
 */
public final class Index<T> {
    private final Kind<T> kind;
    private final Function<T, Collection<String>> values;

    private Index(Kind<T> kind, Function<T, Collection<String>> values) {
        this.kind = kind;
        this.values = values;
    }

    public static <T> Index<T> of(Class<T> kind, Function<T, Collection<String>> values) {
        return of(Kind.of(kind), values);
    }

    /** @param values must read only the object, since its answer is kept. It runs on the thread of a lookup. */
    public static <T> Index<T> of(Kind<T> kind, Function<T, Collection<String>> values) {
        return new Index<>(kind, values);
    }

    public Kind<T> kind() {
        return kind;
    }

    public Set<String> valuesOf(T object) {
        return Set.copyOf(values.apply(object));
    }
}
