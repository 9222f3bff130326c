package dev.hotloop.runtime.internal.cache;

import dev.hotloop.runtime.Index;
import java.util.Collection;
import java.util.HashMap;
import java.util.Map;
import java.util.WeakHashMap;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The indexes of one store. Each is built for one cluster, on its first use there. Guarded by the store's lock. */
final class Indexes {
    private final Map<String, MetadataIndex> byMetadata = new HashMap<>();
    /** Weak, since an {@link Index} would keep its bundle's class loader alive. */
    private final Map<Index<?>, Map<String, FunctionIndex>> byFunction = new WeakHashMap<>();

    MetadataIndex metadata(String cluster) {
        return byMetadata.computeIfAbsent(cluster, absent -> new MetadataIndex());
    }

    /** @param objects all of that cluster, asked for if the index is new */
    FunctionIndex function(Index<?> index, String cluster, Supplier<Collection<Stored>> objects) {
        return byFunction.computeIfAbsent(index, absent -> new HashMap<>()).computeIfAbsent(cluster, absent -> {
            FunctionIndex fresh = new FunctionIndex();
            objects.get().forEach(object -> fresh.changed(object.key(), true));
            return fresh;
        });
    }

    /** Notes that the store has one watched state of a key, or one form of it, in place of another. */
    void replaced(Key key, @Nullable Stored before, @Nullable Stored after) {
        MetadataIndex index = byMetadata.get(key.cluster());
        if (index != null && before != null) {
            index.remove(before);
        }
        if (index != null && after != null) {
            index.add(after);
        }
    }

    /** Notes that a read of the key may give another state than before. */
    void changed(Key key, boolean exists) {
        if (!byFunction.isEmpty()) {
            for (Map<String, FunctionIndex> byCluster : byFunction.values()) {
                FunctionIndex index = byCluster.get(key.cluster());
                if (index != null) {
                    index.changed(key, exists);
                }
            }
        }
    }

    void forget(String cluster) {
        byMetadata.remove(cluster);
        byFunction.values().forEach(byCluster -> byCluster.remove(cluster));
    }

    void forgetFunctions() {
        byFunction.clear();
    }
}
