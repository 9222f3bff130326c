package dev.hotloop.sandbox.internal.front.control;

import dev.hotloop.sandbox.internal.front.storage.Builtin;
import dev.hotloop.sandbox.internal.front.storage.GroupResource;
import dev.hotloop.sandbox.internal.front.storage.Json;
import java.util.List;
import tools.jackson.databind.JsonNode;

/**
 * A permission claim, as an export asks for it or a binding accepts it.
 *
 * @param identityHash that of the export which serves the resource; empty for a built-in one
 */
public record Claim(GroupResource resource, String identityHash, List<String> verbs, JsonNode matchLabels) {

    public static Claim of(JsonNode claim) {
        return new Claim(
                new GroupResource(Json.text(claim, "group"), Json.text(claim, "resource")),
                Json.text(claim, "identityHash"),
                Json.strings(claim.path("verbs")),
                claim.at("/selector/matchLabels"));
    }

    /** A claim on core Events covers those of {@code events.k8s.io} too. */
    public boolean covers(GroupResource id) {
        return resource.equals(id) || (resource.equals(Builtin.EVENTS.id()) && id.equals(Builtin.NEW_EVENTS.id()));
    }

    public boolean selects(JsonNode object) {
        return matchLabels
                .propertyStream()
                .allMatch(label ->
                        object.at("/metadata/labels").path(label.getKey()).equals(label.getValue()));
    }

    boolean isOnSameAs(Claim other) {
        return resource.equals(other.resource) && identityHash.equals(other.identityHash);
    }

    public boolean allows(String verb) {
        return verbs.contains("*") || verbs.contains(verb);
    }
}
