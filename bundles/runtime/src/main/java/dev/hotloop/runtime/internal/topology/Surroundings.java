package dev.hotloop.runtime.internal.topology;

import dev.hotloop.runtime.internal.cache.ListWatch;
import dev.hotloop.runtime.internal.cache.Store;
import dev.hotloop.runtime.internal.http.Server;
import dev.hotloop.runtime.internal.support.Settings;
import java.util.function.Supplier;

/** What the parts of one topology share. */
record Surroundings(Server server, Supplier<Settings> settings, Directory directory, Topology.Listener news) {
    ListWatch listWatch(String url, Store store) {
        return new ListWatch(server, settings, url, Site.ONLY, store, news::watchesChanged);
    }
}
