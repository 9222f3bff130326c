package dev.hotloop.runtime.internal.hosts;

import dev.hotloop.runtime.ApiException;
import dev.hotloop.runtime.Json;
import dev.hotloop.runtime.internal.cache.Listing;
import dev.hotloop.runtime.internal.topology.ServerInfo;
import dev.hotloop.runtime.internal.transport.Reply;
import dev.hotloop.runtime.internal.transport.Server;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * What the hosts keep in the provider workspace: a Lease each, and one ConfigMap of decisions. Every read goes to the
 * server, and failures are {@link ApiException}s. Thread-safe.
 *
 * @param group hosts with different endpoint slices have different work, and do not count one another
 */
record CoordinationStore(Server server, Supplier<ServerInfo> serverInfo, String group) {
    private static final String DECISIONS = "hotloop-decisions";
    private static final String ENTRY = "decisions.json";
    private static final int ATTEMPTS = 8;

    String membersUrl() {
        return leases() + "?labelSelector=" + Listing.escape(Member.GROUP + "=" + group);
    }

    String decisionsUrl() {
        return configMaps() + "?fieldSelector=" + Listing.escape("metadata.name=" + DECISIONS);
    }

    List<Member> members() {
        return leasesAt(membersUrl()).stream().map(Member::of).toList();
    }

    List<JsonNode> leasesOfAllGroups() {
        return leasesAt(leases() + "?labelSelector=" + Listing.escape(Member.GROUP));
    }

    private List<JsonNode> leasesAt(String url) {
        return require(send("GET", url, null), "list the hosts' Leases")
                .json()
                .path("items")
                .valueStream()
                .toList();
    }

    /** Creates or renews the Lease. Null if it has changed since it was read, or is gone. */
    @Nullable
    Member publish(Member me, String holder, Instant now) {
        ObjectNode lease = me.toLease(group, holder, now);
        Reply reply =
                me.version().isEmpty() ? send("POST", leases(), lease) : send("PUT", leases() + "/" + me.name(), lease);
        return reply.status() == 409 || reply.lacks(me.name())
                ? null
                : Member.of(require(reply, "write this host's Lease").json());
    }

    /** Deletes the Lease unless it has been renewed since it was read. Its holder then cannot renew it late. */
    void expel(Member member) {
        ObjectNode options = Json.object().put("apiVersion", "v1").put("kind", "DeleteOptions");
        options.putObject("preconditions").put("resourceVersion", member.version());
        delete(member.name(), options);
    }

    void delete(String lease) {
        delete(lease, null);
    }

    private void delete(String lease, @Nullable JsonNode options) {
        Reply reply = send("DELETE", leases() + "/" + lease, options);
        if (reply.status() != 409 && reply.status() != 404) {
            require(reply, "delete the Lease " + lease);
        }
    }

    /** @param first what holds if nothing is stored. The ConfigMap is made only once something has been decided. */
    Decisions updateDecisions(Decisions first, UnaryOperator<Decisions> change) {
        for (int attempt = 0; attempt < ATTEMPTS; attempt++) {
            Reply read = send("GET", configMaps() + "/" + DECISIONS, null);
            boolean absent = read.lacks(DECISIONS);
            ObjectNode map = absent
                    ? Json.object().put("apiVersion", "v1").put("kind", "ConfigMap")
                    : (ObjectNode)
                            require(read, "read the ConfigMap " + DECISIONS).json();
            Decisions before = absent ? first : parse(map);
            Decisions after = change.apply(before);
            if (after.equals(absent ? Decisions.NONE : before)) {
                return after;
            }
            map.withObjectProperty("metadata").put("name", DECISIONS);
            map.withObjectProperty("data").put(ENTRY, after.tree().toPrettyString() + "\n");
            Reply written = absent ? send("POST", configMaps(), map) : send("PUT", configMaps() + "/" + DECISIONS, map);
            if (written.status() != 409) {
                require(written, "write the ConfigMap " + DECISIONS);
                return after;
            }
        }
        throw new ApiException.Conflict("The ConfigMap " + DECISIONS + " kept changing. Try again.", List.of());
    }

    private static Decisions parse(JsonNode map) {
        try {
            return Decisions.parse(map.path("data").path(ENTRY).asString(""));
        } catch (IllegalArgumentException e) {
            throw new ApiException.Invalid(
                    "The ConfigMap " + DECISIONS + " cannot be used: " + e.getMessage() + ". Correct or delete it.");
        }
    }

    Reply send(String method, String url, @Nullable JsonNode body) {
        try {
            return server.send(method, url, body == null ? null : Json.bytes(body));
        } catch (IOException e) {
            throw new ApiException.Unavailable("The hosts cannot confer: " + e.getMessage(), Duration.ZERO, e);
        }
    }

    private Reply require(Reply reply, String action) {
        if (reply.status() == 403) {
            throw new ApiException.Forbidden("This identity may not " + action + " in the namespace "
                    + serverInfo.get().namespace() + " of " + serverInfo.get().provider()
                    + ". Run `hotloop install`, which grants it Leases and ConfigMaps there.");
        }
        if (!reply.ok()) {
            throw reply.failure("Cannot " + action);
        }
        return reply;
    }

    private String leases() {
        return home("/apis/coordination.k8s.io/v1") + "/leases";
    }

    private String configMaps() {
        return home("/api/v1") + "/configmaps";
    }

    private String home(String api) {
        ServerInfo found = serverInfo.get();
        return found.direct(found.provider()) + api + "/namespaces/" + found.namespace();
    }
}
