package dev.hotloop.runtime.internal.topology;

import dev.hotloop.runtime.ApiException;
import dev.hotloop.runtime.internal.cache.ApiResource;
import dev.hotloop.runtime.internal.cache.Key;
import dev.hotloop.runtime.internal.cache.Listing;
import dev.hotloop.runtime.internal.cache.Reads;
import dev.hotloop.runtime.internal.cache.Scanner;
import dev.hotloop.runtime.internal.cache.Store;
import dev.hotloop.runtime.internal.cache.Stored;
import dev.hotloop.runtime.internal.transport.Reply;
import dev.hotloop.runtime.internal.transport.Server;
import java.io.IOException;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** Reads an object that is held by identity from the server. See {@link Topology#load}. */
record ObjectLoader(Server server, Reads reads, Endpoint endpoint, ApiResource resource) {
    @Nullable
    Stored load(Stored object, String workspace) {
        Key key = object.key();
        String what = resource.kind() + " " + key + " in " + workspace;
        String failed = "Cannot read " + what + ", which is past the workspace's budget in the cache";
        String url = endpoint.in(key.cluster()) + resource.path(key.namespace()) + "/" + Listing.escape(key.name());
        try (Reads.Read read = reads.begin(key.cluster(), "The contents of " + what)) {
            read.add(object.size());
            Reply reply = server.sendOnce("GET", url, null, () -> {});
            if (reply.lacks(key.name())) {
                return null;
            }
            if (reply.status() == 404) {
                throw new ApiException.Unavailable(failed + ": the server does not serve " + resource + " there.");
            }
            if (!reply.ok()) {
                throw reply.failure(failed);
            }
            Stored loaded = Scanner.scan(reply.body(), key.cluster());
            Store store = endpoint.anyStore(resource);
            if (store != null) {
                store.confirm(loaded);
            }
            return loaded.uid() == object.uid() ? loaded : null;
        } catch (IOException | IllegalArgumentException e) {
            throw new ApiException.Unavailable(failed + ": " + e.getMessage(), Duration.ZERO, e);
        }
    }
}
