package dev.hotloop.runtime.internal.conversion;

import com.fasterxml.jackson.annotation.JsonProperty;
import dev.hotloop.runtime.schema.KeyedBy;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.RecordComponent;
import java.lang.reflect.Type;
import java.util.List;

/**
 * A place in a record, followed only to find the keys of its lists.
 *
 * @param keys those of its {@link KeyedBy}
 */
record Field(Type type, List<String> keys) {
    static Field of(Type type) {
        return new Field(type, List.of());
    }

    Field child(String name) {
        if (type instanceof Class<?> record && record.isRecord()) {
            for (RecordComponent component : record.getRecordComponents()) {
                if (nameOf(component).equals(name)) {
                    KeyedBy keyed = component.getAnnotation(KeyedBy.class);
                    return new Field(component.getGenericType(), keyed == null ? List.of() : List.of(keyed.value()));
                }
            }
        }
        return item();
    }

    /** An item of this list, or a value of this map. */
    Field item() {
        Type[] arguments = type instanceof ParameterizedType generic ? generic.getActualTypeArguments() : new Type[0];
        return of(arguments.length == 0 ? Object.class : arguments[arguments.length - 1]);
    }

    static String nameOf(RecordComponent component) {
        JsonProperty renamed = component.getAccessor().getAnnotation(JsonProperty.class);
        return renamed == null || renamed.value().isEmpty() ? component.getName() : renamed.value();
    }
}
