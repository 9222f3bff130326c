package dev.hotloop.testkit;

import dev.hotloop.install.ControlPlane;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.concurrent.CopyOnWriteArrayList;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.JsonNodeFactory;

/** What one test, or one test class, has made and must not leave behind. */
final class Scope {
    private static final int SWEEPS = 5;

    private final TestRun run;
    private final Deque<Runnable> undo = new ConcurrentLinkedDeque<>();
    private final List<String> workspaces = new CopyOnWriteArrayList<>();

    Scope(TestRun run) {
        this.run = run;
    }

    void onClose(Runnable step) {
        undo.push(step);
    }

    void own(String workspace) {
        workspaces.add(workspace);
    }

    void close() {
        try {
            while (!undo.isEmpty()) {
                undo.pop().run();
            }
        } finally {
            run.forEach(workspaces, this::empty);
            workspaces.stream()
                    .filter(path -> workspaces.stream().noneMatch(parent -> path.startsWith(parent + ":")))
                    .forEach(run.plane()::deleteWorkspace);
        }
    }

    /**
     * Removes the exported objects with their finalizers. Otherwise the workspace would wait for a controller that is
     * gone, and the next test's host would find work there. A controller that still runs may put children back.
     */
    private void empty(String workspace) {
        List<String> collections = items(workspace, "/apis/apis.kcp.io/v1alpha2/apibindings").stream()
                .flatMap(binding -> binding.at("/status/boundResources").valueStream())
                .flatMap(bound ->
                        run
                                .collection(
                                        bound.path("group").asString(),
                                        bound.path("resource").asString())
                                .stream())
                .toList();
        boolean found = true;
        for (int sweep = 0; found && sweep < SWEEPS; sweep++) {
            found = false;
            for (String collection : collections) {
                for (JsonNode object : items(workspace, collection)) {
                    remove(workspace, collection, object);
                    found = true;
                }
            }
        }
    }

    private void remove(String workspace, String collection, JsonNode object) {
        String namespace = object.at("/metadata/namespace").asString("");
        String path = (namespace.isEmpty()
                        ? collection
                        : collection.replaceFirst("/([^/]+)$", "/namespaces/" + namespace + "/$1"))
                + "/" + object.at("/metadata/name").asString();
        ControlPlane plane = run.plane();
        plane.request(workspace, "DELETE", path, null);
        if (!object.at("/metadata/finalizers").isEmpty()) {
            var patch = JsonNodeFactory.instance.objectNode();
            patch.putObject("metadata").putNull("finalizers");
            plane.request(workspace, "PATCH", path, patch);
        }
    }

    /** Empty on a refusal: the test may have unbound or deleted the workspace itself. */
    private List<JsonNode> items(String workspace, String collection) {
        return run.plane()
                .request(workspace, "GET", collection, null)
                .body()
                .path("items")
                .valueStream()
                .toList();
    }
}
