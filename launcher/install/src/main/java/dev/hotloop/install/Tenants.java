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
     * @param versionName in which to read them, or empty for the stored one
     * @return false if not all could be read
     */
    boolean forEachObject(JsonNode spec, String versionName, Consumer<JsonNode> action) {
        JsonNode version = versionName.isEmpty()
                ? SchemaComparison.servedVersions(spec).get(0)
                : SchemaComparison.version(spec, versionName);
        return SchemaComparison.isServed(version)
                && forEach(
                        "/apis/" + SchemaComparison.apiVersion(spec, version) + "/"
                                + spec.at("/names/plural").asString(),
                        action);
    }

    /** @return false if not all could be read */
    boolean forEachBinding(Consumer<JsonNode> action) {
        return forEach("/apis/" + Exports.API + "/apibindings", action);
    }

    /** Says which tenants have yet to accept the claim. Empty if none has. */
    Optional<String> yetToAccept(Export.Claimed claim) {
        Set<String> waiting = new TreeSet<>();
        boolean complete = forEachBinding(binding -> {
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
        return waiting.isEmpty()
                ? Optional.empty()
                : Optional.of(start + "is yet to be accepted by " + some(waiting) + remedy);
    }

    static String some(Set<String> names) {
        return String.join(", ", names.stream().limit(MOST_NAMES).toList())
                + (names.size() > MOST_NAMES ? " and " + (names.size() - MOST_NAMES) + " more" : "");
    }

    /** By its path if the binding has that, and else by its logical cluster, which is an address too. */
    static String workspaceOf(JsonNode binding) {
        JsonNode annotations = binding.at("/metadata/annotations");
        return annotations
                .path("kcp.io/path")
                .asString(annotations.path("kcp.io/cluster").asString(""));
    }

    /** The URL of each shard on which some workspace binds the export. */
    List<String> endpoints() {
        ControlPlane plane = provider.plane();
        if (!plane.isKcp()) {
            return List.of(plane.url(""));
        }
        return plane.request(
                        provider.workspace(),
                        "GET",
                        "/apis/apis.kcp.io/v1alpha1/apiexportendpointslices/" + export,
                        null)
                .orFail("read the endpoints of the export " + export)
                .at("/status/endpoints")
                .valueStream()
                .map(endpoint -> endpoint.path("url").asString())
                .toList();
    }

    /** @param cluster a logical cluster, or {@code *} for all */
    String url(String endpoint, String cluster) {
        return provider.plane().isKcp() ? endpoint + "/clusters/" + cluster : endpoint;
    }

    /**
     * Passes each page of a list across the endpoint's workspaces. The pages need not be of one moment.
     *
     * @return the reply for the last page, or for the one that failed
     */
    Reply pages(String endpoint, String collection, Consumer<JsonNode> action) {
        String next = "";
        Reply page;
        do {
            String url = url(endpoint, "*") + collection + "?limit=500"
                    + (next.isEmpty() ? "" : "&continue=" + URLEncoder.encode(next, UTF_8));
            // A new version is served, and its cache is filled, only some seconds after it was installed.
            page = Polling.SHORT.until(
                    () -> provider.plane().get(url), reply -> reply.status() != 404 && reply.status() != 429);
            if (page.ok()) {
                action.accept(page.body());
            }
            // A token expires after minutes. The server's 410 then holds one that goes on from the same object.
            next = page.body().at("/metadata/continue").asString("");
        } while (!next.isEmpty());
        return page;
    }

    private boolean forEach(String collection, Consumer<JsonNode> action) {
        try {
            return endpoints().stream()
                    .allMatch(endpoint -> pages(
                                    endpoint,
                                    collection,
                                    page -> page.path("items").forEach(action))
                            .ok());
        } catch (InstallException unreachable) {
            return false;
        }
    }
}
