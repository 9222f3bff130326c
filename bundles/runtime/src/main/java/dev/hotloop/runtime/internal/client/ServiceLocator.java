package dev.hotloop.runtime.internal.client;

import dev.hotloop.runtime.ApiException;
import dev.hotloop.runtime.Kind;
import dev.hotloop.runtime.internal.cache.ApiResource;
import dev.hotloop.runtime.internal.cluster.ServiceCluster;
import dev.hotloop.runtime.internal.cluster.Tenancy;
import dev.hotloop.runtime.internal.topology.Workspace;
import java.util.Map;

/**
 * What {@link Locator} is for the service cluster that the session names.
 *
 * @param cluster the workspace's id, or empty to go by the path at each call
 */
record ServiceLocator(Clients clients, Session session, String cluster, String workspace) {

    Remote locate(Kind<?> kind) {
        Clients there = clients.on(session.on());
        ServiceCluster service = there.requireService();
        Tenancy tenancy = Tenancy.of(service.installation().id(), session.export(), workspaceId());
        return remote(there, session, ApiResource.of(kind), tenancy, workspace);
    }

    /** A kind that is not listed yet is read from the server, so no work is held for it. */
    static Remote remote(Clients there, Session session, ApiResource resource, Tenancy tenancy, String workspace) {
        ServiceCluster service = there.requireService();
        return new Remote(
                there,
                session,
                resource,
                service.url(),
                tenancy.keyCluster(),
                workspace,
                service.store(resource),
                !session.cached().isEmpty() && service.isCurrent(resource),
                Map.of());
    }

    private String workspaceId() {
        if (!cluster.isEmpty()) {
            return cluster;
        }
        Workspace found = clients.topology.locate(session.export(), "", workspace);
        if (found == null) {
            throw new ApiException.NotBound("The workspace " + workspace + " does not bind the export "
                    + session.export() + ". Run `hotloop bind " + workspace + "`.");
        }
        return found.cluster();
    }
}
