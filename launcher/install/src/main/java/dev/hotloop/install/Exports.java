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
    static final String SCHEMA_API = "apis.kcp.io/v1alpha1";

    /** Without a server, so without identity hashes. */
    static List<ObjectNode> documents(Manifests manifests) {
        return documents(manifests, UnaryOperator.identity());
    }

    /** With the identity hashes that can be known before anything is installed. */
    List<ObjectNode> documents() {
        IdentityHashes hashes = new IdentityHashes(new Store(provider.plane(), provider.workspace(), line -> {}));
        return documents(manifests, export -> withForeignHashes(export, hashes));
    }

    private static List<ObjectNode> documents(Manifests manifests, UnaryOperator<Export> complete) {
        return Stream.concat(
                        manifests.schemas().stream(),
                        manifests.exports().stream()
                                .map(name -> complete.apply(withPatch(manifests.export(name)))
                                        .json()))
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

    /**
     * Makes every check, and writes nothing.
     *
     * @return the step that writes
     */
    Runnable prepare() {
        List<String> obstacles = new ArrayList<>();
        List<Export> toWrite = new ArrayList<>();
        for (String name : manifests.exports()) {
            Export wanted = withPatch(manifests.export(name));
            Optional<ObjectNode> live = provider.find(wanted.json());
            if (live.isPresent() && !Documents.isOurs(live.get())) {
                differences(Export.of(live.get()), wanted).ifPresent(obstacles::add);
            } else {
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
        IdentityHashes hashes = new IdentityHashes(provider);
        toWrite.forEach(export -> withForeignHashes(export, hashes));
        missing.forEach(schema -> requireAccepted(provider.workspace(), schema));
        return () -> write(missing, toWrite, hashes);
    }

    /** The checks that can be made before the provider workspace exists. Its parent judges the schemas. */
    void checkAhead() {
        documents();
        String parent = provider.workspace().replaceFirst(":[^:]*$", "");
        manifests.schemas().forEach(schema -> requireAccepted(parent, schema));
    }

    /** Only the server knows all that it refuses in a schema, such as a rule that costs too much. */
    private void requireAccepted(String workspace, ObjectNode schema) {
        Reply reply = provider.plane()
                .request(workspace, "POST", "/apis/" + SCHEMA_API + "/apiresourceschemas?dryRun=All", schema);
        // kcp answers 403 for an invalid schema too, and then names it.
        if (reply.status() == 400
                || reply.status() == 422
                || (reply.status() == 403 && reply.message().contains(Documents.name(schema)))) {
            throw InstallException.refusedByServer(schema, reply);
        }
    }

    private void write(List<ObjectNode> missing, List<Export> toWrite, IdentityHashes hashes) {
        missing.forEach(schema -> provider.put(Authorship.noted(Documents.ours(schema)), UnaryOperator.identity()));
        toWrite.stream().filter(this::isClaimedByTheJars).forEach(this::serveResources);
        List<String> removals = removals();
        for (Export export : toWrite) {
            ObjectNode empty = Documents.named(API, "APIExport", export.name());
            UnaryOperator<Export.Claimed> withHash = claim -> hashes.complete(claim, export.name());
            provider.put(updated(empty, export, withHash), live -> updated(live, export, withHash));
        }
        for (ObjectNode other : installed()) {
            if (!manifests.exports().contains(Documents.name(other))
                    && !updated(other.deepCopy()).equals(other)) {
                provider.put(other, this::updated);
            }
        }
        removals.forEach(line -> provider.report().accept("removed " + line));
    }

    /** A line for each claim that installing would take away. */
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
        Export wanted = given ? manifests.export(name) : new Export(name, List.of(), List.of());
        return updated(live, wanted, UnaryOperator.identity());
    }

    /** Completes the claims on what the given jars do not serve themselves. */
    private Export withForeignHashes(Export export, IdentityHashes hashes) {
        List<Export.Claimed> claims = export.claims().stream()
                .map(claim -> isServedByTheJars(claim.id()) ? claim : hashes.complete(claim, export.name()))
                .toList();
        return new Export(export.name(), export.resources(), claims, export.providerOnly());
    }

    private boolean isServedByTheJars(String resource) {
        return manifests.exports().stream()
                .anyMatch(name -> manifests.export(name).schemaOf(resource).isPresent());
    }

    private boolean isClaimedByTheJars(Export export) {
        return manifests.exports().stream()
                .flatMap(name -> manifests.export(name).claims().stream())
                .anyMatch(claim -> export.schemaOf(claim.id()).isPresent());
    }

    /** An export has a hash only once it exists, so one that is claimed gets its resources before any gets claims. */
    private void serveResources(Export export) {
        ObjectNode empty = Documents.named(API, "APIExport", export.name());
        provider.put(withResources(empty, export), live -> withResources(live, export));
    }

    /** Changes entries in place, so that what an administrator added to them stays. */
    private ObjectNode updated(ObjectNode live, Export wanted, UnaryOperator<Export.Claimed> withHash) {
        Export all = new Export(wanted.name(), List.of(), Claims.update(live, withPatch(wanted), ledger, withHash));
        if (!all.claims().equals(Export.of(live).claims())) {
            replace(live, "permissionClaims", all);
        }
        return withResources(live, wanted);
    }

    static ObjectNode withResources(ObjectNode live, Export wanted) {
        Export present = Export.of(live);
        Export all = present.and(wanted);
        // The mark is never taken off, since an administrator may have set it.
        if (wanted.providerOnly()) {
            live.withObject("/metadata/annotations").put(Export.PROVIDER_ONLY, "true");
        }
        if (!all.resources().equals(present.resources())) {
            replace(live, "resources", all);
        }
        return live;
    }

    private static void replace(ObjectNode live, String field, Export wanted) {
        ObjectNode spec = live.withObjectProperty("spec");
        spec.set(field, keeping(spec.path(field), wanted.json().path("spec").path(field)));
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

    private static Optional<String> differences(Export present, Export wanted) {
        List<String> differences = new ArrayList<>();
        for (Export.Served served : wanted.resources()) {
            Optional<String> schema = present.schemaOf(served.id());
            if (schema.isEmpty()) {
                differences.add("lacks " + served.id());
            } else if (!schema.get().equals(served.schema())) {
                differences.add("has " + schema.get() + " in place of " + served.schema());
            }
        }
        wanted.claims().stream()
                .filter(claim -> !present.covers(claim))
                .forEach(claim ->
                        differences.add("lacks the claim on " + claim.id() + " with the verbs " + claim.verbs()));
        return differences.isEmpty()
                ? Optional.empty()
                : Optional.of("APIExport " + wanted.name() + " " + String.join(", ", differences));
    }

    static ObjectNode schemaNamed(String name) {
        return Documents.named(SCHEMA_API, "APIResourceSchema", name);
    }
}
