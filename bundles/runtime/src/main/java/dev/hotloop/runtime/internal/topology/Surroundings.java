package dev.hotloop.runtime.internal.topology;

import dev.hotloop.runtime.internal.cache.Bounds;
import dev.hotloop.runtime.internal.cache.ListWatch;
import dev.hotloop.runtime.internal.cache.Store;
import dev.hotloop.runtime.internal.http.Server;
import dev.hotloop.runtime.internal.support.Settings;
import java.util.function.Supplier;

/** What the parts of one topology share. */
record Surroundings(Server server, Supplier<Settings> settings, Directory directory, Topology.Listener news) {
    ListWatch listWatch(String url, Store store) {
        return new ListWatch(server, settings, Bounds::of, url, Site.ONLY, store, news::watchesChanged);
    }

    /** For slices and bindings, which the settings do not limit: without them nothing could be served. */
    ListWatch unboundedListWatch(String url, Store store, Runnable stateChanged) {
        return new ListWatch(server, settings, any -> Bounds.NONE, url, Site.ONLY, store, stateChanged);
    }
}
