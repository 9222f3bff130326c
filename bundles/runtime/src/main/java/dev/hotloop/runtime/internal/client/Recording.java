package dev.hotloop.runtime.internal.client;

import dev.hotloop.runtime.ApiException;
import dev.hotloop.runtime.Json;
import dev.hotloop.runtime.internal.cache.ApiResource;
import dev.hotloop.runtime.internal.cache.Key;
import dev.hotloop.runtime.internal.cache.Scanner;
import dev.hotloop.runtime.internal.cache.Store;
import dev.hotloop.runtime.internal.cache.Stored;
import dev.hotloop.runtime.internal.cluster.ServiceCluster;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * Takes the place of the server for the writes of a planned reconcile, and lays their results over that reconcile's
 * reads. It does what every server does: names, UIDs, generations and deletion. It has no defaults, validation or
 * admission. Thread-safe.
 */
public final class Recording {
    private static final long MOST_BYTES = Runtime.getRuntime().maxMemory() / 16;

    /**
     * The net effect on one object.
     *
     * @param on the service cluster, or empty for the workspace itself
     * @param before null if the object is created
     * @param after null if the object is deleted
     */
    public record Write(
            ApiResource resource,
            String workspace,
            String on,
            Key key,
            @Nullable Stored before,
            @Nullable Stored after) {}

    /** The clients stand for their server. */
    private record Id(Clients clients, String resource, Key key) {
        static Id of(Remote remote, Key key) {
            return new Id(
                    remote.clients(),
                    remote.resource().toString(),
                    new Key(remote.cluster(), key.namespace(), key.name()));
        }
    }

    private static final class Entry {
        final Remote remote;
        /** As it was read before the first write. */
        final @Nullable Stored real;
        /** As it was at the last {@link #takeWrites}. */
        @Nullable
        Stored before;
        /** As the last write left it. */
        @Nullable
        Stored after;

        boolean exists = true;
        boolean created;
        boolean deleted;

        Entry(Remote remote, @Nullable Stored real) {
            this.remote = remote;
            this.real = real;
            this.before = real;
            this.after = real;
        }

        @Nullable
        Stored visible() {
            return exists ? after : null;
        }
    }

    private final Map<Id, Entry> entries = new LinkedHashMap<>();
    private final Set<Stored> secrets = new HashSet<>();
    private @Nullable RuntimeException refusal;
    private long bytes;
    private int generatedNames;

    public static boolean isSecret(ApiResource resource) {
        return resource.group().isEmpty() && resource.plural().equals("secrets");
    }

    /** Notes an object that the planned code was given, so that {@link #secrets} is complete. */
    public synchronized void noteRead(ApiResource resource, @Nullable Stored object) {
        if (object != null && isSecret(resource) && secrets.add(object)) {
            count(object);
        }
    }

    /** Every state of a Secret that was read or written. */
    public synchronized List<Stored> secrets() {
        return List.copyOf(secrets);
    }

    /** Why it lacks a write that the planned code tried to make, if it does. */
    public synchronized @Nullable RuntimeException refusal() {
        return refusal;
    }

    /** For a write that cannot be recorded. The plan reports it even if the planned code catches the result. */
    synchronized RuntimeException refuse(String message) {
        refusal = new UnsupportedOperationException(message);
        return refusal;
    }

    /** The writes since the last call. Events are left out, since they change nothing. */
    public synchronized List<Write> takeWrites() {
        List<Write> writes = new ArrayList<>();
        entries.forEach((id, entry) -> {
            ApiResource resource = entry.remote.resource();
            String workspace = entry.remote.workspace();
            ServiceCluster service = entry.remote.clients().service;
            String on = service == null ? "" : service.name();
            if (!(resource.builtIn() && resource.plural().equals("events"))) {
                if (entry.deleted && entry.before != null) {
                    writes.add(new Write(resource, workspace, on, id.key, entry.before, null));
                }
                if (entry.created && entry.exists) {
                    writes.add(new Write(resource, workspace, on, id.key, null, entry.after));
                } else if (!entry.created && !entry.deleted && entry.before != null && entry.after != entry.before) {
                    writes.add(new Write(resource, workspace, on, id.key, entry.before, entry.after));
                }
            }
            entry.before = entry.visible();
            entry.created = false;
            entry.deleted = false;
        });
        return writes;
    }

    /** The real object as the recorded writes leave it, or null if they remove it. */
    public synchronized @Nullable Stored after(Stored object) {
        for (Entry entry : entries.values()) {
            if (entry.real != null && entry.real.uid() == object.uid()) {
                return entry.visible();
            }
        }
        return object;
    }

    /** Whether the cache shows that someone has really changed one of the written objects since it was read. */
    public synchronized boolean isOutdated() {
        return entries.entrySet().stream().anyMatch(each -> {
            Store store = each.getValue().remote.store();
            Stored real = each.getValue().real;
            Stored now = store == null ? real : store.get(each.getKey().key);
            return now != null && (real == null || now.version() > real.version());
        });
    }

    /** @param real asked if the object has not been written */
    @Nullable
    Stored get(Remote remote, Key key, Supplier<@Nullable Stored> real) {
        synchronized (this) {
            Entry entry = entries.get(Id.of(remote, key));
            if (entry != null) {
                return entry.visible();
            }
        }
        Stored object = real.get();
        noteRead(remote.resource(), object);
        return object;
    }

    synchronized List<Stored> list(Remote remote, Predicate<Stored> wanted, List<Stored> real) {
        real.forEach(object -> noteRead(remote.resource(), object));
        if (entries.isEmpty()) {
            return real;
        }
        List<Stored> objects = new ArrayList<>(real);
        objects.removeIf(object -> entries.containsKey(Id.of(remote, object.key())));
        entries.forEach((id, entry) -> {
            Stored object = entry.visible();
            if (object != null && id.equals(Id.of(remote, id.key)) && wanted.test(object)) {
                objects.add(object);
            }
        });
        return objects;
    }

    /** @param keep false for a dry run */
    Stored create(Remote remote, Key asked, String manager, ObjectNode document, boolean keep) {
        ObjectNode object = document.deepCopy();
        ObjectNode metadata = object.withObjectProperty("metadata");
        Key key = asked.name().isEmpty()
                ? new Key(
                        asked.cluster(),
                        asked.namespace(),
                        metadata.path("generateName").asString("") + nextSuffix())
                : asked;
        if (!asked.name().isEmpty() && remote.get(key) != null) {
            throw new ApiException.Exists("Cannot create " + remote.describe(key) + ": it exists.");
        }
        // The UID follows from the name, so that two versions which create the same objects write the same references.
        metadata.put("name", key.name())
                .put("uid", UUID.nameUUIDFromBytes(remote.describe(key).getBytes(StandardCharsets.UTF_8)) + "")
                .put("resourceVersion", "1")
                .put("generation", 1)
                .put("creationTimestamp", now());
        // Without any entry, a later apply would find every field owned by another manager.
        metadata.putArray("managedFields")
                .addObject()
                .put("manager", manager)
                .put("operation", "Update")
                .putObject("fieldsV1");
        Stored stored = Scanner.scan(Json.bytes(object), remote.cluster());
        if (keep) {
            synchronized (this) {
                put(remote, key, null, stored).created = true;
            }
        }
        return stored;
    }

    /** @param changed the whole object as the write leaves it */
    Stored update(Remote remote, Stored before, Part part, JsonNode changed, boolean keep) {
        ObjectNode object = Json.object().setAll((ObjectNode) changed);
        List<String> apart = List.of("metadata", "status");
        if (part == Part.MAIN
                && before.generation() > 0
                && !Json.same(
                        before.tree().without(apart),
                        Json.object().setAll(object).without(apart))) {
            ObjectNode metadata = (ObjectNode) object.path("metadata").deepCopy();
            object.set("metadata", metadata.put("generation", before.generation() + 1));
        }
        Stored stored = before.changedTo(Json.bytes(object));
        if (keep) {
            put(remote, before.key(), before, stored);
        }
        return stored;
    }

    /** @return false if that object was gone already */
    boolean delete(Remote remote, Key key, @Nullable String uid, boolean keep) {
        Stored before = remote.get(key);
        if (before == null || (uid != null && !before.hasUid(uid))) {
            return false;
        }
        if (keep && !before.deleting()) {
            ObjectNode object = before.tree();
            object.withObjectProperty("metadata").put("deletionTimestamp", now());
            synchronized (this) {
                Entry entry = put(remote, key, before, before.changedTo(Json.bytes(object)));
                entry.deleted = true;
                entry.exists = Writer.isHeld(object);
            }
        }
        return true;
    }

    /** The last write has removed what kept a deleted object in existence. */
    synchronized void released(Remote remote, Key key) {
        Entry entry = entries.get(Id.of(remote, key));
        if (entry != null) {
            entry.exists = false;
        }
    }

    private synchronized Entry put(Remote remote, Key key, @Nullable Stored before, Stored after) {
        count(after);
        noteRead(remote.resource(), after);
        Entry entry = entries.computeIfAbsent(Id.of(remote, key), id -> new Entry(remote, before));
        entry.after = after;
        entry.exists = true;
        return entry;
    }

    private void count(Stored object) {
        bytes += object.weight();
        if (bytes > MOST_BYTES) {
            throw refuse("One reconcile writes, or reads as Secrets, over " + (MOST_BYTES >> 20)
                    + " MiB, which is more than a plan can hold. Give the host more heap.");
        }
    }

    private synchronized String nextSuffix() {
        return "xxxx" + generatedNames++;
    }

    private static String now() {
        return Instant.now().truncatedTo(ChronoUnit.SECONDS).toString();
    }
}
