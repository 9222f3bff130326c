package dev.hotloop.install;

import dev.hotloop.manifests.Export;
import dev.hotloop.manifests.Manifests;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * Installs schemas and exports in a provider workspace. An export never loses a resource, since that would hide tenants'
 * objects, and old schemas stay. It loses the claims that the {@link Ledger} no longer has.
 */
record Exports(Store provider, Manifests manifests, Ledger ledger) {
    static final String API = "apis.kcp.io/v1alpha2";

    static List<ObjectNode> documents(Manifests manifests) {
        return Stream.concat(
                        manifests.schemas().stream(),
                        manifests.exports().stream()
                                .map(name -> withPatch(manifests.export(name)).json()))
                .map(Documents::ours)
                .toList();
    }

    /** The host sends every update as a patch, so a claim that allows the one must allow the other. */
    static Export withPatch(Export export) {
        List<Export.Claimed> patches = export.claims().stream()
                .filter(claim -> claim.verbs().contains("update"))
                .map(claim -> new Export.Claimed(claim.group(), claim.plural(), claim.identityHash(), List.of("patch")))
                .toList();
        return export.and(new Export(export.name(), List.of(), patches));
    }

    void install() {
        List<String> obstacles = new ArrayList<>();
        List<Export> toWrite = new ArrayList<>();
        for (String name : manifests.exports()) {
            Export wanted = withPatch(manifests.export(name));
            Optional<ObjectNode> live = provider.find(wanted.json());
            if (live.isPresent() && !Documents.isOurs(live.get())) {
                differences(Export.of(live.get()), wanted).ifPresent(obstacles::add);
            } else {
                live.ifPresent(ours -> checkUpgrade(Export.of(ours), wanted));
                toWrite.add(wanted);
            }
        }
        List<ObjectNode> missing = new ArrayList<>();
        for (ObjectNode schema : manifests.schemas()) {
            Optional<ObjectNode> live = provider.find(schema);
            if (live.isEmpty()) {
                missing.add(schema);
            } else if (!Documents.says(live.get().path("spec"), schema.path("spec"))) {
                obstacles.add(Documents.title(schema) + " has other content");
            }
        }
        if (!obstacles.isEmpty()) {
            throw new InstallException("nothing was changed, because " + provider.workspace()
                    + " holds what hotloop did not install: " + String.join("; ", obstacles)
                    + ". Use --identity-only to run with those, or --workspace to install elsewhere");
        }
        missing.forEach(schema -> provider.put(Documents.ours(schema), UnaryOperator.identity()));
        List<String> removals = removals();
        for (Export export : toWrite) {
            ObjectNode empty = Documents.named(API, "APIExport", export.name());
            provider.put(updated(empty, export), live -> updated(live, export));
        }
        for (ObjectNode other : installed()) {
            if (!manifests.exports().contains(Documents.name(other))
                    && !updated(other.deepCopy()).equals(other)) {
                provider.put(other, this::updated);
            }
        }
        removals.forEach(line -> provider.report().accept("removed " + line));
    }

    /** A line for each claim that {@link #install} would take away. */
    List<String> removals() {
        return installed().stream()
                .flatMap(live -> Claims.removed(Export.of(live), Export.of(updated(live.deepCopy()))).stream())
                .toList();
    }

    /** Also those that no given jar has, since an earlier version of one may have had them, and a jar may use them. */
    private List<ObjectNode> installed() {
        return provider.list(API, "APIExport").orElse(List.of()).stream()
                .filter(Documents::isOurs)
                .map(live -> ((ObjectNode) live).put("apiVersion", API).put("kind", "APIExport"))
                .toList();
    }

    private ObjectNode updated(ObjectNode live) {
        String name = Documents.name(live);
        boolean given = manifests.exports().contains(name);
        return updated(live, given ? manifests.export(name) : new Export(name, List.of(), List.of()));
    }

    /** Changes entries in place, so that what an administrator added to them stays. */
    private ObjectNode updated(ObjectNode live, Export wanted) {
        Export present = Export.of(live);
        Export all = new Export(
                wanted.name(), present.and(wanted).resources(), Claims.update(live, withPatch(wanted), ledger));
        ObjectNode spec = live.withObjectProperty("spec");
        ObjectNode allSpec = all.json().withObjectProperty("spec");
        if (!all.resources().equals(present.resources())) {
            spec.set("resources", keeping(spec.path("resources"), allSpec.path("resources")));
        }
        if (!all.claims().equals(present.claims())) {
            spec.set("permissionClaims", keeping(spec.path("permissionClaims"), allSpec.path("permissionClaims")));
        }
        return live;
    }

    private static JsonNode keeping(JsonNode present, JsonNode wanted) {
        return Documents.JSON
                .createArrayNode()
                .addAll(wanted.valueStream()
                        .map(entry -> present.valueStream()
                                .filter(old -> Documents.says(old, entry))
                                .findFirst()
                                .orElse(entry))
                        .toList());
    }

    private void checkUpgrade(Export present, Export wanted) {
        for (Export.Served served : wanted.resources()) {
            schemaOf(present, served)
                    .filter(name -> !name.equals(served.schema()))
                    .flatMap(name -> provider.find(Documents.named("apis.kcp.io/v1alpha1", "APIResourceSchema", name)))
                    .ifPresent(old -> Upgrades.check(
                            old.path("spec"), manifests.schema(served.schema()).path("spec")));
        }
    }

    private static Optional<String> differences(Export present, Export wanted) {
        List<String> differences = new ArrayList<>();
        for (Export.Served served : wanted.resources()) {
            Optional<String> schema = schemaOf(present, served);
            if (schema.isEmpty()) {
                differences.add("lacks " + served.id());
            } else if (!schema.get().equals(served.schema())) {
                differences.add("has " + schema.get() + " in place of " + served.schema());
            }
        }
        wanted.claims().stream()
                .filter(claim -> present.claims().stream().noneMatch(granted -> granted.covers(claim)))
                .forEach(claim ->
                        differences.add("lacks the claim on " + claim.id() + " with the verbs " + claim.verbs()));
        return differences.isEmpty()
                ? Optional.empty()
                : Optional.of("APIExport " + wanted.name() + " " + String.join(", ", differences));
    }

    private static Optional<String> schemaOf(Export export, Export.Served resource) {
        return export.resources().stream()
                .filter(served -> served.id().equals(resource.id()))
                .map(Export.Served::schema)
                .findFirst();
    }
}
