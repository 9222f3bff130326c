package dev.hotloop.runtime.internal.topology;

import dev.hotloop.runtime.Registration;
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
        private final Source source;
        private final @Nullable Consumer<Change> listener;
        private final Map<Endpoint, Registration> subscriptions = new HashMap<>();

        Hold(Source source, @Nullable Consumer<Change> listener) {
            this.source = source;
            this.listener = listener;
        }

        private void attach(Endpoint endpoint) {
            Store store = endpoint.watch(source);
            if (listener != null) {
                subscriptions.put(endpoint, store.subscribe(listener));
            }
        }
    }

    private final String name;
    private final TopologyContext context;
    private final List<Hold> holds = new ArrayList<>();
    private volatile List<Endpoint> endpoints = List.of();
    private volatile boolean discovered;
    private volatile String problem = "";

    Export(String name, TopologyContext context) {
        this.name = name;
        this.context = context;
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
        // Read first, or the endpoints could be those from before the slice was found.
        if (!discovered) {
            return false;
        }
        for (Endpoint endpoint : endpoints) {
            if (!endpoint.knowsItsWorkspaces() && (shard == null || shard.equals(endpoint.shard()))) {
                return false;
            }
        }
        return problem.isEmpty();
    }

    void add(Hold hold) {
        holds.add(hold);
        endpoints.forEach(hold::attach);
    }

    void remove(Hold hold) {
        if (holds.remove(hold)) {
            hold.subscriptions.values().forEach(Registration::close);
            if (holds.stream().noneMatch(other -> other.source.equals(hold.source))) {
                endpoints.forEach(endpoint -> endpoint.unwatch(hold.source));
            }
            for (Endpoint endpoint : endpoints) {
                Store store = endpoint.store(hold.source);
                if (store != null) {
                    store.dropIndexes();
                }
            }
        }
    }

    /** Opens the endpoints that are new, and closes those that are no longer listed once they have no workspace. */
    void follow(List<String> urls, boolean plain, String newProblem) {
        List<Endpoint> all = new ArrayList<>(endpoints);
        List<Endpoint> added = urls.stream()
                .filter(url -> all.stream().noneMatch(endpoint -> endpoint.url().equals(url)))
                .map(url -> new Endpoint(name, url, plain, context))
                .toList();
        all.forEach(endpoint -> endpoint.setListed(urls.contains(endpoint.url())));
        for (Endpoint old : endpoints) {
            if (!old.listed()) {
                all.stream().filter(Endpoint::listed).forEach(endpoint -> endpoint.takeOver(old));
                if (old.closeIfEmpty()) {
                    all.remove(old);
                    holds.forEach(hold -> hold.subscriptions.remove(old));
                }
            }
        }
        all.addAll(added);
        endpoints = List.copyOf(all);
        problem = newProblem;
        discovered = true;
        for (Endpoint endpoint : added) {
            holds.forEach(hold -> hold.attach(endpoint));
            endpoint.start();
        }
    }
}
