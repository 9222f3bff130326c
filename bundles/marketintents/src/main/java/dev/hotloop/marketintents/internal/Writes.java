package dev.hotloop.marketintents.internal;

import dev.hotloop.contracts.kinds.Bidder;
import dev.hotloop.contracts.kinds.FieldManagers;
import dev.hotloop.contracts.kinds.Requester;
import dev.hotloop.contracts.kinds.StateSync;
import dev.hotloop.contracts.market.Intents;
import dev.hotloop.contracts.market.Subscription;
import dev.hotloop.runtime.ApiException;
import dev.hotloop.runtime.Client;
import dev.hotloop.runtime.Json;
import dev.hotloop.runtime.Kind;
import dev.hotloop.runtime.Meta;
import dev.hotloop.runtime.Owner;
import dev.hotloop.runtime.Resource;
import dev.hotloop.runtime.Target;
import dev.hotloop.runtime.Untyped;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import tools.jackson.databind.node.ObjectNode;

/** One call on a handle. It keeps nothing, so any number of versions and hosts can write at once. */
sealed class Writes implements Intents permits BidderWrites, RequesterWrites {
    private final Target owner;
    private final Kind<Untyped> ownerKind;
    private final Client client;

    Writes(Target owner, Client client) {
        this(owner, client, List.of(Bidder.class, Requester.class));
    }

    /** @param roles the kinds that may own such a handle */
    Writes(Target owner, Client client, List<Class<?>> roles) {
        this.owner = owner;
        this.ownerKind = roles.stream()
                .filter(role -> role.getSimpleName().equalsIgnoreCase(owner.kind()))
                .findFirst()
                .map(role -> Kind.of(role).untyped())
                .orElseThrow(() -> new IllegalArgumentException("This handle was opened for a " + owner.kind()
                        + ". Open it for a " + names(roles.stream(), " or ") + "."));
        this.client = client;
    }

    @Override
    public <T extends Resource> Optional<T> get(Class<T> kind, String name) {
        if (!Subscription.KINDS.contains(kind)) {
            throw new IllegalArgumentException(kind.getSimpleName() + " is not a market kind. A handle reads "
                    + names(Subscription.KINDS.stream(), ", ") + ".");
        }
        return client.get(kind, required(name, "A " + kind.getSimpleName()));
    }

    @Override
    public StateSync createStateSync(StateSync sync) {
        return create(sync);
    }

    @Override
    public Optional<StateSync> applyStateSyncStatus(StateSync sync, UnaryOperator<StateSync.Status> change) {
        return unlessGone(() -> editor(FieldManagers.STATE_SYNC)
                .editStatus(stored(sync), latest -> latest.withStatus(change.apply(latest.statusOrEmpty()))));
    }

    @Override
    public void setStateSyncFinalizer(StateSync sync, String finalizer, boolean present) {
        String name = required(finalizer, "A finalizer");
        unlessGone(() -> editor(FieldManagers.STATE_SYNC_FINALIZER)
                .edit(
                        part(sync),
                        latest -> present && latest.metadata().deleting()
                                ? latest
                                : withFinalizer(latest, name, present)));
    }

    @Override
    public void deleteStateSync(StateSync sync) {
        delete(sync);
    }

    static Untyped withFinalizer(Untyped object, String finalizer, boolean present) {
        Meta before = object.metadata();
        if (before.finalizers().contains(finalizer) == present) {
            return object;
        }
        Meta after = present ? before.withFinalizer(finalizer) : before.withoutFinalizer(finalizer);
        ObjectNode json = object.json().deepCopy();
        json.withObjectProperty("metadata").set("finalizers", Json.tree(after.finalizers()));
        return new Untyped(object.kind(), json);
    }

    final Client editor(String fieldManager) {
        return client.editor(fieldManager);
    }

    final Client asOwner() {
        return editor(FieldManagers.of(ownerKind.name()));
    }

    final <T extends Resource> T create(T object) {
        Kind<T> kind = Kind.ofObject(object);
        Meta given = object.metadata();
        Meta meta = Meta.named(required(given.name(), "A " + kind.name()))
                .withLabels(given.labels())
                .withAnnotations(given.annotations())
                .withOwners(given.ownerReferences().isEmpty() ? List.of(readOwner()) : given.ownerReferences());
        return kind.decode(
                asOwner().create(Untyped.of(object).with("metadata", meta)).json());
    }

    /** Applies {@code spec}, which may be partial, under a manager that writes nothing else. */
    final <T extends Resource> T applySpec(T object, String fieldManager, Object spec) {
        return Kind.ofObject(object)
                .decode(client.as(fieldManager)
                        .forceApply(part(object).with("spec", spec))
                        .json());
    }

    final void delete(Resource object) {
        client.delete(stored(object));
    }

    /** A document that names this very object and says nothing else. */
    static Untyped part(Resource object) {
        return Untyped.of(Kind.ofObject(object), stored(object).metadata().identity());
    }

    /** Without a UID a write could revive a deleted object or hit its successor. */
    static <T extends Resource> T stored(T object) {
        if (object.metadata().uid() == null) {
            throw new IllegalArgumentException(Kind.ofObject(object).name() + " " + object.name()
                    + " has no UID. Pass the object as it was delivered, read or created.");
        }
        return object;
    }

    /** Read for each create: a child with the UID of an owner since made anew would be collected at once. */
    private Owner readOwner() {
        return Owner.of(client.get(ownerKind, owner.name())
                .orElseThrow(() -> new ApiException.NotFound(ownerKind.name() + " " + owner.name() + " in "
                        + owner.workspace() + " does not exist, so it cannot own a new object. Create it first.")));
    }

    private static <T> Optional<T> unlessGone(Supplier<T> write) {
        try {
            return Optional.of(write.get());
        } catch (ApiException.NotFound e) {
            return Optional.empty();
        }
    }

    private static String required(String name, String what) {
        if (name.isBlank()) {
            throw new IllegalArgumentException(what + " needs a name that is not blank.");
        }
        return name.trim();
    }

    private static String names(Stream<? extends Class<?>> kinds, String separator) {
        return kinds.map(Class::getSimpleName).collect(Collectors.joining(separator));
    }
}
