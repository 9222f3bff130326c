package dev.hotloop.runtime.internal.children;

import dev.hotloop.runtime.Gone;
import dev.hotloop.runtime.Json;
import dev.hotloop.runtime.internal.cache.ApiResource;
import dev.hotloop.runtime.internal.cache.Bounds;
import dev.hotloop.runtime.internal.cache.Key;
import dev.hotloop.runtime.internal.cache.Listing;
import dev.hotloop.runtime.internal.cache.Scanner;
import dev.hotloop.runtime.internal.cache.Stored;
import dev.hotloop.runtime.internal.cluster.ClusterConnection;
import dev.hotloop.runtime.internal.topology.Endpoint;
import dev.hotloop.runtime.internal.topology.Source;
import dev.hotloop.runtime.internal.topology.Workspace;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import tools.jackson.databind.node.ObjectNode;

/**
 * Asks the server whether an owner or a binding has gone. The only proof that it takes is a list which succeeds and lacks
 * the object: kcp also answers 403 and 404 for what is merely out of sight, as it does while it starts. Thread-safe.
 */
final class Absence {
    private static final ApiResource BINDINGS = new ApiResource("apis.kcp.io", "v1alpha2", "APIBinding", "apibindings");

    /** A host that sees only some shards is asked about every workspace of the others. */
    private static final Duration BINDING_LIFETIME = Duration.ofMinutes(5);

    /** One endpoint's last list of bindings. Guarded by itself, so that callers who come together share a list. */
    private static final class Bound {
        Set<String> workspaces = Set.of();
        long begun = System.nanoTime() - BINDING_LIFETIME.toNanos();
    }

    private final ClusterConnection provider;
    private final Source owners;
    private final Map<String, Bound> byEndpoint = new ConcurrentHashMap<>();

    Absence(ClusterConnection provider, Source owners) {
        this.provider = provider;
        this.owners = owners;
    }

    /** Whether the owner with that UID has been deleted. One that its claim hides has not. */
    boolean ofOwner(Key owner, String uid) throws IOException {
        Workspace workspace = provider.topology().directory().inCluster(owner.cluster());
        Endpoint endpoint = workspace == null ? null : workspace.endpoints().get(owners.export());
        if (endpoint == null) {
            return false;
        }
        // The namespace is in the selector and not in the path, since it comes from an annotation.
        String selector = "metadata.name=" + literal(owner.name())
                + (owner.namespace().isEmpty() ? "" : ",metadata.namespace=" + literal(owner.namespace()));
        List<Stored> namesakes = list(
                endpoint.in(owner.cluster()) + owners.resource().path("") + "?fieldSelector="
                        + Listing.escape(selector),
                owner.cluster());
        if (!namesakes.isEmpty()) {
            return namesakes.stream().noneMatch(namesake -> namesake.hasUid(uid));
        }
        ObjectNode last = Json.object();
        last.putObject("metadata")
                .put("name", owner.name())
                .put("namespace", owner.namespace())
                .put("uid", uid);
        // UNBOUND means that the workspace went out of sight meanwhile, and that the server was not asked.
        return provider.whyGone(owners, Scanner.scan(Json.bytes(last), owner.cluster())) == Gone.Reason.DELETED;
    }

    /**
     * Whether the workspace has no binding, in any state, at that endpoint.
     *
     * @param changed whether its binding is known to have changed, so that no earlier list may answer
     */
    boolean ofBinding(String endpoint, String workspace, boolean changed) throws IOException {
        long asked = System.nanoTime();
        Bound bound = byEndpoint.computeIfAbsent(endpoint, same -> new Bound());
        synchronized (bound) {
            boolean stillBound = !changed
                    && asked - bound.begun < BINDING_LIFETIME.toNanos()
                    && bound.workspaces.contains(workspace);
            if (!stillBound && bound.begun - asked <= 0) {
                long begun = System.nanoTime();
                bound.workspaces = list(endpoint + "/clusters/*" + BINDINGS.path(""), "").stream()
                        .map(binding -> binding.key().cluster())
                        .collect(Collectors.toSet());
                bound.begun = begun;
            }
            return !bound.workspaces.contains(workspace);
        }
    }

    private List<Stored> list(String url, String cluster) throws IOException {
        List<Stored> objects = new ArrayList<>();
        Listing.stream(provider.server(), url, cluster, Bounds.IDENTITY, new Listing.Sink() {
            @Override
            public void add(Stored object) {
                objects.add(object);
            }

            @Override
            public void clear() {
                objects.clear();
            }
        });
        return objects;
    }

    private static String literal(String value) {
        return value.replaceAll("[\\\\,=]", "\\\\$0");
    }
}
