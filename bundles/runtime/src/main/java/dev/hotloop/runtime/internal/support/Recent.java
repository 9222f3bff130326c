package dev.hotloop.runtime.internal.support;

import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.IntSupplier;
import org.jspecify.annotations.Nullable;

/** A map that forgets what was written longest ago once it is full. Thread-safe. */
public final class Recent<K, V> {
    private final Map<K, V> entries = new LinkedHashMap<>();
    private final IntSupplier capacity;

    public Recent(IntSupplier capacity) {
        this.capacity = capacity;
    }

    public synchronized @Nullable V get(K key) {
        return entries.get(key);
    }

    public synchronized void put(K key, V value) {
        entries.remove(key);
        entries.put(key, value);
        while (entries.size() > capacity.getAsInt()) {
            Iterator<K> oldest = entries.keySet().iterator();
            oldest.next();
            oldest.remove();
        }
    }

    public synchronized @Nullable V remove(K key) {
        return entries.remove(key);
    }
}
