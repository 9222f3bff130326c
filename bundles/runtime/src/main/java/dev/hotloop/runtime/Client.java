package dev.hotloop.runtime;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.TimeoutException;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import org.osgi.annotation.versioning.ProviderType;

/**
 * Reads and writes the objects of one workspace. Immutable and thread-safe. Calls block, and fail with an
 * {@link ApiException}. An object is a record marked {@link ApiKind}, a fabric8 model or an {@link Untyped}.
 *
 * <p><b>Reads.</b> In a reconcile, the kinds that the controller watches come from the cache, which includes the host's
 * own writes; there, a workspace that does not bind a kind's export has no objects of it. All else comes from the server,
 * also what a watch leaves out by {@link Definition#selects} or {@link Definition#metadataOnly}.
 * A read never says that an object is absent when the host merely cannot see it: it fails with
 * {@link ApiException.Forbidden} if the workspace has not accepted the kind's claim, and with
 * {@link ApiException.NotBound} for a built-in kind in a workspace that has unbound.
 *
 * <p><b>Writes</b> return the object as stored. One that would change nothing sends nothing. One whose object has a UID
 * reaches that very object or fails with {@link ApiException.NotFound}. They behave the same on both write routes.
 */
@ProviderType
public interface Client {
    /** The workspace's path. */
    String workspace();

    /** A client for another workspace, by path. */
    Client in(String workspace);

    /**
     * A client for this workspace's objects on another cluster, which the controller has named in
     * {@link Definition#ownsOn}. It writes and lists those kinds, can {@link #get} any kind that has namespaces, and
     * cannot {@link #await}.
     *
     * <p>The workspace has namespaces of its own there, which are made on first use, and no call reaches beyond them.
     * Name a namespace as you would in the workspace. Objects come back with its real name, which may be used too. A list
     * has only what was made through such a client. An owner must be of the controller's own kind.
     *
     * <p>Calls fail with {@link ApiException.Unavailable} while the cluster is down or has no kubeconfig. The controller's
     * objects are reconciled when it is back.
     *
     * @throws IllegalArgumentException if the controller owns nothing there, or this is no controller's client
     */
    Client on(String cluster);

    /** A client that writes as another field manager. */
    Client as(String fieldManager);

    /**
     * A client for a field manager that never applies. Its edits are booked under exactly that name, and its apply
     * methods throw {@link IllegalStateException}.
     */
    Client editor(String fieldManager);

    /** A client that always reads from the server. */
    Client live();

    /** A client whose writes are checked by the server and not stored. */
    Client dryRun();

    <T> Optional<T> get(Kind<T> kind, String namespace, String name);

    default <T> Optional<T> get(Kind<T> kind, String name) {
        return get(kind, "", name);
    }

    default <T> Optional<T> get(Class<T> kind, String namespace, String name) {
        return get(Kind.of(kind), namespace, name);
    }

    default <T> Optional<T> get(Class<T> kind, String name) {
        return get(Kind.of(kind), "", name);
    }

    /**
     * The objects that match, sorted by namespace and name. None is ever left out. In the cache, a list by label,
     * namespace or owner costs only its matches.
     *
     * @throws ApiException.Invalid if one of them cannot be read as {@code T}; {@link Kind#untyped} reads any
     */
    <T> List<T> list(Kind<T> kind, Selector selector);

    default <T> List<T> list(Class<T> kind, Selector selector) {
        return list(Kind.of(kind), selector);
    }

    /**
     * The objects for which the index gives that value, as by {@link #list(Kind, Selector)}. It costs only its matches
     * where the controller watches the whole kind, and a list from the server elsewhere.
     */
    default <T> List<T> list(Index<T> index, String value) {
        return list(index.kind()).stream()
                .filter(object -> index.valuesOf(object).contains(value))
                .toList();
    }

    /** The objects that have all these labels. */
    default <T> List<T> list(Kind<T> kind, Map<String, String> labels) {
        return list(kind, Selector.labels(labels));
    }

    default <T> List<T> list(Kind<T> kind) {
        return list(kind, Map.of());
    }

    default <T> List<T> list(Class<T> kind, Map<String, String> labels) {
        return list(Kind.of(kind), labels);
    }

    default <T> List<T> list(Class<T> kind) {
        return list(Kind.of(kind), Map.of());
    }

    /** Who owns which fields of the object now. */
    List<FieldOwner> fieldOwners(Object object);

    /**
     * Creates the object, without its status. The server completes a name from {@link Meta#generated}. It counts as this
     * manager's first {@link #apply}, so a later one removes what it omits. Create with {@link #as another manager} what
     * must stay, such as a generated password.
     *
     * @throws ApiException.Exists if the name is taken, even by an object that is being deleted
     */
    <T> T create(T object);

    /**
     * Makes the object's labels, annotations, owners, finalizers and fields other than status say what {@code desired}
     * says, and creates it if it is missing and {@code desired} has no UID. The result is that of server-side apply: what
     * this manager applied before and now omits is removed, unless another manager applies it too, and what others or
     * {@link #edit} set stays. Keyed lists are merged by their keys, in the desired order.
     *
     * @throws ApiException.Conflict if a field that would change belongs to another manager
     */
    <T> T apply(T desired);

    /** Like {@link #apply}, but takes contested fields over. */
    <T> T forceApply(T desired);

    /**
     * Like {@link #forceApply}, and makes {@code owner} the child's controlling owner, whose foreground deletion waits for
     * the child. While the owner is being deleted a missing child is not made again, and {@code desired} is returned as
     * it is.
     *
     * @throws ApiException.Invalid if the owner has a namespace and the child is not in it, or is in another workspace
     * @throws ApiException.Exists if an object of that name exists and is not controlled by {@code owner}
     */
    <T> T applyChild(Object owner, T desired);

    /**
     * Makes these the owner's set of children: applies each as {@link #applyChild} does, and then deletes those that an
     * earlier call applied and that are not among them. If an apply fails, nothing is deleted.
     *
     * <p>A set belongs to one owner, controller and field manager, so {@link #as} gives a controller a second one. It can
     * hold every kind that the controller {@link Definition#owns}. What was made in any other way is never deleted.
     *
     * @return the children as stored, in the same order
     * @throws IllegalArgumentException if a child is given twice, or the controller does not own its kind
     */
    <T> List<T> applyChildren(Object owner, List<T> wanted);

    /**
     * Like {@link #forceApply}, for the status of an existing object.
     *
     * @param object says which object is meant; only its kind, name, namespace and UID are used
     * @param status a record, map or JSON tree with all the status fields that this manager wants
     */
    <T> T applyStatus(T object, Object status);

    /**
     * Changes the object's latest state, other than its status, whoever owns the fields. If the object changes
     * meanwhile, {@code change} is called again with the newer state, so no update is lost. Only what {@code change}
     * changed is sent, as the field manager {@code NAME/edit}. Fields that {@code T} does not know are kept, in a changed
     * list item too if it keeps its keys or, in a list without keys, its place and one of its values.
     *
     * @param object says which object is meant; only its kind, name, namespace and UID are used
     */
    <T> T edit(T object, UnaryOperator<T> change);

    /** Like {@link #edit}, for the status alone. */
    <T> T editStatus(T object, UnaryOperator<T> change);

    /**
     * Sets one of {@code status.conditions} as {@link #editStatus} would, and leaves the rest of the status alone. The
     * condition gets the generation of {@code object}, and a new transition time only if its status changes.
     */
    default <T> T setCondition(T object, Condition condition) {
        Untyped stored = editStatus(Untyped.of(object), condition.observing(object)::putInto);
        return Kind.ofObject(object).decode(stored.json());
    }

    /** For Events about the object: {@code client.event(db).normal("Provisioned", "It is ready")}. */
    EventRecorder event(Object object);

    /**
     * Starts the object's deletion; its dependants are collected in the background. If it has a UID, a successor of the
     * same name is left alone.
     *
     * @return false if it was gone already
     */
    boolean delete(Object object);

    /**
     * Watches until the condition holds, checking the present state first. Not for a reconcile, which should return
     * {@link Result#waiting} instead.
     *
     * @param timeout zero or less for none
     * @return the objects, as by {@link #list}, for which the condition held
     */
    <T> List<T> awaitList(Kind<T> kind, Duration timeout, Predicate<List<T>> condition)
            throws InterruptedException, TimeoutException;

    /** Like {@link #awaitList}, for one object, which is empty while it is absent. */
    <T> Optional<T> await(
            Kind<T> kind, String namespace, String name, Duration timeout, Predicate<Optional<T>> condition)
            throws InterruptedException, TimeoutException;
}
