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
    /** A hand-written schema can change and keep its name. */
    private static final String HASH = "hotloop.dev/schema-hash";

    static final String CRDS = "/apis/apiextensions.k8s.io/v1/customresourcedefinitions";

    static List<ObjectNode> documents(Manifests manifests) {
        return manifests.schemas().stream().map(Crds::of).toList();
    }

    /**
     * Makes every check, and writes nothing.
     *
     * @return the step that writes
     */
    Runnable prepare() {
        List<String> obstacles = new ArrayList<>();
        List<ObjectNode> toWrite = new ArrayList<>();
        for (ObjectNode crd : documents(manifests)) {
            Optional<ObjectNode> live = cluster.find(crd);
            if (live.isEmpty() || Documents.isOurs(live.get())) {
                requireAccepted(live, crd);
                toWrite.add(crd);
            } else if (!Documents.says(live.get().path("spec"), crd.path("spec"))) {
                obstacles.add(Documents.title(crd) + " has another schema");
            }
        }
        if (!obstacles.isEmpty()) {
            throw new InstallException("nothing was changed, because the cluster holds what hotloop did not install: "
                    + String.join("; ", obstacles) + ". Use --identity-only to run with those");
        }
        return () -> {
            toWrite.forEach(crd -> cluster.put(noted(crd.deepCopy(), crd), live -> updated(live, crd)));
            toWrite.forEach(this::awaitEstablished);
        };
    }

    /** Whether the live CRD was last installed from the wanted one. It then stays, with any edits. */
    static boolean isFrom(JsonNode live, JsonNode wanted) {
        JsonNode notes = live.at("/metadata/annotations");
        return notes.path(SCHEMA).equals(wanted.at("/metadata/annotations").path(SCHEMA))
                && (notes.has(HASH)
                        ? notes.path(HASH).asString().equals(Authorship.hash("", wanted.path("spec")))
                        : Documents.says(live.path("spec"), wanted.path("spec")));
    }

    /** Makes the next installation write the CRD, whatever jar it is given. */
    static ObjectNode fromNoJar(ObjectNode live) {
        live.withObject("/metadata/annotations").put(HASH, "");
        return live;
    }

    static ObjectNode named(String resource) {
        return Documents.named("apiextensions.k8s.io/v1", "CustomResourceDefinition", resource);
    }

    /** Only the server knows all that it refuses in a CRD, such as a rule that costs too much. */
    private void requireAccepted(Optional<ObjectNode> live, ObjectNode crd) {
        if (live.isPresent() && isFrom(live.get(), crd)) {
            return;
        }
        Reply reply = cluster.plane()
                .request(
                        "",
                        live.isEmpty() ? "POST" : "PUT",
                        CRDS + (live.isEmpty() ? "" : "/" + Documents.name(crd)) + "?dryRun=All",
                        live.map(old -> updated(old.deepCopy(), crd)).orElse(crd));
        if (reply.status() == 400 || reply.status() == 422) {
            throw InstallException.refusedByServer(crd, reply);
        }
    }

    static ObjectNode of(ObjectNode schema) {
        ObjectNode spec = schema.withObjectProperty("spec");
        String name =
                spec.at("/names/plural").asString() + "." + spec.path("group").asString();
        ObjectNode crd = named(name);
        crd.withObject("/metadata/labels").setAll(schema.withObject("/metadata/labels"));
        crd.withObject("/metadata/annotations").put(SCHEMA, Documents.name(schema));
        for (JsonNode version : spec.path("versions")) {
            JsonNode openApi = version.path("schema");
            ((ObjectNode) version).putObject("schema").set("openAPIV3Schema", openApi);
        }
        return crd.set("spec", spec);
    }

    private static ObjectNode updated(ObjectNode live, ObjectNode wanted) {
        return isFrom(live, wanted) ? live : noted(live.set("spec", wanted.path("spec")), wanted);
    }

    private static ObjectNode noted(ObjectNode crd, ObjectNode wanted) {
        crd.withObject("/metadata/annotations")
                .put(HASH, Authorship.hash("", wanted.path("spec")))
                .set(SCHEMA, wanted.at("/metadata/annotations").path(SCHEMA));
        return Authorship.noted(crd);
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
