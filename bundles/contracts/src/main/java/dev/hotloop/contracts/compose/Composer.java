package dev.hotloop.contracts.compose;

import dev.hotloop.runtime.ApiException;
import dev.hotloop.runtime.Handles;
import dev.hotloop.runtime.Kind;
import dev.hotloop.runtime.Resource;
import dev.hotloop.runtime.Target;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.osgi.annotation.versioning.ProviderType;

/**
 * The steps of composing, for a controller that a {@link Recipe} does not suit. Thread-safe. Calls block, read from the
 * server, and fail with an {@link ApiException}; while compose is disabled or gone that is
 * {@link ApiException.Unavailable}. A blank {@code workspace} means the root's.
 *
 * <p>In the root's workspace a <em>child</em> is an object that the root controls by an owner reference. Elsewhere, where
 * such a reference cannot reach, it is one that has the root's owner and cluster labels. A workspace that does not bind
 * a kind's export has no objects of it.
 *
 * <p>Deletes go one at a time, name the UID that was listed, skip what is terminating already, and stop at the first
 * error. They return how many objects they met, terminating ones included: call again, later, until that is 0.
 */
@ProviderType
public interface Composer {
    /** A handle that follows compose through swaps. It needs no closing, and suits any root in that workspace. */
    static Composer open(Handles handles, Root root) {
        return handles.open(Composer.class, new Target(root.workspace(), root.kind(), root.name()));
    }

    /**
     * Makes the object a child that says what {@code object} says. It gets the root's labels, under its own, and in the
     * root's workspace the root as its only owner. Nothing is written if nothing would change, or if the child is
     * terminating. Edits by others to those fields are reverted, and on a component also whatever else they set in its
     * spec. A Warning Event {@code ChildEditReverted} says so.
     *
     * @return the fields that were reverted, sorted
     * @throws ApiException.Exists if the name is taken by an object that is not the root's
     */
    List<String> apply(Root root, String workspace, Resource object);

    /** Like {@link #apply(Root, String, Resource)}, for a component. */
    List<String> apply(Root root, String workspace, Desired component);

    /** Applies the components in the root's workspace, in order. The first error stops it; nothing is rolled back. */
    default void ensure(Root root, List<Desired> components) {
        components.forEach(component -> apply(root, "", component));
    }

    /**
     * Asks a component's controller to restart it, by setting {@code spec.restartedAt}.
     *
     * @throws IllegalArgumentException for a PolicyEngine, Service or Exposure, which have no such field
     * @throws ApiException.NotFound if the root has no such child
     */
    void restart(Root root, String workspace, ComponentType type, String name);

    /**
     * Sets top-level fields of a child's spec; null removes one. Later applies keep them, unless they set the same field.
     *
     * @throws ApiException.NotFound if the root has no such child
     */
    void setSpec(
            Root root, String workspace, Kind<?> kind, String name, Map<String, ? extends @Nullable Object> fields);

    /**
     * Records an Event in namespace {@code default}, or counts a repeat of it. A failure to do so is only logged.
     *
     * @param about the object as it was read
     * @param type {@code Normal} or {@code Warning}
     * @param message cut to 1024 bytes
     */
    void event(Root root, String workspace, Resource about, String type, String reason, String message);

    /** The component, whoever owns it. */
    Optional<ComponentView> component(Root root, String workspace, ComponentType type, String name);

    /**
     * The root's components, terminating ones included, sorted by kind and name. If several kinds cannot be listed, the
     * error of the first has the others as suppressed.
     */
    List<ComponentView> components(Root root, String workspace);

    /** Deletes one of the root's components. */
    int deleteComponent(Root root, String workspace, ComponentType type, String name);

    /**
     * Deletes the root's components whose {@linkplain Desired#key key} is not kept: of those, only the lowest
     * {@linkplain ComponentType#rank rank}. The result counts all ranks.
     */
    int deleteComponentsExcept(Root root, String workspace, Set<String> keep);

    /** Deletes all of the root's components, a rank at a time. */
    default int stopComponents(Root root, String workspace) {
        return deleteComponentsExcept(root, workspace, Set.of());
    }

    /** Deletes the root's children of a kind that have all these labels, except those named in {@code keep}. */
    int prune(Root root, String workspace, Kind<?> kind, Map<String, String> labels, Set<String> keep);

    /** Deletes the root's children of a kind. */
    default int deleteOwned(Root root, String workspace, Kind<?> kind) {
        return prune(root, workspace, kind, Map.of(), Set.of());
    }

    /**
     * Deletes the objects of a kind whose owners all lead to the root, over its components and over Bids, VMs, contracts
     * and deployments. An object without an owner goes if it has the root's label. Without any root's label it goes if
     * the components that could serve it, such as the workspace's Bidders for a VM, are there and are all the root's.
     */
    int deleteAll(Root root, String workspace, Kind<?> kind);

    /** {@link #deleteAll} for Infra and then EphemeralInfra. */
    int deleteDeployments(Root root, String workspace);

    /** How many ComputeContracts in the workspace hold a guest. */
    int heldContracts(Root root, String workspace);
}
