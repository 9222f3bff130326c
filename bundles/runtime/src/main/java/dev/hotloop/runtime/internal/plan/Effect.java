package dev.hotloop.runtime.internal.plan;

import dev.hotloop.runtime.internal.cache.ApiResource;
import dev.hotloop.runtime.internal.cache.Key;
import dev.hotloop.runtime.internal.client.Recording;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiPredicate;

/** What one reconcile does to one object. */
record Effect(Target target, ApiResource resource, Map<String, Diff.Values> fields) {
    static final String CREATE = "create";
    static final String UPDATE = "update";
    static final String DELETE = "delete";

    /** @param resource without its version, in which two versions of a controller may differ */
    record Target(String verb, String resource, String workspace, String on, Key key) {}

    /** A write that changes no value, such as one that only claims fields, is no effect. */
    static List<Effect> of(List<Recording.Write> writes, Instant began) {
        return writes.stream()
                .map(write -> new Effect(
                        new Target(
                                write.before() == null ? CREATE : write.after() == null ? DELETE : UPDATE,
                                write.resource().toString(),
                                write.workspace(),
                                write.on(),
                                write.key()),
                        write.resource(),
                        Diff.between(write.before(), write.after(), began)))
                .filter(effect -> !effect.isUpdate() || !effect.fields.isEmpty())
                .toList();
    }

    boolean isUpdate() {
        return target.verb.equals(UPDATE);
    }

    Effect without(BiPredicate<String, Diff.Values> unwanted) {
        Map<String, Diff.Values> kept = new LinkedHashMap<>(fields);
        kept.entrySet().removeIf(field -> unwanted.test(field.getKey(), field.getValue()));
        return new Effect(target, resource, kept);
    }
}
