package dev.hotloop.sandbox.internal.front.control;

import dev.hotloop.sandbox.internal.front.storage.Builtin;
import dev.hotloop.sandbox.internal.front.storage.Digest;
import dev.hotloop.sandbox.internal.front.storage.Json;
import dev.hotloop.sandbox.internal.front.storage.Meta;
import java.util.List;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * Labels the objects that a claim brings into an export's view, or takes out of it. The label decides nothing: it is
 * there for the event that writing it causes, without which open watches would never hear of those objects.
 */
public record ClaimLabels(ClusterContents contents) {
    private static final String WITHDRAWN = "withdrawn";

    /** Whether an object has left the export's view because its workspace took back a claim. */
    public static boolean isWithdrawn(JsonNode object, Key export) {
        return Json.text(object, "metadata", "labels", labelOf(export)).equals(WITHDRAWN);
    }

    /** Labels for the claims accepted or taken back since the binding's status was written. Gives those in force. */
    List<JsonNode> apply(Binding binding, Export export) {
        List<JsonNode> before = binding.object()
                .at("/status/appliedPermissionClaims")
                .valueStream()
                .toList();
        List<JsonNode> now = binding.acceptedClaims()
                .filter(claim -> export.claims().anyMatch(Claim.of(claim)::isOnSameAs))
                .<JsonNode>map(claim -> ((ObjectNode) claim.deepCopy()).without("state"))
                .toList();
        label(binding, export, missingFrom(now, before), WITHDRAWN);
        label(binding, export, missingFrom(before, now), Long.toString(Meta.version(binding.object())));
        return now;
    }

    private static Stream<Claim> missingFrom(List<JsonNode> these, List<JsonNode> claims) {
        return claims.stream()
                .map(Claim::of)
                .filter(claim -> these.stream().map(Claim::of).noneMatch(claim::isOnSameAs));
    }

    private void label(Binding binding, Export export, Stream<Claim> claims, String value) {
        claims.flatMap(claim -> contents.catalog().resource(claim.resource()).stream())
                // Labelling bindings would change the very one whose status is about to be written.
                .filter(resource -> !resource.equals(Builtin.BINDINGS))
                .forEach(resource -> contents.label(binding.cluster(), resource, labelOf(export.key()), value));
    }

    private static String labelOf(Key export) {
        return "claimed.internal.apis.kcp.io/"
                + Digest.of(export.cluster() + "/" + export.name()).substring(0, 16);
    }
}
