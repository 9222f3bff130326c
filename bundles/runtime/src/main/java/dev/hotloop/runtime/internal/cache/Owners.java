package dev.hotloop.runtime.internal.cache;

import dev.hotloop.runtime.FieldOwner;
import dev.hotloop.runtime.Json;
import java.lang.ref.SoftReference;
import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.WeakHashMap;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/**
 * An object's {@code managedFields} without their times. They are half of a typical object and much the same from one
 * object to the next, so equal ones are held once. Immutable.
 */
public final class Owners {
    private static final int OVERHEAD = 200;
    private static final Map<Owners, WeakReference<Owners>> HELD = new WeakHashMap<>();
    static final Owners NONE = new Owners(new byte[] {'[', ']'});

    private final byte[] json;
    private final int hash;
    private volatile SoftReference<List<FieldOwner>> parsed = new SoftReference<>(null);
    private volatile @Nullable List<String> apiVersions;

    private Owners(byte[] json) {
        this.json = json;
        this.hash = Arrays.hashCode(json);
    }

    static Owners of(byte[] json) {
        Owners fresh = new Owners(json);
        synchronized (HELD) {
            WeakReference<Owners> known = HELD.get(fresh);
            Owners held = known == null ? null : known.get();
            if (held != null) {
                return held;
            }
            HELD.put(fresh, new WeakReference<>(fresh));
            return fresh;
        }
    }

    /** The heap that it takes, roughly. */
    int weight() {
        return json.length + OVERHEAD;
    }

    /** The trees are shared: do not change them. */
    public List<FieldOwner> entries() {
        List<FieldOwner> known = parsed.get();
        if (known != null) {
            return known;
        }
        List<FieldOwner> entries = new ArrayList<>();
        for (JsonNode entry : Json.parse(json)) {
            entries.add(new FieldOwner(
                    entry.path("manager").asString(""),
                    entry.path("operation").asString(""),
                    entry.path("subresource").asString(""),
                    entry.path("fieldsV1")));
        }
        List<FieldOwner> all = List.copyOf(entries);
        parsed = new SoftReference<>(all);
        return all;
    }

    /** The positions of the entries that were written in another version, whose fields may have other names. */
    public List<Integer> notIn(String apiVersion) {
        List<String> known = apiVersions;
        if (known == null) {
            known = Json.parse(json)
                    .valueStream()
                    .map(entry -> entry.path("apiVersion").asString(""))
                    .toList();
            apiVersions = known;
        }
        List<Integer> others = new ArrayList<>();
        for (int at = 0; at < known.size(); at++) {
            if (!known.get(at).isEmpty() && !known.get(at).equals(apiVersion)) {
                others.add(at);
            }
        }
        return others;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Owners owners && Arrays.equals(json, owners.json);
    }

    @Override
    public int hashCode() {
        return hash;
    }
}
