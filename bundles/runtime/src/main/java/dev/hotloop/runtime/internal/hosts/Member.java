package dev.hotloop.runtime.internal.hosts;

import dev.hotloop.runtime.Json;
import dev.hotloop.runtime.internal.routing.Share;
import java.math.BigInteger;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * One host, as its Lease describes it.
 *
 * @param version the Lease's resourceVersion. Like the UID, it is empty before the Lease is stored.
 * @param joined the Lease's creation time, by the server's clock
 * @param eligible the bundles, by symbolic name, that it would run
 * @param claims by symbolic name, the workspaces that it runs or is about to
 */
record Member(
        String name,
        String uid,
        String version,
        String joined,
        Duration lease,
        boolean sharded,
        Set<String> eligible,
        Map<String, Share> claims) {
    static final String GROUP = "hotloop.dev/hosts";
    private static final String STATE = "hotloop.dev/state";
    private static final int HEX = 16;
    private static final DateTimeFormatter MICRO_TIME =
            DateTimeFormatter.ofPattern("uuuu-MM-dd'T'HH:mm:ss.SSSSSS'Z'").withZone(ZoneOffset.UTC);

    /** @throws RuntimeException if the Lease's state cannot be read */
    static Member of(JsonNode lease) {
        JsonNode metadata = lease.path("metadata");
        JsonNode state = Json.parse(metadata.path("annotations").path(STATE).asString("{}"));
        Set<String> eligible = new TreeSet<>();
        state.path("able").forEach(bundle -> eligible.add(bundle.asString()));
        Map<String, Share> claims = new TreeMap<>();
        state.path("claims")
                .properties()
                .forEach(claim -> claims.put(
                        claim.getKey(),
                        new Share(new BigInteger(claim.getValue().asString(), HEX))));
        return new Member(
                metadata.path("name").asString(""),
                metadata.path("uid").asString(""),
                metadata.path("resourceVersion").asString(""),
                metadata.path("creationTimestamp").asString(""),
                Duration.ofSeconds(lease.at("/spec/leaseDurationSeconds").asInt(0)),
                state.path("sharded").asBoolean(false),
                eligible,
                claims);
    }

    Share claim(String bundle) {
        return claims.getOrDefault(bundle, Share.NONE);
    }

    /** Whether the two publish the same state. */
    boolean sameState(Member other) {
        return lease.equals(other.lease)
                && sharded == other.sharded
                && eligible.equals(other.eligible)
                && claims.equals(other.claims);
    }

    /** @param holder for people who look at the Lease */
    ObjectNode toLease(String group, String holder, Instant now) {
        ObjectNode state = Json.object().put("format", 1).put("sharded", sharded);
        state.set("able", Json.tree(new TreeSet<>(eligible)));
        ObjectNode shares = state.putObject("claims");
        new TreeMap<>(claims)
                .forEach((bundle, share) -> shares.put(bundle, share.buckets().toString(HEX)));
        ObjectNode json =
                Json.object().put("apiVersion", "coordination.k8s.io/v1").put("kind", "Lease");
        ObjectNode metadata = json.putObject("metadata").put("name", name);
        if (!version.isEmpty()) {
            // Without the UID, the server would make a deleted Lease anew.
            metadata.put("uid", uid).put("resourceVersion", version);
        }
        metadata.putObject("labels").put(GROUP, group);
        metadata.putObject("annotations").put(STATE, state.toString());
        json.putObject("spec")
                .put("holderIdentity", holder)
                .put("leaseDurationSeconds", lease.toSeconds())
                .put("renewTime", MICRO_TIME.format(now));
        return json;
    }
}
