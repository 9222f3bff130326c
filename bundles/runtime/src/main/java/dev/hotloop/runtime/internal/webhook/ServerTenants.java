package dev.hotloop.runtime.internal.webhook;

import dev.hotloop.runtime.ApiException;
import dev.hotloop.runtime.Client;
import dev.hotloop.runtime.internal.client.Clients;
import dev.hotloop.runtime.internal.client.Permit;
import dev.hotloop.runtime.internal.client.Session;
import dev.hotloop.runtime.internal.dispatch.Origin;
import dev.hotloop.runtime.internal.topology.ServerInfo;
import dev.hotloop.runtime.internal.topology.Topology;
import dev.hotloop.runtime.internal.topology.Workspace;
import java.util.Set;

/** The {@link Tenants} of the host's server. */
public record ServerTenants(Topology topology, Clients clients) implements Tenants {
    private static final Tenant PLAIN = new Tenant(ServerInfo.PLAIN_WORKSPACE, ServerInfo.PLAIN_WORKSPACE);

    private static final Permit READ_ONLY = new Permit() {
        @Override
        public String refusal() {
            return "a webhook's client only reads.";
        }

        @Override
        public boolean isWebhook() {
            return true;
        }
    };

    /**
     * On plain Kubernetes, namespaces take turns. A validator's read can need a conversion, so conversions must not wait
     * behind validators.
     */
    @Override
    public String queueOf(Review review) {
        ServerInfo server = topology.serverInfo();
        if (review.isConversion()) {
            return "/convert";
        }
        return server != null && server.plain()
                ? review.request().path("namespace").asString("")
                : review.annotatedCluster();
    }

    /**
     * On plain Kubernetes the annotation is ignored, since anyone can write it. A conversion counts as that one
     * workspace's.
     */
    @Override
    public Tenant of(Review review, String export) {
        if (review.isConversion()
                || topology.serverInfo(WebhookService.DEADLINE).plain()) {
            return PLAIN;
        }
        String cluster = review.annotatedCluster();
        if (cluster.isEmpty()) {
            throw new ApiException.Invalid("The review does not name a workspace.");
        }
        Workspace workspace = topology.locate(export, cluster, cluster);
        if (workspace == null) {
            throw new ApiException.Unavailable(
                    "The provider's host has not seen this workspace bind the export " + export + ". Try again.");
        }
        return new Tenant(cluster, workspace.path());
    }

    /** It reads from the server: a cache could lack what the tenant wrote a moment ago, or not be listed yet. */
    @Override
    public Client client(Origin origin, String export, Tenant tenant) {
        Session session = new Session(origin.shortName(), export, Set.of(), origin.rights(), READ_ONLY);
        return clients.open(session, tenant.cluster(), tenant.path());
    }
}
