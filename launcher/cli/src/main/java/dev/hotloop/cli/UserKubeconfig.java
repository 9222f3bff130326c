package dev.hotloop.cli;

import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;

import dev.hotloop.framework.HostException;
import dev.hotloop.manifests.Yaml;
import dev.hotloop.sandbox.Sandbox;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import tools.jackson.databind.node.ObjectNode;

/** The file {@code kubeconfig} in a home, with which the user reaches its sandbox. */
final class UserKubeconfig {
    private UserKubeconfig() {}

    /** Writes it for its owner alone. Its current context is {@code root}, and each workspace gets one named by its path. */
    static Path write(Path home, Sandbox sandbox, List<String> workspaces) {
        Path file = home.resolve("kubeconfig");
        try {
            ObjectNode config = Yaml.read(Files.readString(sandbox.kubeconfig()), "the sandbox's kubeconfig")
                    .get(0);
            workspaces.forEach(workspace -> addContext(config, workspace));
            Path draft = Files.writeString(Files.createTempFile(home, ".kubeconfig", ""), Yaml.write(List.of(config)));
            return Files.move(draft, file, ATOMIC_MOVE);
        } catch (IOException e) {
            throw new HostException(
                    "cannot write " + file + " (" + e + "); give --home a directory that you can write to", e);
        }
    }

    private static void addContext(ObjectNode config, String workspace) {
        ObjectNode cluster = copyFirst(config, "cluster", workspace);
        cluster.put("server", cluster.path("server").asString().replaceFirst("[^/]+$", workspace));
        copyFirst(config, "context", workspace).put("cluster", workspace);
    }

    private static ObjectNode copyFirst(ObjectNode config, String type, String name) {
        ObjectNode entry = config.path(type + "s").path(0).deepCopy().asObject().put("name", name);
        config.withArrayProperty(type + "s").add(entry);
        return entry.withObjectProperty(type);
    }
}
