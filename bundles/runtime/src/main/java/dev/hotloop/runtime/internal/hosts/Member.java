package dev.hotloop.runtime.internal.hosts;

import dev.hotloop.runtime.Json;
import dev.hotloop.runtime.Workspaces;
import dev.hotloop.runtime.internal.routing.Share;
import java.math.BigInteger;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Collectors;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * One host, as its Lease describes it.
 *
 * @param version the Lease's resourceVersion. Like the UID, it is empty before the Lease is stored.
 * @param joined the Lease's creation time, by the server's clock
 * @param home see {@link HomeIdentity}
 * @param claims by symbolic name or {@link #ANY_BUNDLE}, the workspaces that it runs or is about to
 */
record Member(
        String name,
        String uid,
        String version,
        String joined,
        String home,
        Duration lease,
        Offer offer,
        Map<String, Share> claims) {
    static final String GROUP = "hotloop.dev/hosts";
    /** A lone host claims this, so that a bundle which it gets later starts without a request. */
    static final String ANY_BUNDLE = "*";

    private static final String STATE = "hotloop.dev/state";
    private static final int HEX = 16;
    private static final DateTimeFormatter MICRO_TIME =
            DateTimeFormatter.ofPattern("uuuu-MM-dd'T'HH:mm:ss.SSSSSS'Z'").withZone(ZoneOffset.UTC);

    /** @throws RuntimeException if the Lease's state cannot be read */
    static Member of(JsonNode lease) {
        JsonNode metadata = lease.path("metadata");
        JsonNode state = Json.parse(metadata.path("annotations").path(STATE).asString("{}"));
        Map<String, Share> claims = new TreeMap<>();
        for (String field : List.of("claims", "scopedClaims")) {
            state.path(field).properties().forEach(claim -> claims.put(claim.getKey(), share(claim.getValue())));
        }
        return new Member(
                metadata.path("name").asString(""),
                metadata.path("uid").asString(""),
                metadata.path("resourceVersion").asString(""),
                metadata.path("creationTimestamp").asString(""),
                state.path("home").asString(""),
                Duration.ofSeconds(lease.at("/spec/leaseDurationSeconds").asInt(0)),
                new Offer(
                        state.path("sharded").asBoolean(false),
                        Workspaces.matching(state.path("workspaces").asString("*")),
                        names(state.path("able")),
                        names(state.path("spare"))),
                claims);
    }

    Share claim(String bundle) {
        return claims.getOrDefault(bundle, Share.NONE).or(claims.getOrDefault(ANY_BUNDLE, Share.NONE));
    }

    /** Whether the two publish the same state. */
    boolean sameState(Member other) {
        return lease.equals(other.lease) && offer.equals(other.offer) && claims.equals(other.claims);
    }

    /** @param holder for people who look at the Lease */
    ObjectNode toLease(String group, String holder, Instant now) {
        ObjectNode state = Json.object()
                .put("format", 1)
                .put("home", home)
                .put("sharded", offer.sharded())
                .put("workspaces", offer.scope().toString());
        state.set("able", Json.tree(new TreeSet<>(offer.eligible())));
        state.set("spare", Json.tree(new TreeSet<>(offer.spare())));
        // In format 1 a claim is a set of buckets. A scoped claim narrows it.
        ObjectNode buckets = state.putObject("claims");
        new TreeMap<>(claims).forEach((bundle, share) -> {
            buckets.put(bundle, share.buckets().toString(HEX));
            if (share.split() != null) {
                state.withObjectProperty("scopedClaims").set(bundle, tree(share));
            }
        });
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

    private static Set<String> names(JsonNode array) {
        return array.valueStream().map(JsonNode::asString).collect(Collectors.toSet());
    }

    private static Share share(JsonNode tree) {
        if (!tree.isObject()) {
            return new Share(new BigInteger(tree.asString(), HEX));
        }
        Share scope = Share.within(Workspaces.matching(tree.path("in").asString()));
        return share(tree.path("then")).and(scope).or(share(tree.path("else")).without(scope));
    }

    private static JsonNode tree(Share share) {
        Share.Split split = share.split();
        if (split == null) {
            return Json.tree(share.buckets().toString(HEX));
        }
        return Json.object()
                .put("in", split.scope().toString())
                .set("then", tree(split.inside()))
                .set("else", tree(split.outside()));
    }
}
