package dev.hotloop.runtime;

import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentMap;
import org.jspecify.annotations.Nullable;

/**
 * What all versions of one bundle share: typed tables and locks. Get it from {@link Manager#state}; a unit test makes
 * its own. It outlives a swap, but not an uninstall or the host. Thread-safe.
 *
 * <p>Keys and values are kept as {@linkplain Json JSON}. So it holds no object of a bundle's classes, and each version
 * reads them into its own.
 */
public final class SharedState {
    private record Lock(String name, String key) {}

    /** By table, workspace and key. No map in it is empty. Guarded by this. */
    private final Map<String, Map<String, Map<String, String>>> tables = new HashMap<>();

    private final ConcurrentMap<Lock, Object> locks = new ConcurrentHashMap<>();

    /**
     * The table of that name. Two versions use it at once during a deploy: a value's record may gain or lose components,
     * but any other change of either type needs a new name.
     *
     * @param keyType a string, number, enum or a record of those
     * @param valueType one of those too, or a record that also has lists and maps
     */
    public <K, V> Table<K, V> table(String name, Class<K> keyType, Class<V> valueType) {
        return new Table<>(this, name, keyType, valueType);
    }

    /**
     * Takes the lock with that name and key, unless it is held. Any thread may release it, even after its bundle has
     * been uninstalled.
     *
     * @param key as for a table
     */
    public Optional<Registration> tryLock(String name, Object key) {
        Lock lock = new Lock(name, encode(key));
        Object holder = new Object();
        return locks.putIfAbsent(lock, holder) == null
                ? Optional.of(() -> locks.remove(lock, holder))
                : Optional.empty();
    }

    /** A state of its own with the same rows, in which no lock is held. */
    public synchronized SharedState copy() {
        SharedState copy = new SharedState();
        tables.forEach((table, workspaces) -> workspaces.forEach(
                (workspace, rows) -> rows.forEach((key, value) -> copy.set(table, workspace, key, value))));
        return copy;
    }

    /** Whether no table has a row and no lock is held. */
    public synchronized boolean isEmpty() {
        return tables.isEmpty() && locks.isEmpty();
    }

    static String encode(Object value) {
        return Json.tree(value).toString();
    }

    synchronized @Nullable String get(String table, String workspace, String key) {
        return rowsOf(table, workspace).get(key);
    }

    synchronized Map<String, String> rows(String table, String workspace) {
        return Map.copyOf(rowsOf(table, workspace));
    }

    synchronized Set<String> workspaces(String table) {
        return Set.copyOf(tables.getOrDefault(table, Map.of()).keySet());
    }

    /** Null stands for no row. */
    synchronized boolean compareAndSet(
            String table, String workspace, String key, @Nullable String expected, @Nullable String value) {
        if (!Objects.equals(get(table, workspace, key), expected)) {
            return false;
        }
        set(table, workspace, key, value);
        return true;
    }

    synchronized void set(String table, String workspace, String key, @Nullable String value) {
        Map<String, Map<String, String>> workspaces = tables.computeIfAbsent(table, name -> new HashMap<>());
        Map<String, String> rows = workspaces.computeIfAbsent(workspace, path -> new HashMap<>());
        rows.compute(key, (same, before) -> value);
        if (rows.isEmpty()) {
            workspaces.remove(workspace);
        }
        if (workspaces.isEmpty()) {
            tables.remove(table);
        }
    }

    private Map<String, String> rowsOf(String table, String workspace) {
        return tables.getOrDefault(table, Map.of()).getOrDefault(workspace, Map.of());
    }
}
