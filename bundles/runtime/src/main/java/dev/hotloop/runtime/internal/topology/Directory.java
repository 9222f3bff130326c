package dev.hotloop.runtime.internal.topology;

import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** The workspaces that bind an export in use. Thread-safe; reads take no lock. */
public final class Directory {
    private final Map<String, Workspace> byCluster = new ConcurrentHashMap<>();
    private final Map<String, String> clusterOfPath = new ConcurrentHashMap<>();

    /** By export, the resources that a binding of it has been seen to claim. */
    private final Map<String, Set<String>> claimed = new ConcurrentHashMap<>();

    /** Whether the export reaches the kind by a claim, so that its objects stay when a workspace unbinds. */
    public boolean isClaimed(Source source) {
        return source.resource().builtIn()
                || claimed.getOrDefault(source.export(), Set.of())
                        .contains(source.resource().toString());
    }

    public @Nullable Workspace inCluster(String cluster) {
        return byCluster.get(cluster);
    }

    /** The latest workspace with that path. */
    public @Nullable Workspace at(String path) {
        String cluster = clusterOfPath.get(path);
        return cluster == null ? null : byCluster.get(cluster);
    }

    /** By cluster if that is given, else by path. */
    public @Nullable Workspace find(String cluster, String path) {
        return cluster.isEmpty() ? at(path) : inCluster(cluster);
    }

    public Collection<Workspace> all() {
        return List.copyOf(byCluster.values());
    }

    /** A tenant can list any claim in a binding, even one on what the export serves itself. */
    void noteClaims(String export, Binding binding) {
        binding.claims().keySet().stream()
                .filter(resource -> resource.contains(".") && !binding.schemas().containsKey(resource))
                .forEach(claimed.computeIfAbsent(export, first -> ConcurrentHashMap.newKeySet())::add);
    }

    /** @return whether anything changed */
    synchronized boolean bind(String cluster, String path, Endpoint endpoint) {
        Workspace before = byCluster.get(cluster);
        Map<String, Endpoint> endpoints = new HashMap<>(before == null ? Map.of() : before.endpoints());
        endpoints.put(endpoint.export(), endpoint);
        Workspace after = new Workspace(cluster, path, Map.copyOf(endpoints));
        if (after.equals(before)) {
            return false;
        }
        if (before != null && !before.path().equals(path)) {
            clusterOfPath.remove(before.path(), cluster);
        }
        byCluster.put(cluster, after);
        clusterOfPath.put(path, cluster);
        return true;
    }

    synchronized void unbind(String cluster, Endpoint endpoint) {
        Workspace before = byCluster.get(cluster);
        if (before == null) {
            return;
        }
        Map<String, Endpoint> endpoints = new HashMap<>(before.endpoints());
        endpoints.remove(endpoint.export(), endpoint);
        if (endpoints.isEmpty()) {
            byCluster.remove(cluster);
            clusterOfPath.remove(before.path(), cluster);
        } else {
            byCluster.put(cluster, new Workspace(cluster, before.path(), Map.copyOf(endpoints)));
        }
    }
}
