package dev.hotloop.sandbox.internal.front.control;

import dev.hotloop.sandbox.internal.front.storage.GroupResource;
import dev.hotloop.sandbox.internal.front.storage.Json;
import dev.hotloop.sandbox.internal.front.storage.Meta;
import java.util.Optional;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** An APIBinding. */
public record Binding(JsonNode object) {

    public String cluster() {
        return Meta.cluster(object);
    }

    public String exportName() {
        return Json.text(object, "spec", "reference", "export", "name");
    }

    /** Where its export is: a path, or the binding's own logical cluster if it names none. */
    public String exportPath() {
        String path = Json.text(object, "spec", "reference", "export", "path");
        return path.isEmpty() ? cluster() : path;
    }

    /** Whether it has found this export. A binding that has not serves nothing. */
    public boolean isTo(Key export) {
        return exportName().equals(export.name())
                && Json.text(object, "status", "apiExportClusterName").equals(export.cluster());
    }

    /** The resources that it brings into its workspace. */
    public Stream<GroupResource> resources() {
        return bound().map(Binding::idOf);
    }

    public boolean serves(GroupResource id) {
        return resources().anyMatch(id::equals);
    }

    /** Whether it brings in the very resource that a claim is on, and not a namesake from another export. */
    public boolean serves(Claim claim) {
        return bound().anyMatch(entry -> idOf(entry).equals(claim.resource())
                && Json.text(entry, "schema", "identityHash").equals(claim.identityHash()));
    }

    /** Its own side of an export's claim, if it has accepted that. */
    public Optional<Claim> acceptance(Claim asked) {
        return acceptedClaims().map(Claim::of).filter(asked::isOnSameAs).findFirst();
    }

    Stream<JsonNode> acceptedClaims() {
        return object.at("/spec/permissionClaims")
                .valueStream()
                .filter(claim -> Json.text(claim, "state").equals("Accepted"));
    }

    private Stream<JsonNode> bound() {
        return object.path("status").path("boundResources").valueStream();
    }

    static GroupResource idOf(JsonNode entry) {
        return new GroupResource(Json.text(entry, "group"), Json.text(entry, "resource"));
    }
}
