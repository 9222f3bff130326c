package dev.hotloop.testkit;

import dev.hotloop.install.Reply;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;

/**
 * Another cluster, whose lists have only what is in one workspace's namespaces, and those namespaces.
 *
 * @param tenant the workspace's logical cluster
 */
record TenantView(Backend cluster, String tenant) implements Backend {
    @Override
    public Reply request(String workspace, String method, String path, @Nullable JsonNode body) {
        Reply reply = cluster.request(workspace, method, path, body);
        if (reply.body().get("items") instanceof ArrayNode items) {
            items.removeIf(item -> !item.at("/metadata/namespace")
                    .asString(item.at("/metadata/name").asString(""))
                    .matches("[0-9a-f]+-" + tenant + "--.*"));
        }
        return reply;
    }

    @Override
    public void apply(String workspace, String yaml) {
        cluster.apply(workspace, yaml);
    }

    @Override
    public void deleteWorkspace(String workspace) {
        cluster.deleteWorkspace(workspace);
    }

    @Override
    public void settle() {
        cluster.settle();
    }
}
