package dev.hotloop.runtime.internal.topology;

import dev.hotloop.runtime.ApiException;
import dev.hotloop.runtime.Json;
import dev.hotloop.runtime.internal.cache.ApiResource;
import dev.hotloop.runtime.internal.cache.Listing;
import dev.hotloop.runtime.internal.cache.Reads;
import dev.hotloop.runtime.internal.cache.Scanner;
import dev.hotloop.runtime.internal.cache.Stored;
import dev.hotloop.runtime.internal.transport.Reply;
import dev.hotloop.runtime.internal.transport.Server;
import java.io.IOException;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ObjectNode;

/**
 * Asks the server whether an object was deleted. A watch sends the same event for one that has only left its selector.
 * kcp also sends it, and the same 404, for one that has left the claim's selector or whose claim was withdrawn.
 *
 * @param selective whether the watch has a selector of its own
 */
record DeletionCheck(
        Server server, Reads reads, Endpoint endpoint, ApiResource resource, boolean selective, Stored last) {
    /** @throws ApiException.Unavailable if that cannot be told now */
    boolean wasDeleted() {
        try {
            return (!selective && (last.deleting() || !isClaimed())) || ask();
        } catch (IOException e) {
            throw new ApiException.Unavailable("It is not known yet whether " + resource.kind() + " " + last.key()
                    + " was deleted: " + e.getMessage());
        }
    }

    private boolean isClaimed() {
        return endpoint.claim(resource, last.key().cluster()) != null;
    }

    private boolean ask() throws IOException {
        Reply reply = server.send(
                "GET", collection() + "/" + Listing.escape(last.key().name()), null);
        if (reply.ok()) {
            return Scanner.scan(reply.body(), last.key().cluster()).uid() != last.uid();
        }
        // A claim need not allow the verb get.
        if (reply.status() != 404 && reply.status() != 403) {
            throw new Server.Refusal(reply);
        }
        if (reply.status() == 404 && (last.deleting() || !isClaimed())) {
            return true;
        }
        Binding.Claim claim = currentClaim();
        if (claim == null || claim.state() == Binding.State.REFUSED) {
            return false;
        }
        if (claim.state() == Binding.State.ACCEPTED) {
            throw new IOException("the server is still applying the claim on " + resource);
        }
        return !(claim.selective() || (selective && reply.status() == 403)) || nameIsFree();
    }

    /** From the server, since the watch of the bindings may be behind that of the object. */
    private Binding.@Nullable Claim currentClaim() throws IOException {
        String cluster = last.key().cluster();
        try (Reads.Read read = reads.begin(cluster, "The workspace's bindings")) {
            return Listing.read(server, endpoint.in(cluster) + Binding.RESOURCE.path(""), cluster, read).stream()
                    .map(Stored::tree)
                    .filter(binding -> Binding.isTo(endpoint.export(), binding))
                    .map(binding -> Binding.of(binding).claimOn(resource))
                    .filter(claim -> claim != null && claim.state() != Binding.State.REFUSED)
                    .findFirst()
                    .orElse(null);
        }
    }

    /** A hidden object still makes a dry run of its creation fail. False also if the claim allows no such run. */
    private boolean nameIsFree() throws IOException {
        ObjectNode copy;
        try {
            copy = last.orOutline()
                    .tree()
                    .put("apiVersion", resource.apiVersion())
                    .put("kind", resource.kind());
        } catch (ApiException.Invalid tooLarge) {
            return false;
        }
        copy.withObjectProperty("metadata").retain("name", "namespace", "labels", "annotations");
        Reply reply = server.send("POST", collection() + "?dryRun=All", Json.bytes(copy));
        if (reply.status() >= 500 || reply.status() == 429 || reply.status() == 401) {
            throw new Server.Refusal(reply);
        }
        boolean namespaceDeleted = reply.status() == 404
                || reply.json().at("/details/causes/0/reason").asString("").equals("NamespaceTerminating");
        return reply.ok() || namespaceDeleted;
    }

    private String collection() {
        return endpoint.in(last.key().cluster()) + resource.path(last.key().namespace());
    }
}
