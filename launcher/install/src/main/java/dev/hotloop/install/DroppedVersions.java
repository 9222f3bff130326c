package dev.hotloop.install;

import dev.hotloop.install.SchemaChange.Effect;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * The versions that a served schema has and a new one lacks. A server cannot read an object that is stored in a version
 * that its schema lacks, and then fails every list that holds one. So such a version is kept, unserved, until it is known to
 * hold no objects.
 */
record DroppedVersions(ServedKind live, List<String> kept, List<String> removed) {
    /** @param wanted the spec of the new schema */
    static DroppedVersions of(ServedKind live, JsonNode wanted) {
        Map<Boolean, List<String>> byUse = live.spec()
                .path("versions")
                .valueStream()
                .map(SchemaComparison::nameOf)
                .filter(name -> SchemaComparison.version(wanted, name).isMissingNode())
                .sorted()
                .collect(Collectors.partitioningBy(live::mayStore));
        return new DroppedVersions(live, byUse.getOrDefault(true, List.of()), byUse.getOrDefault(false, List.of()));
    }

    /** Whether the objects in a kept version can be read only through the webhook. */
    boolean isConverted() {
        return !kept.isEmpty() && SchemaComparison.converts(live.spec());
    }

    /** Adds the kept versions to the APIResourceSchema, and renames it. */
    void keepIn(ObjectNode schema) {
        if (kept.isEmpty()) {
            return;
        }
        ObjectNode spec = schema.withObjectProperty("spec");
        JsonNode stored = SchemaComparison.storedVersion(spec);
        for (String name : kept) {
            // Without conversion, the server prunes an object by the version that it is stored in.
            JsonNode shape = isConverted() ? SchemaComparison.version(live.spec(), name) : stored;
            spec.withArrayProperty("versions")
                    .addObject()
                    .put("name", name)
                    .put("served", false)
                    .put("storage", false)
                    .set("schema", SchemaComparison.openApi(shape).deepCopy());
        }
        String suffix = String.join("-", kept);
        if (isConverted()) {
            if (!SchemaComparison.converts(spec)) {
                spec.set("conversion", live.spec().path("conversion").deepCopy());
            }
            suffix = Authorship.hash("", spec);
        } else if (!spec.has("conversion")) {
            spec.putObject("conversion").put("strategy", "None");
        }
        Documents.extendName(schema, suffix);
    }

    /** The served spec without the removed versions. */
    JsonNode remainingSpec() {
        ObjectNode spec = (ObjectNode) live.spec().deepCopy();
        spec.withArrayProperty("versions").removeIf(version -> removed.contains(SchemaComparison.nameOf(version)));
        return spec;
    }

    /** What the removal means. {@link SchemaComparison} judges the kept versions. */
    List<SchemaChange> changes() {
        List<SchemaChange> changes = new ArrayList<>();
        for (String name : removed) {
            changes.add(new SchemaChange(
                    List.of(), "the version " + name + " is removed", Effect.HARMLESS, object -> false));
            if (SchemaComparison.converts(live.spec())) {
                changes.add(new SchemaChange(
                        List.of(),
                        "values that only " + name + " can hold may be lost",
                        Effect.BREAKING_IF_USED,
                        object -> ConversionWebhook.keepsValuesOf(object, name)));
            }
        }
        return changes;
    }

    /**
     * Leaves no {@code managedFields} entry of a removed version. With one, the server fails every apply to the object, and
     * forgets all of its field owners at any other write. Tenants add such entries for as long as the version is served.
     *
     * @param mayLoseValues if not, fails if a tenant has by now written a value that only a removed version can hold
     */
    void prepareRemoval(boolean mayLoseValues) {
        if (removed.isEmpty()) {
            return;
        }
        ServedKind unserved = live.unserve(removed);
        try {
            new Migration(unserved, Migration.DEFAULT_CONCURRENCY).moveOwnersFrom(removed);
            if (!mayLoseValues && SchemaComparison.converts(live.spec())) {
                requireNoKeptValues(unserved);
            }
        } catch (InstallException e) {
            throw new InstallException(
                    String.join(" and ", removed) + " of " + live.id()
                            + " is no longer served, but is still in the schema: " + e.getMessage(),
                    e);
        }
    }

    private void requireNoKeptValues(ServedKind unserved) {
        boolean[] found = {false};
        boolean complete = unserved.tenants()
                .forEachObject(
                        unserved.spec(),
                        "",
                        object -> found[0] |=
                                removed.stream().anyMatch(name -> ConversionWebhook.keepsValuesOf(object, name)));
        if (found[0] || !complete) {
            throw new InstallException("an object may by now have values that only it can hold; install again to have"
                    + " them counted, or install the earlier jar to serve it again");
        }
    }
}
