package dev.hotloop.runtime.internal.topology;

import dev.hotloop.runtime.internal.cache.ApiResource;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/**
 * What an APIBinding lets its export see of a workspace. Both maps go by {@link ApiResource#toString}.
 *
 * @param schemas the UID of the schema by which each exported kind is served
 */
record Binding(Map<String, String> schemas, Map<String, Claim> claims) {
    static final ApiResource RESOURCE = new ApiResource("apis.kcp.io", "v1alpha2", "APIBinding", "apibindings");
    static final Binding EMPTY = new Binding(Map.of(), Map.of());

    enum State {
        /** Rejected, or never answered. */
        REFUSED,
        /** Accepted, but existing objects stay hidden until kcp has labelled them. */
        ACCEPTED,
        APPLIED
    }

    /**
     * @param selective whether a selector hides some objects
     * @param labels that selector's {@code matchLabels}
     */
    record Claim(State state, boolean selective, Map<String, String> labels) {
        static final Claim REFUSED = new Claim(State.REFUSED, false, Map.of());
    }

    static boolean isTo(String export, JsonNode binding) {
        return binding.at("/spec/reference/export/name").asString(export).equals(export);
    }

    static Binding of(JsonNode binding) {
        Map<String, String> schemas = new HashMap<>();
        for (JsonNode bound : binding.at("/status/boundResources")) {
            schemas.put(nameOf(bound), bound.at("/schema/UID").asString(""));
        }
        Map<String, Claim> claims = new HashMap<>();
        binding.at("/status/exportPermissionClaims").forEach(asked -> claims.put(nameOf(asked), Claim.REFUSED));
        for (JsonNode claim : binding.at("/spec/permissionClaims")) {
            boolean accepted = claim.path("state").asString("").equals("Accepted");
            claims.put(nameOf(claim), accepted ? accepted(claim, binding) : Claim.REFUSED);
        }
        return new Binding(Map.copyOf(schemas), Map.copyOf(claims));
    }

    /** Null if the kind needs no claim. */
    @Nullable
    Claim claimOn(ApiResource resource) {
        String name = resource.toString();
        if (schemas.containsKey(name)) {
            return null;
        }
        // A claim on the core group's events covers these too.
        Claim claim = claims.get(name.equals("events.events.k8s.io") ? "events" : name);
        return claim == null && resource.builtIn() ? Claim.REFUSED : claim;
    }

    private static Claim accepted(JsonNode claim, JsonNode binding) {
        boolean applied = binding.at("/status/appliedPermissionClaims")
                .valueStream()
                .anyMatch(other -> nameOf(other).equals(nameOf(claim)));
        Map<String, String> labels = new HashMap<>();
        claim.at("/selector/matchLabels").forEachEntry((key, value) -> labels.put(key, value.asString("")));
        return new Claim(
                applied ? State.APPLIED : State.ACCEPTED,
                !claim.at("/selector/matchAll").asBoolean(false),
                Map.copyOf(labels));
    }

    private static String nameOf(JsonNode entry) {
        String group = entry.path("group").asString("");
        return entry.path("resource").asString("") + (group.isEmpty() ? "" : "." + group);
    }
}
