package dev.hotloop.runtime.internal.children;

import dev.hotloop.runtime.Registration;
import dev.hotloop.runtime.Request;
import dev.hotloop.runtime.internal.cache.ApiResource;
import dev.hotloop.runtime.internal.cache.Change;
import dev.hotloop.runtime.internal.cache.Key;
import dev.hotloop.runtime.internal.cache.Stored;
import dev.hotloop.runtime.internal.client.Permit;
import dev.hotloop.runtime.internal.cluster.ServiceCluster;
import dev.hotloop.runtime.internal.cluster.Tenancy;
import dev.hotloop.runtime.internal.queue.Wake;
import dev.hotloop.runtime.internal.topology.Topology;
import java.util.ArrayList;
import java.util.List;

/**
 * Hears both sides of one {@link OwnedKinds}. It wakes the owner of a child that changed, and tells the {@link Collector} where
 * an owner or a binding may have gone.
 *
 * <p>It runs on the watches' threads. The owners' store is called under a child's store's lock, so the listeners of the
 * owners and the topology must not call a child's store.
 */
final class ChildWatch implements Topology.Listener {
    final OwnedKinds owned;
    final Collector collector;

    private final String scope;
    private final List<Registration> inputs = new ArrayList<>();

    ChildWatch(OwnedKinds owned, Permit lease) {
        this.owned = owned;
        this.scope = owned.scope();
        this.collector = new Collector(owned, lease);
        inputs.add(owned.provider().listen(this));
        // Without the owners, each child in another host's workspace would look like an orphan.
        inputs.add(owned.provider().watchEverywhere(owned.owners()));
        inputs.add(owned.provider().watch(owned.owners(), this::ownerChanged));
        inputs.add(owned.cluster().hold(ServiceCluster.NAMESPACES, this::namespaceChanged));
        for (ApiResource kind : owned.kinds()) {
            inputs.add(owned.cluster().hold(kind, change -> childChanged(kind, change)));
        }
    }

    void close() {
        inputs.forEach(Registration::close);
        collector.close();
    }

    @Override
    public void workspaceChanged(String workspace, String export) {
        if (export.equals(owned.owners().export())) {
            collector.bindingChanged(workspace);
        }
    }

    @Override
    public void watchesChanged() {}

    private void ownerChanged(Change change) {
        if (change.type() == Change.Type.DELETED) {
            collector.check(change.object().key().cluster());
        }
    }

    private void namespaceChanged(Change change) {
        Tenancy tenancy = Tenancy.ofKeyCluster(change.object().key().cluster());
        if (!tenancy.scope().equals(scope)) {
            return;
        }
        if (change.type() == Change.Type.DELETED) {
            // No child could be made there while it was being deleted.
            wake(Request.inCluster(tenancy.workspace(), Request.ALL), ServiceCluster.NAMESPACES, change);
        } else if (!owned.isBound(tenancy.workspace())) {
            collector.check(tenancy.workspace());
        }
    }

    private void childChanged(ApiResource kind, Change change) {
        Stored child = change.object();
        Tenancy tenancy = Tenancy.ofKeyCluster(child.key().cluster());
        if (!tenancy.scope().equals(scope)) {
            return;
        }
        Key owner = owned.ownerOf(child);
        Stored before = change.before();
        Key earlier = before == null ? null : owned.ownerOf(before);
        if (earlier != null && !earlier.equals(owner)) {
            wake(earlier.request(""), kind, change);
        }
        if (owner != null) {
            wake(owner.request(""), kind, change);
        } else if (!child.isWhole()) {
            // Its annotations were not kept.
            wake(Request.inCluster(tenancy.workspace(), Request.ALL), kind, change);
        }
        if (change.type() != Change.Type.DELETED
                && (owner == null ? !child.isWhole() : !owned.isCached(owner, child))) {
            collector.check(tenancy.workspace());
        }
    }

    private void wake(Request owner, ApiResource kind, Change change) {
        Change.Type type = change.type();
        String cause = kind.kind() + " " + change.object().key() + " on "
                + owned.cluster().name() + (type == Change.Type.DELETED ? " was deleted" : " changed");
        boolean fresh = type != Change.Type.KNOWN && type != Change.Type.LISTED;
        owned.slot().scheduler().enqueue(owned.owners(), owner, new Wake(cause, fresh, change.stamp()));
    }
}
