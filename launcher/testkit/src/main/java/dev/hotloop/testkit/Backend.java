package dev.hotloop.testkit;

import dev.hotloop.install.ControlPlane;
import dev.hotloop.install.Reply;
import dev.hotloop.manifests.Yaml;
import dev.hotloop.testkit.internal.FakeServer;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;

/**
 * The server behind a {@link Workspace}: a real one, or a {@link FakeHost}'s.
 *
 * @param apply takes a workspace and a YAML text
 * @param settle lets the controllers finish their work, where it can be told when they have
 */
record Backend(Requests requests, BiConsumer<String, String> apply, Consumer<String> deleteWorkspace, Runnable settle) {
    /** See {@link ControlPlane#request}. */
    interface Requests {
        Reply send(String workspace, String method, String path, @Nullable JsonNode body);
    }

    static Backend of(ControlPlane plane) {
        return new Backend(plane::request, plane::apply, plane::deleteWorkspace, () -> {});
    }

    static Backend of(FakeServer server, Runnable runUntilIdle) {
        Requests requests = (workspace, method, path, body) -> {
            var reply = server.request(workspace, method, path, body);
            return new Reply(reply.status(), reply.json());
        };
        return new Backend(
                requests, (workspace, yaml) -> apply(server, workspace, yaml), server::removeWorkspace, runUntilIdle);
    }

    /**
     * This cluster, with lists that have only what is in one workspace's namespaces, and those namespaces.
     *
     * @param tenant the workspace's logical cluster
     */
    Backend seenBy(String tenant) {
        Requests filtered = (workspace, method, path, body) -> {
            Reply reply = requests.send(workspace, method, path, body);
            if (reply.body().get("items") instanceof ArrayNode items) {
                items.removeIf(item -> !item.at("/metadata/namespace")
                        .asString(item.at("/metadata/name").asString(""))
                        .matches("[0-9a-f]+-" + tenant + "--.*"));
            }
            return reply;
        };
        return new Backend(filtered, apply, deleteWorkspace, settle);
    }

    private static void apply(FakeServer server, String workspace, String yaml) {
        for (JsonNode object : Yaml.read(yaml, "the text to apply")) {
            String path = server.pathOf(object);
            var reply = server.request(workspace, "PATCH", path + "?force=true&fieldManager=hotloop", object);
            if (!reply.ok()) {
                throw reply.failure("Cannot apply " + path + " in " + workspace);
            }
        }
    }
}
