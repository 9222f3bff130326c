package dev.hotloop.runtime.internal.topology;

import dev.hotloop.runtime.Registration;
import dev.hotloop.runtime.internal.cache.ApiResource;
import dev.hotloop.runtime.internal.cache.Change;
import dev.hotloop.runtime.internal.cache.Store;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** One export in use: its endpoints, and who holds which of its kinds. Changed only under the topology's lock. */
final class Export {
    /** Keeps a kind watched at every endpoint, present and future. */
    static final class Hold {
        private final ApiResource resource;
        private final @Nullable Consumer<Change> listener;
        private final Map<Endpoint, Registration> subscriptions = new HashMap<>();

        Hold(ApiResource resource, @Nullable Consumer<Change> listener) {
            this.resource = resource;
            this.listener = listener;
        }

        private void attach(Endpoint endpoint) {
            Store store = endpoint.watch(resource);
            if (listener != null) {
                subscriptions.put(endpoint, store.subscribe(listener));
            }
        }
    }

    private final String name;
    private final Surroundings around;
    private final List<Hold> holds = new ArrayList<>();
    private volatile List<Endpoint> endpoints = List.of();
    private volatile boolean discovered;
    private volatile String problem = "";

    Export(String name, Surroundings around) {
        this.name = name;
        this.around = around;
    }

    String name() {
        return name;
    }

    List<Endpoint> endpoints() {
        return endpoints;
    }

    /** Whether its slice has been looked for. */
    boolean discovered() {
        return discovered;
    }

    /** Why it has no usable slice, or empty. */
    String problem() {
        return problem;
    }

    /**
     * Whether a workspace that is not in the directory surely does not bind this export.
     *
     * @param shard where the workspace is, if that is known
     */
    boolean knowsAllOn(@Nullable String shard) {
        for (Endpoint endpoint : endpoints) {
            if (!endpoint.knowsItsWorkspaces() && (shard == null || shard.equals(endpoint.shard()))) {
                return false;
            }
        }
        return discovered && problem.isEmpty();
    }

    void add(Hold hold) {
        holds.add(hold);
        endpoints.forEach(hold::attach);
    }

    void remove(Hold hold) {
        if (holds.remove(hold)) {
            hold.subscriptions.values().forEach(Registration::close);
            if (holds.stream().noneMatch(other -> other.resource.equals(hold.resource))) {
                endpoints.forEach(endpoint -> endpoint.unwatch(hold.resource));
            }
        }
    }

    void follow(List<String> urls, boolean plain, String newProblem) {
        List<Endpoint> kept = new ArrayList<>();
        for (Endpoint endpoint : endpoints) {
            if (urls.contains(endpoint.url())) {
                kept.add(endpoint);
            } else {
                endpoint.close(true);
                holds.forEach(hold -> hold.subscriptions.remove(endpoint));
            }
        }
        List<Endpoint> added = urls.stream()
                .filter(url ->
                        kept.stream().noneMatch(endpoint -> endpoint.url().equals(url)))
                .map(url -> new Endpoint(name, url, plain, around))
                .toList();
        kept.addAll(added);
        endpoints = List.copyOf(kept);
        problem = newProblem;
        discovered = true;
        for (Endpoint endpoint : added) {
            holds.forEach(hold -> hold.attach(endpoint));
            endpoint.start();
        }
    }
}
