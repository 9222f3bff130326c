package dev.hotloop.install;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.hotloop.manifests.Export;
import java.net.URLEncoder;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Consumer;
import tools.jackson.databind.JsonNode;

/** Reads what the tenants of an export hold, through its virtual workspace on each shard. Plain Kubernetes is one tenant. */
record Tenants(Store provider, String export) {
    private static final int MOST_NAMES = 20;

    /**
     * Passes each object of the kind, a page at a time.
     *
     * @param spec of the served APIResourceSchema or CRD
     * @return false if not all could be read
     */
    boolean forEachObject(JsonNode spec, Consumer<JsonNode> action) {
        JsonNode stored = SchemaComparison.storedVersion(spec);
        JsonNode version = SchemaComparison.isServed(stored)
                ? stored
                : spec.path("versions")
                        .valueStream()
                        .filter(SchemaComparison::isServed)
                        .findFirst()
                        .orElse(stored);
        return forEach(
                "/apis/" + spec.path("group").asString() + "/" + SchemaComparison.nameOf(version) + "/"
                        + spec.at("/names/plural").asString(),
                action);
    }

    /** Says which tenants have yet to accept the claim. Empty if none has. */
    Optional<String> yetToAccept(Export.Claimed claim) {
        Set<String> waiting = new TreeSet<>();
        boolean complete = forEach("/apis/" + Exports.API + "/apibindings", binding -> {
            if (binding.at("/spec/permissionClaims")
                    .valueStream()
                    .noneMatch(given -> given.path("state").asString("").equals("Accepted")
                            && Export.Claimed.of(given).covers(claim))) {
                waiting.add(workspaceOf(binding));
            }
        });
        String start = "the new claim of " + export + " on " + claim.id() + " ";
        String remedy = "; `hotloop bind WORKSPACE` accepts it";
        if (!complete) {
            return Optional.of(start + "must be accepted by each tenant, and they cannot be listed" + remedy);
        }
        String names = String.join(", ", waiting.stream().limit(MOST_NAMES).toList())
                + (waiting.size() > MOST_NAMES ? " and " + (waiting.size() - MOST_NAMES) + " more" : "");
        return waiting.isEmpty() ? Optional.empty() : Optional.of(start + "is yet to be accepted by " + names + remedy);
    }

    /** By its path if the binding has that, and else by its logical cluster, which is an address too. */
    private static String workspaceOf(JsonNode binding) {
        JsonNode annotations = binding.at("/metadata/annotations");
        return annotations
                .path("kcp.io/path")
                .asString(annotations.path("kcp.io/cluster").asString(""));
    }

    private boolean forEach(String collection, Consumer<JsonNode> action) {
        ControlPlane plane = provider.plane();
        try {
            if (!plane.isKcp()) {
                return pages(plane.url("") + collection, action);
            }
            Reply slice = plane.request(
                    provider.workspace(), "GET", "/apis/apis.kcp.io/v1alpha1/apiexportendpointslices/" + export, null);
            // A slice lists the shards on which some workspace binds the export.
            List<JsonNode> endpoints = FieldComparison.values(slice.body().at("/status/endpoints"));
            return slice.ok()
                    && endpoints.stream()
                            .allMatch(at -> pages(at.path("url").asString() + "/clusters/*" + collection, action));
        } catch (InstallException unreachable) {
            return false;
        }
    }

    private boolean pages(String url, Consumer<JsonNode> action) {
        String next = "";
        do {
            Reply page = provider.plane()
                    .get(url + "?limit=500" + (next.isEmpty() ? "" : "&continue=" + URLEncoder.encode(next, UTF_8)));
            if (!page.ok()) {
                return false;
            }
            page.body().path("items").forEach(action);
            next = page.body().at("/metadata/continue").asString("");
        } while (!next.isEmpty());
        return true;
    }
}
