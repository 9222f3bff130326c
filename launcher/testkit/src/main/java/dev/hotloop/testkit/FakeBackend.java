package dev.hotloop.testkit;

import dev.hotloop.install.Reply;
import dev.hotloop.manifests.Yaml;
import dev.hotloop.testkit.internal.FakeServer;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** A test's own requests to an in-memory server. */
record FakeBackend(FakeServer server, Runnable runUntilIdle) implements Backend {
    @Override
    public Reply request(String workspace, String method, String path, @Nullable JsonNode body) {
        var reply = server.request(workspace, method, path, body);
        return new Reply(reply.status(), reply.json());
    }

    @Override
    public void apply(String workspace, String yaml) {
        for (JsonNode object : Yaml.read(yaml, "the text to apply")) {
            String path = server.pathOf(object);
            var reply = server.request(workspace, "PATCH", path + "?force=true&fieldManager=hotloop", object);
            if (!reply.ok()) {
                throw reply.failure("Cannot apply " + path + " in " + workspace);
            }
        }
    }

    @Override
    public void deleteWorkspace(String workspace) {
        server.removeWorkspace(workspace);
    }

    @Override
    public void settle() {
        runUntilIdle.run();
    }
}
