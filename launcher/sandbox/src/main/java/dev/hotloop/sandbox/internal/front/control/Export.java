package dev.hotloop.sandbox.internal.front.control;

import dev.hotloop.sandbox.internal.front.storage.Digest;
import dev.hotloop.sandbox.internal.front.storage.GroupResource;
import dev.hotloop.sandbox.internal.front.storage.Json;
import dev.hotloop.sandbox.internal.front.storage.Meta;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** An APIExport. */
public record Export(JsonNode object) {

    public Key key() {
        return Key.of(object);
    }

    /** Tells this export's resources from those of the same name in other exports. */
    public String identityHash() {
        return Digest.of(Meta.uid(object));
    }

    /** The exported resources, each with the name of its APIResourceSchema. */
    public Map<GroupResource, String> schemas() {
        Map<GroupResource, String> schemas = new LinkedHashMap<>();
        for (JsonNode entry : object.path("spec").path("resources")) {
            schemas.put(
                    new GroupResource(Json.text(entry, "group"), Json.text(entry, "name")), Json.text(entry, "schema"));
        }
        return schemas;
    }

    public Stream<Claim> claims() {
        return object.path("spec").path("permissionClaims").valueStream().map(Claim::of);
    }
}
