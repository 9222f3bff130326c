package dev.hotloop.runtime;

import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * The metadata of an API object. Start a new one with {@link #named}.
 *
 * @param namespace null for a cluster-scoped object
 * @param uid null until the server has stored the object. A write that carries a UID reaches that object or fails with
 *     {@link ApiException.NotFound}: it never revives it, and never hits a successor of the same name.
 * @param generation 0 until stored, and for kinds that have none
 * @param generateName the start of a name that the server completes, or null
 */
public record Meta(
        String name,
        @Nullable String namespace,
        @Nullable String uid,
        @Nullable String resourceVersion,
        long generation,
        @Nullable Instant creationTimestamp,
        @Nullable Instant deletionTimestamp,
        Map<String, String> labels,
        Map<String, String> annotations,
        List<Owner> ownerReferences,
        List<String> finalizers,
        @Nullable String generateName) {

    public Meta {
        labels = sorted(labels);
        annotations = sorted(annotations);
        ownerReferences = List.copyOf(ownerReferences);
        finalizers = List.copyOf(finalizers);
    }

    /** For {@link Client#create}: the server makes a name that starts with the prefix. Until then the name is empty. */
    public static Meta generated(String prefix) {
        return new Meta("", null, null, null, 0, null, null, Map.of(), Map.of(), List.of(), List.of(), prefix);
    }

    public static Meta named(String name) {
        return new Meta(name, null, null, null, 0, null, null, Map.of(), Map.of(), List.of(), List.of(), null);
    }

    /** The metadata of any API object, a fabric8 model included. */
    public static Meta of(Object object) {
        return object instanceof Resource resource
                ? resource.metadata()
                : Json.read(Json.tree(object).path("metadata"), Meta.class);
    }

    /** Whether the object was deleted and now waits for its finalizers. */
    public boolean deleting() {
        return deletionTimestamp != null;
    }

    public Optional<String> label(String key) {
        return Optional.ofNullable(labels.get(key));
    }

    public Optional<String> annotation(String key) {
        return Optional.ofNullable(annotations.get(key));
    }

    /** The owner that controls the object. */
    public Optional<Owner> controller() {
        return ownerReferences.stream().filter(Owner::controller).findFirst();
    }

    /** Only name, namespace and UID: the start of a partial document that is meant for exactly this object. */
    public Meta identity() {
        return named(name).at(namespace, uid);
    }

    public Meta withNamespace(@Nullable String newNamespace) {
        return at(newNamespace, uid);
    }

    public Meta withUid(@Nullable String newUid) {
        return at(namespace, newUid);
    }

    public Meta withLabels(Map<String, String> all) {
        return with(all, annotations, ownerReferences, finalizers);
    }

    public Meta withLabel(String key, String value) {
        return withLabels(plus(labels, key, value));
    }

    public Meta withAnnotations(Map<String, String> all) {
        return with(labels, all, ownerReferences, finalizers);
    }

    public Meta withAnnotation(String key, String value) {
        return withAnnotations(plus(annotations, key, value));
    }

    public Meta withOwners(List<Owner> all) {
        return with(labels, annotations, all, finalizers);
    }

    /** Adds the owner, in place of any earlier reference to the same object. */
    public Meta withOwner(Owner owner) {
        List<Owner> all = new ArrayList<>(ownerReferences);
        all.removeIf(other -> other.uid().equals(owner.uid()));
        all.add(owner);
        return withOwners(all);
    }

    public Meta withFinalizer(String finalizer) {
        List<String> all = new ArrayList<>(finalizers);
        if (!all.contains(finalizer)) {
            all.add(finalizer);
        }
        return with(labels, annotations, ownerReferences, all);
    }

    public Meta withoutFinalizer(String finalizer) {
        List<String> all = new ArrayList<>(finalizers);
        all.removeIf(finalizer::equals);
        return with(labels, annotations, ownerReferences, all);
    }

    private Meta at(@Nullable String newNamespace, @Nullable String newUid) {
        return new Meta(
                name,
                newNamespace,
                newUid,
                resourceVersion,
                generation,
                creationTimestamp,
                deletionTimestamp,
                labels,
                annotations,
                ownerReferences,
                finalizers,
                generateName);
    }

    private Meta with(
            Map<String, String> newLabels,
            Map<String, String> newAnnotations,
            List<Owner> newOwners,
            List<String> newFinalizers) {
        return new Meta(
                name,
                namespace,
                uid,
                resourceVersion,
                generation,
                creationTimestamp,
                deletionTimestamp,
                newLabels,
                newAnnotations,
                newOwners,
                newFinalizers,
                generateName);
    }

    private static Map<String, String> plus(Map<String, String> map, String key, String value) {
        Map<String, String> all = new TreeMap<>(map);
        all.put(key, value);
        return all;
    }

    private static Map<String, String> sorted(Map<String, String> map) {
        return map.isEmpty() ? Map.of() : Collections.unmodifiableMap(new TreeMap<>(map));
    }
}
