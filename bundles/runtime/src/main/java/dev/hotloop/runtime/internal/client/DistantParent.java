package dev.hotloop.runtime.internal.client;

import dev.hotloop.runtime.ApiException;
import dev.hotloop.runtime.Kind;
import dev.hotloop.runtime.Meta;
import dev.hotloop.runtime.Owner;
import dev.hotloop.runtime.internal.cache.ApiResource;
import dev.hotloop.runtime.internal.cluster.Tenancy;
import java.util.Objects;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * The owner of a child on a service cluster. The child names it in a label and an annotation, since that cluster's
 * garbage collector would delete a child whose owner reference leads nowhere.
 *
 * @param address the value of {@link Tenancy#OWNER}
 * @param cluster its logical cluster, or empty if it does not say
 */
record DistantParent(String uid, String address, String namespace, boolean deleting, String cluster) {

    /** @throws ApiException.Invalid unless it is of the controller's own kind, the only one whose going is noticed */
    static DistantParent of(Object owner, Kind<?> own) {
        Kind<?> kind = Kind.ofObject(owner);
        Meta meta = Meta.of(owner);
        if (!kind.group().equals(own.group()) || !kind.plural().equals(own.plural())) {
            throw new ApiException.Invalid(kind.name() + " " + meta.name() + " cannot own anything on another cluster."
                    + " Pass the " + own.name() + " that is being reconciled.");
        }
        String namespace = own.namespaced() ? Objects.requireNonNullElse(meta.namespace(), "") : "";
        return new DistantParent(
                Owner.of(owner).uid(),
                ApiResource.of(own) + "/" + namespace + "/" + meta.name(),
                namespace,
                meta.deleting(),
                meta.annotation("kcp.io/cluster").orElse(""));
    }

    /** @throws ApiException.Invalid if it is in another workspace, so that its child would be collected at once */
    void requireIn(Confinement place) {
        // On plain Kubernetes anyone may write that annotation, and there is only one workspace.
        if (!cluster.isEmpty()
                && !cluster.equals(place.tenancy().workspace())
                && !place.remote().clients().isPlain()) {
            throw new ApiException.Invalid("An object of another workspace cannot own anything in the namespaces of "
                    + place.remote().workspace() + " on " + place.service().name() + ".");
        }
    }

    boolean controls(JsonNode child) {
        return child.at("/metadata/labels").path(Tenancy.OWNER_UID).asString("").equals(uid);
    }

    /** For a child that it does not control: whether a deleted object of the same name did. */
    boolean succeedsOwnerOf(JsonNode child) {
        return child.at("/metadata/annotations")
                        .path(Tenancy.OWNER)
                        .asString("")
                        .equals(address)
                && child.at("/metadata/labels").has(Tenancy.OWNER_UID);
    }

    /** Changes the document. */
    ObjectNode owning(ObjectNode document) {
        document.withObject("/metadata/labels").put(Tenancy.OWNER_UID, uid);
        document.withObject("/metadata/annotations").put(Tenancy.OWNER, address);
        return document;
    }
}
