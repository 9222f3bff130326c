package dev.hotloop.runtime.internal.children;

import dev.hotloop.runtime.internal.cache.ApiResource;
import dev.hotloop.runtime.internal.cache.Key;
import dev.hotloop.runtime.internal.cache.Store;
import dev.hotloop.runtime.internal.cache.Stored;
import dev.hotloop.runtime.internal.cluster.ClusterConnection;
import dev.hotloop.runtime.internal.cluster.ServiceCluster;
import dev.hotloop.runtime.internal.cluster.Tenancy;
import dev.hotloop.runtime.internal.lifecycle.Slot;
import dev.hotloop.runtime.internal.topology.Source;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * One controller's objects, and their children on one service cluster.
 *
 * @param owners the controller's own kind
 * @param kinds of the children
 */
record OwnedKinds(
        Slot slot, Source owners, ClusterConnection provider, ServiceCluster cluster, Set<ApiResource> kinds) {

    String scope() {
        return Tenancy.scopeOf(cluster.installation().id(), owners.export());
    }

    boolean isBound(String workspace) {
        return provider.binds(workspace, owners.export());
    }

    boolean isListed() {
        return cluster.isCurrent(ServiceCluster.NAMESPACES) && kinds.stream().allMatch(cluster::isCurrent);
    }

    /** Null if the child names no owner of the controller's kind. The workspace is always that of its namespace. */
    @Nullable
    Key ownerOf(Stored child) {
        String[] parts = String.valueOf(child.annotation(Tenancy.OWNER)).split("/", -1);
        return parts.length == 3
                        && parts[0].equals(owners.resource().toString())
                        && !parts[2].isEmpty()
                        && child.label(Tenancy.OWNER_UID) != null
                ? new Key(Tenancy.ofKeyCluster(child.key().cluster()).workspace(), parts[1], parts[2])
                : null;
    }

    /** Whether the cache shows that very owner. False says nothing: only the server can tell that one has gone. */
    boolean isCached(Key owner, Stored child) {
        Store store = provider.topology().store(owners, owner.cluster());
        Stored cached = store == null ? null : store.get(owner);
        return cached != null && cached.hasUid(String.valueOf(child.label(Tenancy.OWNER_UID)));
    }

    List<Stored> cachedOwners(String workspace) {
        Store store = provider.topology().store(owners, workspace);
        return store == null ? List.of() : store.list(workspace);
    }

    /** The tenant's cached objects of one kind on the service cluster. */
    List<Stored> cached(ApiResource kind, Tenancy tenancy) {
        Store store = cluster.store(kind);
        return store == null ? List.of() : store.list(tenancy.keyCluster());
    }
}
