package dev.hotloop.install;

import dev.hotloop.manifests.Export;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * A kind as the server has it at one moment.
 *
 * @param export ignored on plain Kubernetes
 * @param definition its APIResourceSchema or CRD
 */
record ServedKind(Store provider, String export, ObjectNode definition) {
    /** A write that began under the earlier schema can still arrive after the server has switched. */
    private static final long SETTLE_MILLIS = 2000;

    /**
     * One for each export that serves the resource.
     *
     * @param resource such as {@code disks.example.com}
     */
    static List<ServedKind> find(Store provider, String resource) {
        List<ServedKind> found = new ArrayList<>();
        Set<String> others = new TreeSet<>();
        if (provider.plane().isKcp()) {
            for (JsonNode live : provider.list(Exports.API, "APIExport").orElse(List.of())) {
                Export export = Export.of(live);
                export.resources().forEach(served -> others.add(served.id()));
                export.schemaOf(resource)
                        .map(name -> provider.find(Exports.schemaNamed(name))
                                .orElseThrow(() -> new InstallException(
                                        "the served schema " + name + " was deleted; run `hotloop install` again")))
                        .ifPresent(schema -> found.add(new ServedKind(provider, export.name(), schema)));
            }
        } else if (resource.matches("[a-z0-9][a-z0-9.-]*")) {
            provider.find(Crds.named(resource)).ifPresent(crd -> found.add(new ServedKind(provider, "", crd)));
        }
        if (found.isEmpty()) {
            throw new InstallException((provider.plane().isKcp() ? provider.workspace() : "the cluster")
                    + " serves no '" + resource + "' that you can see"
                    + (others.isEmpty() ? "" : ", only " + Tenants.some(others))
                    + "; give the plural and the group, as in disks.example.com"
                    + (provider.plane().isKcp() ? ", and name the provider with --workspace" : ""));
        }
        return found;
    }

    JsonNode spec() {
        return definition.path("spec");
    }

    String id() {
        return plural() + "." + spec().path("group").asString();
    }

    String plural() {
        return spec().at("/names/plural").asString();
    }

    String storedVersion() {
        return SchemaComparison.nameOf(SchemaComparison.storedVersion(spec()));
    }

    Tenants tenants() {
        return new Tenants(provider, export);
    }

    boolean isOnKcp() {
        return provider.plane().isKcp();
    }

    /** Whether installing the APIResourceSchema would change nothing. */
    boolean isFrom(ObjectNode schema) {
        return isOnKcp()
                ? Documents.name(definition).equals(Documents.name(schema))
                : Crds.isFrom(definition, Crds.of(schema.deepCopy()));
    }

    /** False only if it is known that no object is stored in that version. */
    boolean mayStore(String version) {
        if (version.equals(storedVersion())) {
            return true;
        }
        if (!isOnKcp()) {
            return has(definition.at("/status/storedVersions"), version);
        }
        if (new MigrationRecord(this).isFinished()) {
            return false;
        }
        Set<String> may = new TreeSet<>();
        boolean complete = addWorkspaces(may, bound -> {
            JsonNode versions = bound.path("storageVersions");
            return !isCurrent(bound) || versions.isEmpty() || has(versions, version);
        });
        return !may.isEmpty() || !complete;
    }

    /** The workspaces whose bindings name the version as one that was stored. kcp never takes a name off that list. */
    Set<String> workspacesThatStored(String version) {
        Set<String> found = new TreeSet<>();
        if (isOnKcp() && !addWorkspaces(found, bound -> has(bound.path("storageVersions"), version))) {
            found.add("any whose binding you cannot read");
        }
        return found;
    }

    /** Waits until every workspace writes by this definition. */
    void awaitInForce() {
        requireNone(Polling.LONG.until(this::workspacesBehind, Set::isEmpty));
        Polling.sleep(SETTLE_MILLIS);
    }

    void requireInForce() {
        requireNone(workspacesBehind());
    }

    /** Stops serving the versions, and changes nothing else. */
    ServedKind unserve(List<String> versions) {
        UnaryOperator<ObjectNode> edit = document -> {
            for (JsonNode version : document.at("/spec/versions")) {
                String name = SchemaComparison.nameOf(version);
                if (versions.contains(name) || name.equals(storedVersion())) {
                    ((ObjectNode) version).put("served", !versions.contains(name));
                }
            }
            return document;
        };
        ObjectNode edited = edit.apply(definition.deepCopy());
        if (edited.equals(definition)) {
            return this;
        }
        if (!isOnKcp()) {
            provider.put(Crds.named(id()), live -> Crds.fromNoJar(edit.apply(live)));
            return new ServedKind(provider, export, edited);
        }
        String name = storedVersion() + "-" + Authorship.hash("", edited.path("spec")) + "." + id();
        ObjectNode schema = Exports.schemaNamed(name).set("spec", edited.path("spec"));
        Authorship.copy(definition, schema);
        provider.put(schema, UnaryOperator.identity());
        Export.Served served = new Export.Served(spec().path("group").asString(), plural(), name);
        provider.put(
                Documents.named(Exports.API, "APIExport", export),
                live -> Exports.withResources(live, new Export(export, List.of(served), List.of())));
        return new ServedKind(provider, export, schema);
    }

    private void requireNone(Set<String> behind) {
        if (!behind.isEmpty()) {
            throw new InstallException(id() + " is served by another schema than " + Documents.name(definition) + " in "
                    + Tenants.some(behind) + "; see `kubectl describe apibindings` there, and try again");
        }
    }

    private Set<String> workspacesBehind() {
        Set<String> behind = new TreeSet<>();
        if (isOnKcp() && !addWorkspaces(behind, bound -> !isCurrent(bound))) {
            throw new InstallException("the bindings of the export " + export + " cannot be listed; use a kubeconfig"
                    + " that may read and write through its virtual workspace, and try again");
        }
        return behind;
    }

    /** Adds each workspace whose binding's entry for this kind passes the test. False if not all could be read. */
    private boolean addWorkspaces(Set<String> found, Predicate<JsonNode> test) {
        return tenants().forEachBinding(binding -> {
            for (JsonNode bound : binding.at("/status/boundResources")) {
                if (Export.Claimed.of(bound).id().equals(id()) && test.test(bound)) {
                    found.add(Tenants.workspaceOf(binding));
                }
            }
        });
    }

    private boolean isCurrent(JsonNode bound) {
        return bound.at("/schema/name").asString("").equals(Documents.name(definition));
    }

    private static boolean has(JsonNode names, String name) {
        return names.valueStream().anyMatch(each -> each.asString().equals(name));
    }
}
