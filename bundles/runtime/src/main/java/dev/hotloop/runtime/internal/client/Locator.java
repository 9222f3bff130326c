package dev.hotloop.runtime.internal.client;

import dev.hotloop.runtime.ApiException;
import dev.hotloop.runtime.Kind;
import dev.hotloop.runtime.internal.cache.ApiResource;
import dev.hotloop.runtime.internal.cache.Store;
import dev.hotloop.runtime.internal.cluster.ServiceCluster;
import dev.hotloop.runtime.internal.cluster.Tenancy;
import dev.hotloop.runtime.internal.topology.Endpoint;
import dev.hotloop.runtime.internal.topology.ProblemMessages;
import dev.hotloop.runtime.internal.topology.ServerInfo;
import dev.hotloop.runtime.internal.topology.Source;
import dev.hotloop.runtime.internal.topology.Workspace;
import dev.hotloop.runtime.spi.Stage;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Finds the URL and the cache of a kind in one workspace, or on the service cluster that the session names.
 *
 * @param cluster empty to go by the path at each call
 */
record Locator(Clients clients, Session session, String cluster, String workspace) {
    Remote forWriting(Kind<?> kind) {
        Remote remote = forReading(kind);
        if (remote == null) {
            throw notBound(source(kind));
        }
        return remote;
    }

    /** Null if the cache knows that the workspace has no such objects. */
    @Nullable
    Remote forReading(Kind<?> kind) {
        if (!session.on().isEmpty()) {
            return onServiceCluster(kind);
        }
        Source source = source(kind);
        ServerInfo serverInfo =
                clients.topology.serverInfo(clients.settings.get().request());
        if (source.export().isEmpty()) {
            if (!workspace.matches("[a-z0-9:-]+")) {
                throw new IllegalArgumentException(
                        "'" + workspace + "' is no workspace. Write a path such as root:shop.");
            }
            String url = serverInfo.direct(workspace);
            return new Remote(clients, session, source.resource(), url, workspace, workspace, null, false, Map.of());
        }
        Source watched = session.cached().stream()
                .filter(each ->
                        each.export().equals(source.export()) && each.resource().equals(source.resource()))
                .findAny()
                .orElse(null);
        boolean cached = watched != null;
        Workspace found = clients.topology.locate(source.export(), cluster, workspace);
        Endpoint endpoint = found == null ? null : found.endpoints().get(source.export());
        if (found == null || endpoint == null) {
            // Exported objects are deleted with their binding, but claimed ones stay.
            if (cached
                    && !(clients.topology.directory().isClaimed(source)
                            && source.export().equals(session.export()))) {
                return null;
            }
            throw notBound(source);
        }
        Store store = watched == null ? endpoint.anyStore(source.resource()) : endpoint.store(watched);
        cached &= store == null || !store.leavesToServer(found.cluster());
        // In a stage, kcp lets nobody in but through its virtual workspace.
        boolean direct = clients.settings.get().direct() && endpoint.stage() == null;
        if (cached || !direct) {
            clients.topology.awaitVisible(endpoint, watched == null ? source : watched, found, cached);
        }
        String url = direct ? serverInfo.direct(found.cluster()) : endpoint.in(found.cluster());
        return new Remote(
                clients,
                session,
                source.resource(),
                url,
                found.cluster(),
                workspace,
                store,
                cached,
                // The virtual workspace adds these labels itself.
                direct ? endpoint.claimLabels(source.resource(), found.cluster()) : Map.of());
    }

    private Remote onServiceCluster(Kind<?> kind) {
        Clients there = clients.on(session.on());
        ServiceCluster service = there.requireService();
        Tenancy tenancy = Tenancy.of(service.installation().id(), session.export(), workspaceId());
        return onServiceCluster(there, session, ApiResource.of(kind), tenancy, workspace);
    }

    /** A kind that is not listed yet is read from the server, so no work is held for it. */
    static Remote onServiceCluster(
            Clients there, Session session, ApiResource resource, Tenancy tenancy, String workspace) {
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

    private Source source(Kind<?> kind) {
        return new Source(session.exportOf(kind), ApiResource.of(kind));
    }

    private ApiException notBound(Source source) {
        Stage stage = Stage.of(source.export());
        if (stage != null) {
            return new ApiException.NotBound(ProblemMessages.ofNotWaiting(workspace, stage));
        }
        return new ApiException.NotBound("The workspace " + workspace + " does not bind the export " + source.export()
                + ", which serves " + source.resource() + ". Run `hotloop bind " + workspace + "`.");
    }
}
