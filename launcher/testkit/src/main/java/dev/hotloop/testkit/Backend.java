package dev.hotloop.testkit;

import dev.hotloop.install.ControlPlane;
import dev.hotloop.install.Reply;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** The server behind a {@link Workspace}: a real one, or a {@link FakeHost}'s. */
interface Backend {
    /** See {@link ControlPlane#request}. */
    Reply request(String workspace, String method, String path, @Nullable JsonNode body);

    void apply(String workspace, String yaml);

    void deleteWorkspace(String workspace);

    /** Lets the controllers finish their work, where it can be told when they have. */
    default void settle() {}

    static Backend of(ControlPlane plane) {
        return new Backend() {
            @Override
            public Reply request(String workspace, String method, String path, @Nullable JsonNode body) {
                return plane.request(workspace, method, path, body);
            }

            @Override
            public void apply(String workspace, String yaml) {
                plane.apply(workspace, yaml);
            }

            @Override
            public void deleteWorkspace(String workspace) {
                plane.deleteWorkspace(workspace);
            }
        };
    }
}
