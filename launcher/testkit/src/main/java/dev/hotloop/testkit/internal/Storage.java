package dev.hotloop.testkit.internal;

import dev.hotloop.runtime.Json;
import java.time.Clock;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * One server's objects and the log of their changes. It deletes as a server and its garbage collector would, but at once.
 * A stored tree is never changed. Guarded by its own monitor, which callers hold.
 */
final class Storage {
    static final String CLUSTER_ANNOTATION = "kcp.io/cluster";

    /** @param before null for a creation, and {@code after} for a removal */
    record Change(
            Address address,
            @Nullable ObjectNode before,
            @Nullable ObjectNode after) {}

    private final SortedMap<Address, ObjectNode> objects = new TreeMap<>(Comparator.comparing(Address::cluster)
            .thenComparing(Address::kind)
            .thenComparing(Address::namespace)
            .thenComparing(Address::name));
    private final Set<String> uids = new HashSet<>();
    /** The change at an index leads from that resource version to the next. */
    private final List<Change> log = new ArrayList<>();

    private final Clock clock;
    private final boolean kcp;

    Storage(Clock clock, boolean kcp) {
        this.clock = clock;
        this.kcp = kcp;
    }

    int version() {
        return log.size();
    }

    Change changeAfter(int version) {
        return log.get(version);
    }

    @Nullable
    ObjectNode get(Address address) {
        return objects.get(address);
    }

    ObjectNode require(Address address) {
        ObjectNode object = objects.get(address);
        if (object == null) {
            throw Refusal.notFound(address.kind(), address.name());
        }
        return object;
    }

    /** A copy, in the order of addresses. */
    Map<Address, ObjectNode> list(Address collection) {
        SortedMap<Address, ObjectNode> found = new TreeMap<>(objects);
        found.keySet().removeIf(address -> !collection.covers(address));
        return found;
    }

    /** Fills in what a server gives every object. */
    ObjectNode identify(Address address, ObjectNode object) {
        ObjectNode metadata = object.withObjectProperty("metadata").put("name", address.name());
        if (!address.namespace().isEmpty()) {
            metadata.put("namespace", address.namespace());
        }
        annotate(address, object);
        if (!metadata.has("uid")) {
            metadata.put("uid", UUID.randomUUID().toString()).put("creationTimestamp", now());
        }
        return object;
    }

    /** On kcp, names the object's logical cluster in it. */
    void annotate(Address address, ObjectNode object) {
        if (kcp) {
            object.withObject("/metadata/annotations").put(CLUSTER_ANNOTATION, address.cluster());
        }
    }

    /** Stores an identified object, unless that changes nothing, and returns it as stored. */
    ObjectNode put(Address address, ObjectNode object) {
        ObjectNode before = objects.get(address);
        if (before != null && Json.same(before, object)) {
            return before;
        }
        if (isDeleting(object) && !isHeld(address, object)) {
            remove(address);
            return object;
        }
        object.withObjectProperty("metadata").put("resourceVersion", String.valueOf(version() + 1));
        objects.put(address, object);
        uids.add(uid(object));
        record(new Change(address, before, object));
        collect(address);
        return object;
    }

    /** Starts the object's deletion, if it is there. */
    void delete(Address address) {
        ObjectNode object = objects.get(address);
        if (object == null || isDeleting(object)) {
            return;
        }
        ObjectNode marked = object.deepCopy();
        ObjectNode metadata = marked.withObjectProperty("metadata")
                .put("deletionTimestamp", now())
                .put("deletionGracePeriodSeconds", 0);
        if (metadata.has("generation")) {
            metadata.put("generation", metadata.path("generation").asLong() + 1);
        }
        put(address, marked);
        contents(address, object).forEach(this::delete);
    }

    static boolean isDeleting(JsonNode object) {
        return object.path("metadata").has("deletionTimestamp");
    }

    private void remove(Address address) {
        ObjectNode last = objects.remove(address);
        if (last == null) {
            return;
        }
        uids.remove(uid(last));
        record(new Change(address, last, null));
        list(new Address(address.cluster(), "", "", "")).keySet().forEach(this::collect);
    }

    /** Deletes the object if all its owners have gone, and ends its deletion if nothing holds it any more. */
    private void collect(Address address) {
        ObjectNode object = objects.get(address);
        if (object == null) {
            return;
        }
        JsonNode owners = object.at("/metadata/ownerReferences");
        List<JsonNode> living = owners.valueStream()
                .filter(owner -> uids.contains(owner.path("uid").asString("")))
                .toList();
        if (isDeleting(object)) {
            if (!isHeld(address, object)) {
                remove(address);
            }
        } else if (living.isEmpty() && !owners.isEmpty()) {
            delete(address);
        } else if (living.size() < owners.size()) {
            ObjectNode changed = object.deepCopy();
            changed.withObjectProperty("metadata").putArray("ownerReferences").addAll(living);
            put(address, changed);
        }
    }

    private boolean isHeld(Address address, JsonNode object) {
        return !object.at("/metadata/finalizers").isEmpty()
                || !contents(address, object).isEmpty();
    }

    /** What goes before a namespace or a binding can. */
    private List<Address> contents(Address address, JsonNode object) {
        List<Address> collections = new ArrayList<>();
        if (address.kind().equals(BuiltInKinds.NAMESPACE.id())) {
            collections.add(new Address(address.cluster(), "", address.name(), ""));
        } else if (address.kind().equals(BuiltInKinds.BINDING.id())) {
            for (JsonNode bound : object.at("/status/boundResources")) {
                String kind = bound.path("resource").asString() + "."
                        + bound.path("group").asString();
                collections.add(new Address(address.cluster(), kind, "", ""));
            }
        }
        return collections.stream()
                .flatMap(collection -> list(collection).keySet().stream())
                .toList();
    }

    private void record(Change change) {
        log.add(change);
        notifyAll();
    }

    private static String uid(JsonNode object) {
        return object.at("/metadata/uid").asString();
    }

    private String now() {
        return clock.instant().truncatedTo(ChronoUnit.SECONDS).toString();
    }
}
