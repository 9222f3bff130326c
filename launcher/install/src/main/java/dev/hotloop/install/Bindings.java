package dev.hotloop.install;

import dev.hotloop.manifests.Export;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** Binds one tenant's workspace to exports of the provider. */
record Bindings(Store tenant, String provider, Polling polling) {
    private static final String KIND = "APIBinding";

    void bind(List<Export> exports) {
        List<JsonNode> present = bindings();
        List<ObjectNode> wanted =
                exports.stream().map(export -> document(export, present)).toList();
        wanted.forEach(binding -> tenant.put(binding, live -> withClaims(live, binding)));
        List<String> problems = polling.until(() -> problems(exports), List::isEmpty);
        if (!problems.isEmpty()) {
            throw new InstallException(tenant.workspace() + " is not bound: " + String.join("; ", problems)
                    + ". See `kubectl describe apibindings` there");
        }
    }

    private List<JsonNode> bindings() {
        return tenant.list(Exports.API, KIND)
                .orElseThrow(() -> new InstallException("the workspace " + tenant.workspace()
                        + " does not exist, or is closed to you; create it, or correct the path"));
    }

    /** A binding that exists keeps its name, whoever made it. */
    private ObjectNode document(Export export, List<JsonNode> present) {
        Optional<JsonNode> existing = bindingOf(export, present);
        if (existing.isEmpty()) {
            for (JsonNode other : present) {
                if (Documents.name(other).equals(export.name())) {
                    throw new InstallException(tenant.workspace() + " binds " + export.name() + " from "
                            + other.at("/spec/reference/export/path").asString("itself") + ", not from " + provider
                            + "; name that provider with --workspace, or bind another workspace");
                }
            }
        }
        ObjectNode binding =
                Documents.named(Exports.API, KIND, existing.map(Documents::name).orElse(export.name()));
        binding.withObject("/spec/reference/export").put("path", provider).put("name", export.name());
        export.claims()
                .forEach(claim -> binding.withArray("/spec/permissionClaims").add(claim.accepted()));
        return binding;
    }

    /** A selector that the tenant chose is kept: kcp would not let it change, and it is the tenant's to choose. */
    private static ObjectNode withClaims(ObjectNode live, ObjectNode wanted) {
        for (JsonNode claim : wanted.at("/spec/permissionClaims")) {
            ArrayNode claims = live.withArray("/spec/permissionClaims");
            String id = Export.Claimed.of(claim).id();
            claims.valueStream()
                    .filter(present -> Export.Claimed.of(present).id().equals(id))
                    .findFirst()
                    .ifPresentOrElse(
                            present -> ((ObjectNode) present)
                                    .put("state", "Accepted")
                                    .set("verbs", claim.path("verbs")),
                            () -> claims.add(claim));
        }
        return live;
    }

    private List<String> problems(List<Export> exports) {
        List<JsonNode> bindings = bindings();
        List<String> problems = new ArrayList<>();
        for (Export export : exports) {
            bindingOf(export, bindings)
                    .map(binding -> problem(export, binding))
                    .orElse(Optional.of("the binding is gone"))
                    .ifPresent(problem -> problems.add(export.name() + ": " + problem));
        }
        return problems.isEmpty() ? unserved(exports) : problems;
    }

    /** kcp routes requests by a cached copy of the binding, so it can answer 404 for a moment after {@code Bound}. */
    private List<String> unserved(List<Export> exports) {
        Map<String, List<Reply>> byGroup = new HashMap<>();
        return exports.stream()
                .flatMap(export -> export.resources().stream())
                .flatMap(served -> problem(served, byGroup.computeIfAbsent(served.group(), tenant::discover)).stream())
                .toList();
    }

    private static Optional<String> problem(Export.Served served, List<Reply> discovery) {
        String error = "";
        for (Reply reply : discovery) {
            if (!reply.ok()) {
                error = " (discovery answers HTTP " + reply.status() + ": " + reply.message() + ")";
            } else if (reply.body().path("resources").findValuesAsString("name").contains(served.plural())) {
                return Optional.empty();
            }
        }
        return Optional.of(served.id() + " is not yet served" + error);
    }

    private static Optional<String> problem(Export export, JsonNode binding) {
        Optional<String> unmet = Stream.of(
                        "APIExportValid", "InitialBindingCompleted", "BindingUpToDate", "PermissionClaimsApplied")
                .filter(type -> Conditions.find(binding, type).isPresent())
                .flatMap(type -> Conditions.unmet(binding, type).stream())
                .findFirst();
        if (unmet.isPresent()) {
            return unmet;
        }
        if (!binding.at("/status/phase").asString("").equals("Bound")) {
            return Optional.of("not yet Bound");
        }
        List<String> schemas = binding.at("/status/boundResources")
                .valueStream()
                .map(bound -> bound.at("/schema/name").asString(""))
                .toList();
        return export.resources().stream()
                .filter(served -> !schemas.contains(served.schema()))
                .map(served -> "not yet at " + served.schema())
                .findFirst();
    }

    private Optional<JsonNode> bindingOf(Export export, List<JsonNode> bindings) {
        return bindings.stream()
                .filter(binding ->
                        binding.at("/spec/reference/export/name").asString("").equals(export.name())
                                && binding.at("/spec/reference/export/path")
                                        .asString(tenant.workspace())
                                        .equals(provider))
                .findFirst();
    }
}
