package dev.hotloop.runtime.internal.client;

import dev.hotloop.runtime.ApiException;
import dev.hotloop.runtime.Client;
import dev.hotloop.runtime.EventRecorder;
import dev.hotloop.runtime.FieldOwner;
import dev.hotloop.runtime.Index;
import dev.hotloop.runtime.Json;
import dev.hotloop.runtime.Kind;
import dev.hotloop.runtime.Meta;
import dev.hotloop.runtime.Selector;
import dev.hotloop.runtime.Untyped;
import dev.hotloop.runtime.internal.cache.Key;
import dev.hotloop.runtime.internal.cache.Listing;
import dev.hotloop.runtime.internal.cache.Stored;
import dev.hotloop.runtime.internal.merge.FieldManager;
import dev.hotloop.runtime.spi.ControllerSpec;
import dev.hotloop.runtime.spi.RawClient;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.TimeoutException;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * The {@link Client}: finds out where a kind lives, and converts between Java types and stored objects.
 *
 * @param cluster empty to go by the path at each call
 * @param editsOnly whether the field manager never applies, so that its edits need no manager of their own
 */
record WorkspaceClient(Clients clients, Session session, String cluster, String workspace, boolean editsOnly)
        implements RawClient {
    private static final Comparator<Stored> BY_NAME = Comparator.comparing(
                    (Stored object) -> object.key().namespace())
            .thenComparing(object -> object.key().name());

    @Override
    public Client in(String other) {
        if (other.trim().equals(workspace)) {
            return this;
        }
        if (session.permit().isWebhook()) {
            throw new ApiException.Forbidden("A webhook's client reads only in the workspace of the request.");
        }
        return new WorkspaceClient(clients, session, "", other.trim(), editsOnly);
    }

    @Override
    public Client on(String serviceCluster) {
        return new WorkspaceClient(clients, session.on(serviceCluster.trim()), cluster, workspace, editsOnly);
    }

    @Override
    public Client as(String fieldManager) {
        return as(fieldManager, false);
    }

    @Override
    public Client editor(String fieldManager) {
        return as(fieldManager, true);
    }

    private Client as(String fieldManager, boolean onlyEdits) {
        if (fieldManager.isBlank()) {
            throw new IllegalArgumentException("A field manager needs a name.");
        }
        return new WorkspaceClient(clients, session.as(fieldManager.trim()), cluster, workspace, onlyEdits);
    }

    @Override
    public Client live() {
        return new WorkspaceClient(clients, session.live(), cluster, workspace, editsOnly);
    }

    @Override
    public Client dryRun() {
        return new WorkspaceClient(clients, session.dry(), cluster, workspace, editsOnly);
    }

    @Override
    public <T> Optional<T> get(Kind<T> kind, String namespace, String name) {
        Name named = Name.of(kind, namespace, name);
        Remote remote = forReading("get", kind);
        Stored object = remote == null || !named.possible() ? null : remote.get(named.in(remote));
        return object == null ? Optional.empty() : Optional.of(object.decode(kind));
    }

    @Override
    public <T> List<T> list(Kind<T> kind, Selector selector) {
        Remote remote = forReading("list", kind);
        return remote == null ? List.of() : remote.list(selector, objects -> decodeAll(kind, objects));
    }

    @Override
    public <T> List<T> list(Index<T> index, String value) {
        Remote remote = forReading("list", index.kind());
        return remote == null ? List.of() : remote.list(index, value, objects -> decodeAll(index.kind(), objects));
    }

    @Override
    public List<FieldOwner> fieldOwners(Object object) {
        Update target = update(Name.of(Kind.ofObject(object), Meta.of(object)), Part.MAIN);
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
        Remote remote = forWriting("create", kind);
        ObjectNode document = name.document(encoded, remote.claimLabels());
        String prefix = encoded.at("/metadata/generateName").asString("");
        if (name.name().isEmpty() && !prefix.isEmpty()) {
            Name.of(kind, name.namespace(), prefix).checked();
            document.withObjectProperty("metadata").put("generateName", prefix).remove("name");
        } else {
            name.checked();
        }
        return session.writer()
                .create(remote, name.in(remote), session.fieldManager(), remote.prepare(document))
                .decode(kind);
    }

    @Override
    public <T> T apply(T desired) {
        return apply(desired, false);
    }

    @Override
    public <T> T forceApply(T desired) {
        return apply(desired, true);
    }

    private <T> T apply(T desired, boolean force) {
        Kind<T> kind = Kind.ofObject(desired);
        ObjectNode encoded = kind.encode(desired);
        Name name = Name.of(kind, encoded);
        Applier applier = applier(name, Part.MAIN);
        Remote remote = applier.update().remote();
        return applier.apply(remote.prepare(name.document(encoded, remote.claimLabels())), force)
                .decode(kind);
    }

    @Override
    public <T> T applyChild(Object owner, T desired) {
        Kind<T> kind = Kind.ofObject(desired);
        ObjectNode encoded = kind.encode(desired);
        Stored child = session.on().isEmpty()
                ? applyLocalChild(owner, kind, encoded)
                : applyDistantChild(owner, kind, encoded);
        return child == null ? desired : child.decode(kind);
    }

    private @Nullable Stored applyLocalChild(Object owner, Kind<?> kind, ObjectNode encoded) {
        Name name = Name.of(kind, encoded);
        Parent parent = Parent.of(owner, name);
        Applier applier = applier(name, Part.MAIN);
        return applier.applyChild(
                name.document(encoded, applier.update().remote().claimLabels()), parent);
    }

    private @Nullable Stored applyDistantChild(Object owner, Kind<?> kind, ObjectNode encoded) {
        DistantParent parent = DistantParent.of(
                owner, Objects.requireNonNull(session.permit().controller()).kind());
        if (encoded.at("/metadata/namespace").asString("").isEmpty()) {
            encoded.withObjectProperty("metadata")
                    .put("namespace", parent.namespace().isEmpty() ? "default" : parent.namespace());
        }
        Name name = Name.of(kind, encoded);
        session.require("create", kind);
        return applier(name, Part.MAIN).applyChild(name.document(encoded, Map.of()), parent);
    }

    @Override
    public <T> List<T> applyChildren(Object owner, List<T> wanted) {
        return new ChildSet(this, session, owner).apply(wanted);
    }

    @Override
    public EventRecorder event(Object object) {
        return new Recorder(
                clients.events,
                session,
                other -> new WorkspaceClient(clients, other, cluster, workspace, true),
                object);
    }

    @Override
    public <T> T applyStatus(T object, Object status) {
        Kind<T> kind = Kind.ofObject(object);
        return applier(Name.of(kind, Meta.of(object)), Part.STATUS)
                .apply(Json.object().set("status", Json.tree(status)), true)
                .decode(kind);
    }

    @Override
    public <T> T edit(T object, UnaryOperator<T> change) {
        return edit(object, Part.MAIN, change);
    }

    @Override
    public <T> T editStatus(T object, UnaryOperator<T> change) {
        return edit(object, Part.STATUS, change);
    }

    private <T> T edit(T object, Part part, UnaryOperator<T> change) {
        Kind<T> kind = Kind.ofObject(object);
        String manager = editsOnly ? session.fieldManager() : FieldManager.editorOf(session.fieldManager());
        return update(Name.of(kind, Meta.of(object)), part)
                .edit(manager, kind, change)
                .decode(kind);
    }

    @Override
    public boolean delete(Object object) {
        return deleteWith(object, Json.object());
    }

    @Override
    public boolean delete(Untyped object, ObjectNode options) {
        return deleteWith(object, options);
    }

    private boolean deleteWith(Object object, ObjectNode options) {
        Kind<?> kind = Kind.ofObject(object);
        Name name = Name.of(kind, Meta.of(object));
        Remote remote = forReading("delete", kind);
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
        return session.writer().delete(remote, key, name.uid(), options);
    }

    @Override
    public byte[] send(String method, Untyped target, String subresource, String query, JsonNode body) {
        RawRequest request = new RawRequest(method, subresource, query, body);
        Name name = Name.of(target.kind(), target.metadata());
        Remote remote = forWriting(request.verb(), name.kind());
        return request.send(remote, (subresource.isEmpty() ? name : name.checked()).in(remote));
    }

    @Override
    public byte[] discover(String path) {
        // Any kind that the client reaches leads to the workspace's URL.
        Kind<?> any = kinds().stream().findFirst().orElse(Event.KIND);
        return RawRequest.discover(new Locator(clients, session.live(), cluster, workspace).forWriting(any), path);
    }

    @Override
    public List<Kind<?>> kinds() {
        ControllerSpec<?> controller = session.permit().controller();
        if (controller != null && !session.on().isEmpty()) {
            return controller.kindsOn(session.on());
        }
        return controller == null
                ? List.of()
                : Stream.<Kind<?>>concat(
                                Stream.of(controller.kind()),
                                controller.watches().stream().map(ControllerSpec.Watch::kind))
                        .toList();
    }

    @Override
    public <T> T perVersion(Class<T> type, Supplier<T> factory) {
        ControllerSpec<?> controller = session.permit().controller();
        return controller == null
                ? factory.get()
                : type.cast(controller.kept().computeIfAbsent(type, same -> factory.get()));
    }

    @Override
    public void requireOpen() {
        String refusal = session.permit().refusal();
        if (!refusal.isEmpty() && !session.permit().isWebhook()) {
            throw new ApiException.Fenced("The client for " + workspace + " is closed: " + refusal);
        }
    }

    @Override
    public <T> List<T> awaitList(Kind<T> kind, Duration timeout, Predicate<List<T>> condition)
            throws InterruptedException, TimeoutException {
        Remote remote = forWriting("watch", kind);
        return Await.until(remote, remote.resource().path(""), timeout, objects -> decodeAll(kind, objects), condition);
    }

    @Override
    public <T> Optional<T> await(
            Kind<T> kind, String namespace, String name, Duration timeout, Predicate<Optional<T>> condition)
            throws InterruptedException, TimeoutException {
        Name named = Name.of(kind, namespace, name).checked();
        Remote remote = forWriting("watch", kind);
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

    private static <T> List<T> decodeAll(Kind<T> kind, List<Stored> objects) {
        return objects.stream()
                .sorted(BY_NAME)
                .map(object -> object.decode(kind))
                .toList();
    }

    private Applier applier(Name name, Part part) {
        if (editsOnly) {
            throw new IllegalStateException(
                    "The editor " + session.fieldManager() + " cannot apply. Get the client with as(name) instead.");
        }
        return new Applier(update(name, part), session.fieldManager());
    }

    /** The update checks the right to create or to patch, once it knows which it needs. */
    private Update update(Name name, Part part) {
        Remote remote = forWriting("get", name.checked().kind());
        return new Update(remote, name.kind(), name.in(remote), name.uid(), part);
    }

    private Remote forWriting(String verb, Kind<?> kind) {
        session.require(verb, kind);
        return new Locator(clients, session, cluster, workspace).forWriting(kind);
    }

    private @Nullable Remote forReading(String verb, Kind<?> kind) {
        session.require(verb, kind);
        return new Locator(clients, session, cluster, workspace).forReading(kind);
    }
}
