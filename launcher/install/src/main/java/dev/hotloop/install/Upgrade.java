package dev.hotloop.install;

import dev.hotloop.install.SchemaChange.Effect;
import dev.hotloop.manifests.Export;
import dev.hotloop.manifests.Manifests;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** What installing some jars would mean for the tenants. Working it out writes nothing. */
final class Upgrade {
    private final Store provider;
    private final List<String> harmless = new ArrayList<>();
    private final List<String> breaking = new ArrayList<>();
    private final List<String> claims = new ArrayList<>();
    private Manifests manifests;

    /** @param exists whether the provider workspace does */
    Upgrade(Store provider, Manifests given, boolean exists) {
        this.provider = provider;
        this.manifests = given;
        for (String name : given.exports()) {
            Export wanted = Exports.withPatch(given.export(name));
            if (!provider.plane().isKcp()) {
                wanted.resources().forEach(served -> compareCrd(name, served));
            } else {
                compareExport(exists ? provider.find(wanted.json()) : Optional.empty(), wanted);
            }
        }
    }

    /** The given ones, with the versions that a schema {@linkplain #keepDroppedVersions must keep}. */
    Manifests manifests() {
        return manifests;
    }

    /** A line for each change that is not known to be harmless. */
    List<String> breaking() {
        return breaking;
    }

    List<String> harmless() {
        return harmless;
    }

    /** A line for each new claim that tenants have yet to accept. */
    List<String> claims() {
        return claims;
    }

    private void compareExport(Optional<ObjectNode> live, Export wanted) {
        if (live.isPresent() && !Documents.isOurs(live.get())) {
            return;
        }
        Export present = live.map(Export::of).orElse(new Export(wanted.name(), List.of(), List.of()));
        for (Export.Served served : wanted.resources()) {
            Optional<String> name = Exports.schemaOf(present, served.id());
            if (name.isEmpty()) {
                harmless.add(served.id() + ": the kind is added");
            } else if (!name.get().equals(served.schema())) {
                provider.find(Documents.named(Exports.SCHEMA_API, "APIResourceSchema", name.get()))
                        .ifPresentOrElse(
                                old -> compare(wanted.name(), served, old, manifests.schema(served.schema())),
                                () -> breaking.add(served.id() + ": the served schema " + name.get()
                                        + " was deleted, so the new one cannot be compared with it"));
            }
        }
        for (Export.Claimed claim : wanted.claims()) {
            if (live.isPresent() && present.claims().stream().noneMatch(old -> old.covers(claim))) {
                new Tenants(provider, wanted.name()).yetToAccept(claim).ifPresent(claims::add);
            }
        }
    }

    private void compareCrd(String export, Export.Served served) {
        ObjectNode wanted = Crds.of(manifests.schema(served.schema()));
        Optional<ObjectNode> live = provider.find(wanted);
        if (live.isEmpty()) {
            harmless.add(served.id() + ": the kind is added");
        } else if (Documents.isOurs(live.get())) {
            keepDroppedVersions(served, live.get());
            Export.Served kept = manifests.export(export).resources().stream()
                    .filter(each -> each.id().equals(served.id()))
                    .findAny()
                    .orElseThrow();
            if (!Crds.isFrom(live.get(), Crds.of(manifests.schema(kept.schema())))) {
                describe(export, served, live.get(), wanted);
            }
        }
    }

    private void compare(String export, Export.Served served, JsonNode live, JsonNode wanted) {
        keepDroppedVersions(served, live);
        describe(export, served, live, wanted);
    }

    private void describe(String export, Export.Served served, JsonNode live, JsonNode wanted) {
        List<SchemaChange> doubtful = new ArrayList<>();
        for (SchemaChange change :
                SchemaComparison.between(live.path("spec"), wanted.path("spec"), Authorship.of(live))) {
            if (change.effect() == Effect.HARMLESS) {
                harmless.add(served.id() + ": " + change);
            } else {
                doubtful.add(change);
            }
        }
        long[] counts = new long[doubtful.size()];
        boolean counted = !doubtful.isEmpty()
                && new Tenants(provider, export).forEachObject(live.path("spec"), object -> {
                    for (int i = 0; i < counts.length; i++) {
                        counts[i] += doubtful.get(i).affects(object) ? 1 : 0;
                    }
                });
        for (int i = 0; i < counts.length; i++) {
            SchemaChange change = doubtful.get(i);
            String count = (change.harms() == null && counts[i] > 0 ? "up to " : "")
                    + counts[i]
                    + (counts[i] == 1 ? " object" : " objects");
            boolean unused = change.effect() == Effect.BREAKING_IF_USED && counted && counts[i] == 0;
            (unused ? harmless : breaking)
                    .add(served.id() + ": " + change + " (" + (counted ? count : "the objects cannot be read") + ")");
        }
    }

    /**
     * A server cannot read an object that is stored in a version that its schema lacks, and then fails every list that holds
     * one. So a dropped version stays in the schema, unserved, and with the fields of the version that is stored now.
     */
    private void keepDroppedVersions(Export.Served served, JsonNode live) {
        ObjectNode schema = manifests.schema(served.schema());
        ObjectNode spec = schema.withObjectProperty("spec");
        List<String> dropped = live.at("/spec/versions")
                .valueStream()
                .map(SchemaComparison::nameOf)
                .filter(name -> SchemaComparison.version(spec, name).isMissingNode())
                .sorted()
                .toList();
        if (dropped.isEmpty()) {
            return;
        }
        JsonNode fields = SchemaComparison.storedVersion(spec).path("schema");
        for (String name : dropped) {
            spec.withArrayProperty("versions")
                    .addObject()
                    .put("name", name)
                    .put("served", false)
                    .put("storage", false)
                    .set("schema", fields.deepCopy());
        }
        if (!spec.has("conversion")) {
            spec.putObject("conversion").put("strategy", "None");
        }
        schema.withObjectProperty("metadata")
                .put("name", served.schema().replaceFirst("\\.", "-" + String.join("-", dropped) + "."));
        manifests = manifests.replacing(served.schema(), schema);
    }
}
