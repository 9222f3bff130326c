package dev.hotloop.runtime.internal.client;

import dev.hotloop.runtime.ApiException;
import dev.hotloop.runtime.Client;
import dev.hotloop.runtime.FieldOwner;
import dev.hotloop.runtime.Json;
import dev.hotloop.runtime.Kind;
import dev.hotloop.runtime.Meta;
import dev.hotloop.runtime.Owner;
import dev.hotloop.runtime.internal.cache.Key;
import dev.hotloop.runtime.internal.cache.Listing;
import dev.hotloop.runtime.internal.cache.Stored;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.TimeoutException;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import tools.jackson.databind.node.ObjectNode;

/**
 * The {@link Client}: finds out where a kind lives, and converts between Java types and stored objects.
 *
 * @param cluster empty to go by the path at each call
 */
record WorkspaceClient(Clients clients, Session session, String cluster, String workspace) implements Client {
    private static final Logger LOG = LoggerFactory.getLogger(WorkspaceClient.class);
    private static final Comparator<Stored> BY_NAME = Comparator.comparing(
                    (Stored object) -> object.key().namespace())
            .thenComparing(object -> object.key().name());

    @Override
    public Client in(String other) {
        return other.trim().equals(workspace) ? this : new WorkspaceClient(clients, session, "", other.trim());
    }

    @Override
    public Client as(String fieldManager) {
        if (fieldManager.isBlank()) {
            throw new IllegalArgumentException("A field manager needs a name.");
        }
        return new WorkspaceClient(clients, session.as(fieldManager.trim()), cluster, workspace);
    }

    @Override
    public Client live() {
        return new WorkspaceClient(clients, session.live(), cluster, workspace);
    }

    @Override
    public Client dryRun() {
        return new WorkspaceClient(clients, session.dry(), cluster, workspace);
    }

    @Override
    public <T> Optional<T> get(Kind<T> kind, String namespace, String name) {
        Name named = Name.of(kind, namespace, name);
        Remote remote = forReading(kind);
        Stored object = remote == null || !named.possible() ? null : remote.get(named.in(remote));
        return object == null ? Optional.empty() : Optional.of(object.decode(kind));
    }

    @Override
    public <T> List<T> list(Kind<T> kind, Map<String, String> labels) {
        Remote remote = forReading(kind);
        return remote == null ? List.of() : decodeAll(kind, remote.list(labels));
    }

    @Override
    public List<FieldOwner> fieldOwners(Object object) {
        Update target = update(object, Part.MAIN);
        Stored stored = target.remote().get(target.key());
        if (stored == null || (target.uid() != null && !stored.hasUid(target.uid()))) {
            throw new ApiException.NotFound(target.remote().describe(target.key()) + " does not exist.");
        }
        return stored.owners().entries().stream()
                .map(entry -> new FieldOwner(
                        entry.manager(),
                        entry.operation(),
                        entry.subresource(),
                        entry.fields().deepCopy()))
                .toList();
    }

    @Override
    public <T> T create(T object) {
        Kind<T> kind = Kind.ofObject(object);
        ObjectNode encoded = kind.encode(object);
        Name name = Name.of(kind, encoded);
        if (name.uid() != null) {
            throw new ApiException.Invalid("Cannot create " + kind.name() + " " + name.name()
                    + ": it has a UID, so it has been stored before. Start its metadata with Meta.named.");
        }
        Remote remote = forWriting(kind);
        return remote.create(name.checked().in(remote), name.document(encoded)).decode(kind);
    }

    @Override
    public <T> T apply(T desired) {
        return apply(desired, false, null);
    }

    @Override
    public <T> T forceApply(T desired) {
        return apply(desired, true, null);
    }

    @Override
    public <T> T applyChild(Object owner, T desired) {
        return apply(desired, true, Owner.controlling(owner));
    }

    private <T> T apply(T desired, boolean force, @Nullable Owner controller) {
        Kind<T> kind = Kind.ofObject(desired);
        ObjectNode encoded = kind.encode(desired);
        Name name = Name.of(kind, encoded).checked();
        if (controller != null) {
            encoded.withObjectProperty("metadata")
                    .withArrayProperty("ownerReferences")
                    .removeIf(other -> other.path("uid").asString("").equals(controller.uid()))
                    .add(Json.tree(controller));
        }
        Remote remote = forWriting(kind);
        return new Update(remote, name.in(remote), name.uid(), Part.MAIN)
                .apply(name.document(encoded), force, controller == null ? null : controller.uid())
                .decode(kind);
    }

    @Override
    public <T> T applyStatus(T object, Object status) {
        return update(object, Part.STATUS)
                .apply(Json.object().set("status", Json.tree(status)), true, null)
                .decode(Kind.ofObject(object));
    }

    @Override
    public <T> T edit(T object, UnaryOperator<T> change) {
        Kind<T> kind = Kind.ofObject(object);
        return update(object, Part.MAIN).edit(kind, change).decode(kind);
    }

    @Override
    public <T> T editStatus(T object, UnaryOperator<T> change) {
        Kind<T> kind = Kind.ofObject(object);
        return update(object, Part.STATUS).edit(kind, change).decode(kind);
    }

    @Override
    public boolean delete(Object object) {
        Kind<?> kind = Kind.ofObject(object);
        Name name = Name.of(kind, Meta.of(object));
        Remote remote = forReading(kind);
        if (remote == null || !name.possible()) {
            return false;
        }
        Key key = name.in(remote);
        if (remote.trusts(key)) {
            Stored cached = remote.get(key);
            // An object with a UID may have been read from the server before the cache had it.
            if (cached == null
                    ? name.uid() == null
                    : cached.deleting() && (name.uid() == null || cached.hasUid(name.uid()))) {
                return cached != null;
            }
        }
        return remote.delete(key, name.uid());
    }

    @Override
    public <T> List<T> awaitList(Kind<T> kind, Duration timeout, Predicate<List<T>> condition)
            throws InterruptedException, TimeoutException {
        Remote remote = forWriting(kind);
        return Await.until(remote, remote.resource().path(""), timeout, objects -> decodeAll(kind, objects), condition);
    }

    @Override
    public <T> Optional<T> await(
            Kind<T> kind, String namespace, String name, Duration timeout, Predicate<Optional<T>> condition)
            throws InterruptedException, TimeoutException {
        Name named = Name.of(kind, namespace, name).checked();
        Remote remote = forWriting(kind);
        return Await.until(
                remote,
                remote.resource().path(named.namespace()) + "?fieldSelector=" + Listing.escape("metadata.name=" + name),
                timeout,
                objects -> objects.stream()
                        .filter(object -> object.key().name().equals(name))
                        .findAny()
                        .map(object -> object.decode(kind)),
                condition);
    }

    /** An object that does not fit its class is left out, so that it harms only its own reconcile. */
    private <T> List<T> decodeAll(Kind<T> kind, List<Stored> objects) {
        List<T> decoded = new ArrayList<>();
        for (Stored object : objects.stream().sorted(BY_NAME).toList()) {
            try {
                decoded.add(object.decode(kind));
            } catch (ApiException.Invalid e) {
                LOG.warn("A list of {} in {} leaves one out: {}", kind, workspace, e.getMessage());
            }
        }
        return List.copyOf(decoded);
    }

    private Update update(Object object, Part part) {
        Kind<?> kind = Kind.ofObject(object);
        Name name = Name.of(kind, Meta.of(object)).checked();
        Remote remote = forWriting(kind);
        return new Update(remote, name.in(remote), name.uid(), part);
    }

    private Remote forWriting(Kind<?> kind) {
        return new Locator(clients, session, cluster, workspace).forWriting(kind);
    }

    private @Nullable Remote forReading(Kind<?> kind) {
        return new Locator(clients, session, cluster, workspace).forReading(kind);
    }
}
