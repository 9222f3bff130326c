package dev.hotloop.cluster.internal;

import dev.hotloop.contracts.cluster.Ref;
import dev.hotloop.runtime.Json;
import dev.hotloop.runtime.Request;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ConcurrentMap;
import org.jspecify.annotations.Nullable;

/**
 * The Clusters that have been given to a Pass, by key. They are kept as text in the bundle's memory, which all its
 * versions share, so a swap loses none. A key can have several: a refused Cluster must not take the events of the one
 * that is served. Thread-safe.
 */
final class Records {
    private static final String PREFIX = "known/v1/";

    private final ConcurrentMap<String, String> memory;

    record Known(Request request, Ref ref) {}

    Records(ConcurrentMap<String, String> memory) {
        this.memory = memory;
    }

    void add(Request request, Ref ref) {
        Known known = new Known(request, ref);
        if (!withKey(ref.key()).contains(known)) {
            replace(request, ref.key(), List.of(known));
        }
    }

    void drop(Request request, Ref ref) {
        replace(request, ref.key(), List.of());
    }

    List<Known> withKey(String key) {
        return decode(memory.get(PREFIX + key));
    }

    List<Known> all() {
        return memory.entrySet().stream()
                .filter(entry -> entry.getKey().startsWith(PREFIX))
                .flatMap(entry -> decode(entry.getValue()).stream())
                .toList();
    }

    private void replace(Request request, String key, List<Known> replacement) {
        memory.compute(PREFIX + key, (name, text) -> {
            List<Known> all = new ArrayList<>(decode(text));
            all.removeIf(known -> known.request().equals(request));
            all.addAll(replacement);
            return all.isEmpty() ? null : Json.tree(all).toString();
        });
    }

    private static List<Known> decode(@Nullable String text) {
        return text == null
                ? List.of()
                : Json.parse(text)
                        .valueStream()
                        .map(json -> Json.read(json, Known.class))
                        .toList();
    }
}
