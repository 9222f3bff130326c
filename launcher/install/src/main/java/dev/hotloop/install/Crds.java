package dev.hotloop.install;

import dev.hotloop.manifests.Manifests;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Installs schemas as CustomResourceDefinitions, on plain Kubernetes. */
record Crds(Store cluster, Manifests manifests) {
    private static final String SCHEMA = "hotloop.dev/schema";

    static List<ObjectNode> documents(Manifests manifests) {
        return manifests.schemas().stream().map(Crds::of).toList();
    }

    void install() {
        List<String> obstacles = new ArrayList<>();
        List<ObjectNode> toWrite = new ArrayList<>();
        for (ObjectNode crd : documents(manifests)) {
            Optional<ObjectNode> live = cluster.find(crd);
            if (live.isEmpty() || Documents.isOurs(live.get())) {
                live.ifPresent(ours -> Upgrades.check(ours.path("spec"), crd.path("spec")));
                toWrite.add(crd);
            } else if (!Documents.says(live.get().path("spec"), crd.path("spec"))) {
                obstacles.add(Documents.title(crd) + " has another schema");
            }
        }
        if (!obstacles.isEmpty()) {
            throw new InstallException("nothing was changed, because the cluster holds what hotloop did not install: "
                    + String.join("; ", obstacles) + ". Use --identity-only to run with those");
        }
        toWrite.forEach(crd -> cluster.put(crd, live -> updated(live, crd)));
        toWrite.forEach(this::awaitEstablished);
    }

    private static ObjectNode of(ObjectNode schema) {
        ObjectNode spec = schema.withObjectProperty("spec");
        String name =
                spec.at("/names/plural").asString() + "." + spec.path("group").asString();
        ObjectNode crd = Documents.named("apiextensions.k8s.io/v1", "CustomResourceDefinition", name);
        crd.withObject("/metadata/labels").setAll(schema.withObject("/metadata/labels"));
        crd.withObject("/metadata/annotations").put(SCHEMA, Documents.name(schema));
        for (JsonNode version : spec.path("versions")) {
            JsonNode openApi = version.path("schema");
            ((ObjectNode) version).putObject("schema").set("openAPIV3Schema", openApi);
        }
        return crd.set("spec", spec);
    }

    private static ObjectNode updated(ObjectNode live, ObjectNode wanted) {
        JsonNode schema = wanted.at("/metadata/annotations").path(SCHEMA);
        if (!live.at("/metadata/annotations").path(SCHEMA).equals(schema)) {
            live.withObject("/metadata/annotations").set(SCHEMA, schema);
            live.set("spec", wanted.path("spec"));
        }
        return live;
    }

    private void awaitEstablished(ObjectNode crd) {
        Optional<String> problem = Polling.LONG.until(
                () -> Conditions.unmet(cluster.find(crd).orElse(crd), "Established"), Optional::isEmpty);
        if (problem.isPresent()) {
            throw new InstallException(
                    Documents.title(crd) + " is not served (" + problem.get() + "); see `kubectl describe crd`");
        }
    }
}
