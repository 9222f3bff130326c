package dev.hotloop.runtime.internal.hosts;

import dev.hotloop.runtime.ApiException;
import dev.hotloop.runtime.Registration;
import dev.hotloop.runtime.admin.Releases;
import dev.hotloop.runtime.internal.cache.Bounds;
import dev.hotloop.runtime.internal.cache.ListWatch;
import dev.hotloop.runtime.internal.cache.Store;
import dev.hotloop.runtime.internal.support.RuntimeConfig;
import dev.hotloop.runtime.internal.topology.ServerInfo;
import dev.hotloop.runtime.internal.transport.Reply;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Supplier;
import tools.jackson.databind.JsonNode;

/** The {@link Releases} of one member of the hosts. */
final class ReleaseStore implements Releases {
    private static final String REMEDY =
            ". Run `hotloop install`, which sets Releases up. All else works without them.";

    private final CoordinationStore store;
    private final Supplier<RuntimeConfig> settings;
    private final String self;
    /** When each present state of a Lease was first read. */
    private Map<Member, Long> firstRead = Map.of();

    ReleaseStore(CoordinationStore store, Supplier<RuntimeConfig> settings, String self) {
        this.store = store;
        this.settings = settings;
        this.self = self;
    }

    @Override
    public Registration watch(Runnable listener) {
        Store cache = new Store(cluster -> false);
        cache.subscribe(change -> listener.run());
        ListWatch watch =
                new ListWatch(store.server(), settings, Bounds::of, url(), ServerInfo.PLAIN_WORKSPACE, cache, listener);
        watch.start("releases");
        return watch::close;
    }

    @Override
    public List<JsonNode> list() {
        return require(store.send("GET", url(), null), "list Releases")
                .json()
                .path("items")
                .valueStream()
                .toList();
    }

    @Override
    public boolean writeStatus(JsonNode release) {
        String name = release.at("/metadata/name").asString();
        Reply reply = store.send("PUT", url() + "/" + name + "/status", release);
        return reply.status() != 409
                && reply.status() != 404
                && require(reply, "write the status of the Release " + name).ok();
    }

    /** Deletes expired Leases, since a group whose last host was killed has nobody else to do that. */
    @Override
    public synchronized Map<String, String> hosts() {
        List<JsonNode> leases = store.leasesOfAllGroups();
        long now = System.nanoTime();
        Map<Member, Long> read = new HashMap<>();
        Map<String, String> live = new TreeMap<>();
        for (JsonNode lease : leases) {
            Member member = Member.of(lease);
            long since = firstRead.getOrDefault(member, now);
            read.put(member, since);
            live.put(member.name(), lease.at("/spec/holderIdentity").asString(""));
            if (now - since > member.lease().toNanos() && !member.name().equals(self)) {
                store.expel(member);
            }
        }
        firstRead = read;
        return live;
    }

    @Override
    public String self() {
        return self;
    }

    private Reply require(Reply reply, String action) {
        String provider = store.serverInfo().get().provider();
        if (reply.status() == 403) {
            throw new ApiException.Forbidden("This identity may not " + action + " in " + provider + REMEDY);
        }
        if (reply.status() == 404) {
            throw new ApiException.NotFound(provider + " does not have the kind Release" + REMEDY);
        }
        if (!reply.ok()) {
            throw reply.failure("Cannot " + action);
        }
        return reply;
    }

    private String url() {
        ServerInfo found = store.serverInfo().get();
        return found.direct(found.provider()) + "/apis/hotloop.dev/v1alpha1/releases";
    }
}
