package dev.hotloop.runtime;

import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;

/**
 * Rows of a {@link SharedState}, by workspace and key. The workspace is usually a path, but any text that groups rows
 * will do. No call reads the rows of another workspace, and every read returns a copy. Thread-safe.
 */
public final class Table<K, V> {
    private final SharedState state;
    private final String name;
    private final Class<K> keyType;
    private final Class<V> valueType;

    Table(SharedState state, String name, Class<K> keyType, Class<V> valueType) {
        this.state = state;
        this.name = name;
        this.keyType = keyType;
        this.valueType = valueType;
    }

    public Optional<V> get(String workspace, K key) {
        return Optional.ofNullable(state.get(name, workspace, SharedState.encode(key)))
                .map(json -> decode(json, valueType));
    }

    public void put(String workspace, K key, V value) {
        state.set(name, workspace, SharedState.encode(key), SharedState.encode(value));
    }

    public void remove(String workspace, K key) {
        state.set(name, workspace, SharedState.encode(key), null);
    }

    /**
     * Changes one row atomically; empty stands for no row. No lock is held during {@code change}, which is called again
     * if another write comes between.
     */
    public void update(String workspace, K key, UnaryOperator<Optional<V>> change) {
        String encoded = SharedState.encode(key);
        String before;
        String after;
        do {
            before = state.get(name, workspace, encoded);
            after = change.apply(Optional.ofNullable(before).map(json -> decode(json, valueType)))
                    .map(SharedState::encode)
                    .orElse(null);
        } while (!state.compareAndSet(name, workspace, encoded, before, after));
    }

    /** The rows of one workspace, in no order. */
    public Map<K, V> in(String workspace) {
        return state.rows(name, workspace).entrySet().stream()
                .collect(Collectors.toUnmodifiableMap(
                        row -> decode(row.getKey(), keyType), row -> decode(row.getValue(), valueType)));
    }

    /** The workspaces that have rows. */
    public Set<String> workspaces() {
        return state.workspaces(name);
    }

    private static <T> T decode(String json, Class<T> type) {
        return Json.read(Json.parse(json), type);
    }
}
