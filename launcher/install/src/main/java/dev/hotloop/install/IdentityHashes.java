package dev.hotloop.install;

import dev.hotloop.manifests.Export;
import dev.hotloop.manifests.Export.Claimed;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import tools.jackson.databind.JsonNode;

/**
 * Finds the identity hash that kcp wants in a claim on a kind that another export serves. Anyone can export a kind of any
 * name, so only what the provider workspace itself binds or exports counts.
 */
final class IdentityHashes {
    /** What kcp 0.32 serves itself, and lets an export claim without a hash. */
    private static final Set<String> BUILT_IN_GROUPS = Set.of(
            "apis.kcp.io",
            "core.kcp.io",
            "admissionregistration.k8s.io",
            "apiextensions.k8s.io",
            "authentication.k8s.io",
            "authorization.k8s.io",
            "certificates.k8s.io",
            "coordination.k8s.io",
            "events.k8s.io",
            "rbac.authorization.k8s.io");

    private static final Set<String> BUILT_IN_CORE =
            Set.of("configmaps", "events", "namespaces", "resourcequotas", "secrets", "serviceaccounts");

    private final Store provider;
    private final Map<String, String> found = new HashMap<>();

    IdentityHashes(Store provider) {
        this.provider = provider;
    }

    /**
     * The claim, with its hash if it needs one.
     *
     * @param export that makes the claim. A hash that it has already stands, since tenants have accepted that.
     * @throws InstallException unless exactly one export fits
     */
    Claimed complete(Claimed claim, String export) {
        if (!claim.identityHash().isEmpty()
                || BUILT_IN_GROUPS.contains(claim.group())
                || BUILT_IN_CORE.contains(claim.id())) {
            return claim;
        }
        String hash = provider.list(Exports.API, "APIExport").orElse(List.of()).stream()
                .filter(installed -> Documents.name(installed).equals(export))
                .flatMap(installed -> Export.of(installed).claimOn(claim.id()).stream())
                .map(Claimed::identityHash)
                .findFirst()
                .orElseGet(() -> found.computeIfAbsent(claim.id(), this::find));
        return new Claimed(claim.group(), claim.plural(), hash, claim.verbs());
    }

    private String find(String resource) {
        Map<String, String> exportsByHash = new TreeMap<>();
        addBindings(resource, exportsByHash);
        if (exportsByHash.isEmpty()) {
            addExports(resource, exportsByHash);
        }
        if (exportsByHash.isEmpty()) {
            throw new InstallException("a jar claims " + resource + ", which " + provider.workspace()
                    + " neither binds nor exports; correct the @Claim, or " + bindIt());
        }
        if (exportsByHash.size() > 1) {
            throw new InstallException("a jar claims " + resource + ", which several exports serve: "
                    + String.join(", ", exportsByHash.values().stream().sorted().toList()) + "; " + bindIt());
        }
        Map.Entry<String, String> only = exportsByHash.entrySet().iterator().next();
        provider.report().accept("the claim on " + resource + " is for the export " + only.getValue());
        return only.getKey();
    }

    private void addBindings(String resource, Map<String, String> exportsByHash) {
        for (JsonNode binding : provider.list(Exports.API, "APIBinding").orElse(List.of())) {
            JsonNode export = binding.at("/spec/reference/export");
            for (JsonNode bound : binding.at("/status/boundResources")) {
                if (Claimed.of(bound).id().equals(resource)) {
                    exportsByHash.put(
                            bound.at("/schema/identityHash").asString(""),
                            export.path("path").asString(provider.workspace()) + ":"
                                    + export.path("name").asString(""));
                }
            }
        }
    }

    private void addExports(String resource, Map<String, String> exportsByHash) {
        // kcp gives an export its hash a moment after its creation.
        List<JsonNode> serving = Polling.SHORT.until(
                () -> provider.list(Exports.API, "APIExport").orElse(List.of()).stream()
                        .filter(export -> Export.of(export).schemaOf(resource).isPresent())
                        .toList(),
                exports -> exports.stream().noneMatch(export -> hashOf(export).isEmpty()));
        serving.stream()
                .filter(export -> !hashOf(export).isEmpty())
                .forEach(export ->
                        exportsByHash.put(hashOf(export), provider.workspace() + ":" + Documents.name(export)));
    }

    private String bindIt() {
        return "bind the export that you mean in " + provider.workspace()
                + ", as `hotloop bind --workspace PATH --export NAME " + provider.workspace() + "` does";
    }

    private static String hashOf(JsonNode export) {
        return export.at("/status/identityHash").asString("");
    }
}
