package dev.hotloop.runtime.internal.cluster;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.hotloop.runtime.ApiException;
import dev.hotloop.runtime.Json;
import dev.hotloop.runtime.internal.topology.ServerInfo;
import dev.hotloop.runtime.internal.transport.Reply;
import dev.hotloop.runtime.internal.transport.Server;
import java.io.IOException;
import java.security.GeneralSecurityException;
import java.util.HexFormat;
import java.util.UUID;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;
import tools.jackson.databind.node.ObjectNode;

/**
 * What tells the hosts of one provider workspace from all others that share a service cluster. It is a random key in a
 * ConfigMap beside the hosts' Leases, since paths, ids and addresses can all be equal in two installations. Immutable.
 */
public final class Installation {
    private static final String CONFIG_MAP = "hotloop-installation";
    private static final String HMAC = "HmacSHA256";
    private static final int ID_LENGTH = 20;

    private final String key;
    private final String id;

    Installation(String key) {
        this.key = key;
        this.id = Tenancy.hash(key, ID_LENGTH);
    }

    /**
     * Reads the ConfigMap, and creates it if no host has.
     *
     * @throws ApiException if that fails
     */
    static Installation load(Server server, ServerInfo serverInfo) {
        String failed = "Cannot read or create the ConfigMap " + CONFIG_MAP + " in " + serverInfo.provider();
        String all = serverInfo.direct(serverInfo.provider()) + "/api/v1/namespaces/" + serverInfo.namespace()
                + "/configmaps";
        Reply reply;
        try {
            reply = server.send("GET", all + "/" + CONFIG_MAP, null);
            if (reply.lacks(CONFIG_MAP)) {
                ObjectNode fresh = Json.object().put("apiVersion", "v1").put("kind", "ConfigMap");
                fresh.put("immutable", true).putObject("metadata").put("name", CONFIG_MAP);
                fresh.putObject("data").put("key", UUID.randomUUID().toString());
                reply = server.send("POST", all, Json.bytes(fresh));
                reply = reply.status() == 409 ? server.send("GET", all + "/" + CONFIG_MAP, null) : reply;
            }
        } catch (IOException e) {
            throw new ApiException.Unavailable(failed + ": " + e.getMessage());
        }
        if (!reply.ok()) {
            throw reply.failure(failed);
        }
        String key = reply.json().at("/data/key").asString("").strip();
        if (key.isEmpty()) {
            throw new ApiException.Invalid(failed + ": it has no data.key. Restore it from a backup.");
        }
        return new Installation(key);
    }

    /** Fit for a label's value, and no secret. */
    public String id() {
        return id;
    }

    /**
     * Shows that one of these hosts has recorded this endpoint for the workspace. A host sends its credential there and
     * deletes on the answer, so it must not take the URL from a service cluster on trust.
     */
    public String sign(Tenancy tenancy, String endpoint) {
        try {
            Mac mac = Mac.getInstance(HMAC);
            mac.init(new SecretKeySpec(key.getBytes(UTF_8), HMAC));
            return HexFormat.of().formatHex(mac.doFinal((tenancy.prefix() + "\n" + endpoint).getBytes(UTF_8)));
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException("Every Java platform has " + HMAC, e);
        }
    }
}
