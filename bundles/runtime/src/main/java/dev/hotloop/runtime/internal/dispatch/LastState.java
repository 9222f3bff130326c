package dev.hotloop.runtime.internal.dispatch;

import dev.hotloop.runtime.ApiException;
import dev.hotloop.runtime.Json;
import dev.hotloop.runtime.Kind;
import dev.hotloop.runtime.internal.cache.Stored;
import dev.hotloop.runtime.internal.conversion.Conversions;
import dev.hotloop.runtime.internal.dispatch.Tombstones.Tombstone;
import java.util.Map;
import tools.jackson.databind.node.ObjectNode;

/** Reads a tombstone, which may be from a watch of another version of the kind than the controller now uses. */
final class LastState {
    private static final ClassValue<Map<String, Conversions>> OF_JAR = new ClassValue<>() {
        @Override
        protected Map<String, Conversions> computeValue(Class<?> type) {
            return Conversions.in(type.getClassLoader());
        }
    };

    private LastState() {}

    /**
     * What the record's jar cannot convert is read as it is, as the server does with versions of equal shape. An object
     * that a converter fails on comes with only its metadata.
     *
     * @throws ApiException.Invalid if it does not fit the record
     */
    static <T> T of(Tombstone tombstone, Kind<T> kind) {
        Stored last = tombstone.last().orOutline();
        String seenAs = tombstone.resource().apiVersion();
        Conversions conversions = seenAs.equals(kind.apiVersion())
                ? null
                : OF_JAR.get(kind.type()).get(tombstone.resource().toString());
        if (conversions == null || !conversions.has(seenAs) || !conversions.has(kind.apiVersion())) {
            return last.decode(kind);
        }
        ObjectNode converted = conversions.convert(last.tree().put("apiVersion", seenAs), kind.apiVersion());
        converted.withObject("/metadata/annotations").remove(Conversions.UNCONVERTED);
        return last.changedTo(Json.bytes(converted)).decode(kind);
    }
}
