package dev.hotloop.runtime.internal.client;

import dev.hotloop.runtime.ApiException;
import dev.hotloop.runtime.Json;
import dev.hotloop.runtime.Kind;
import dev.hotloop.runtime.Meta;
import dev.hotloop.runtime.Owner;
import java.util.Objects;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.MissingNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * The owner that {@code applyChild} was given.
 *
 * @param cluster its logical cluster, or empty if it does not say
 */
record Parent(Owner reference, boolean deleting, String cluster) {

    /** @throws ApiException.Invalid if Kubernetes does not let that object own the child */
    static Parent of(Object owner, Name child) {
        Owner reference = Owner.controlling(owner);
        Meta meta = Meta.of(owner);
        if (Kind.ofObject(owner).namespaced() && !Objects.equals(meta.namespace(), child.namespace())) {
            throw new ApiException.Invalid(reference.kind() + " " + meta.namespace() + "/" + meta.name()
                    + " cannot own the " + child.kind().name() + " " + child.name()
                    + (child.namespace().isEmpty() ? ", which has no namespace" : " in " + child.namespace())
                    + ": an owner with a namespace can have children only there. Use apply, and delete the object in a"
                    + " finalizer's clean-up.");
        }
        return new Parent(
                reference, meta.deleting(), meta.annotation("kcp.io/cluster").orElse(""));
    }

    /** @throws ApiException.Invalid if the child is in another workspace, whose garbage collector would delete it */
    void requireSameWorkspace(Update child) {
        Remote remote = child.remote();
        // Without an export a workspace is known only by its path, and plain Kubernetes has no logical clusters.
        boolean known = !cluster.isEmpty()
                && !remote.session().exportOf(child.kind()).isEmpty()
                && remote.url().endsWith("/clusters/" + remote.cluster());
        if (known && !cluster.equals(remote.cluster())) {
            throw new ApiException.Invalid(reference.kind() + " " + reference.name() + " cannot own the "
                    + remote.describe(child.key())
                    + ": an owner can have children only in its own workspace. Use apply,"
                    + " and delete the object in a finalizer's clean-up.");
        }
    }

    /** The object's controlling reference to this owner, or a missing node. */
    JsonNode referenceIn(JsonNode object) {
        return object.at("/metadata/ownerReferences")
                .valueStream()
                .filter(other -> other.path("controller").asBoolean(false) && isThis(other))
                .findAny()
                .orElse(MissingNode.getInstance());
    }

    /** @param blocking whether the owner's foreground deletion is to wait for the child */
    ObjectNode owning(ObjectNode document, boolean blocking) {
        ObjectNode owned = document.deepCopy();
        Owner own =
                new Owner(reference.apiVersion(), reference.kind(), reference.name(), reference.uid(), true, blocking);
        owned.withArray("/metadata/ownerReferences").removeIf(this::isThis).add(Json.tree(own));
        return owned;
    }

    private boolean isThis(JsonNode other) {
        return other.path("uid").asString("").equals(reference.uid());
    }
}
