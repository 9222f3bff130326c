package dev.hotloop.install;

import dev.hotloop.connection.Access;
import dev.hotloop.connection.Credentials;
import dev.hotloop.connection.Kubeconfig;
import dev.hotloop.connection.KubeconfigException;
import dev.hotloop.manifests.Yaml;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Clock;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import tools.jackson.databind.node.ObjectNode;

/** Writes the kubeconfig that a host runs with. */
final class HostKubeconfig {
    private HostKubeconfig() {}

    /**
     * Writes a file that only its owner can read, which reaches and trusts the server as {@code admin} does. It replaces
     * an older one only once the host's own reader has accepted it.
     */
    static void write(Path file, Access admin, String server, String user, String token) {
        if (!admin.verified()) {
            throw new InstallException(
                    "all is installed, but " + file + " was not written, because a host always verifies"
                            + " TLS; give your kubeconfig a certificate-authority in place of insecure-skip-tls-verify, and install again");
        }
        ObjectNode config =
                Documents.JSON.createObjectNode().put("apiVersion", "v1").put("kind", "Config");
        config.put("current-context", user);
        entry(config, "context", user).put("cluster", user).put("user", user);
        entry(config, "user", user).put("token", token);
        entry(config, "cluster", user)
                .put("server", server)
                .put(
                        "certificate-authority-data",
                        Base64.getEncoder().encodeToString(admin.authority().getBytes(StandardCharsets.ISO_8859_1)))
                .put("tls-server-name", admin.serverName())
                .put("proxy-url", admin.proxies().proxyUrl())
                .removeIf(value -> value.asString().isEmpty());
        Path target = file.toAbsolutePath();
        try {
            Path folder = Files.createDirectories(Objects.requireNonNull(target.getParent()));
            Path draft = Files.createTempFile(folder, ".kubeconfig", ".tmp");
            try (Credentials check =
                    new Credentials(new Kubeconfig(draft.toString(), "", Map.of()), Clock.systemUTC())) {
                Files.writeString(draft, Yaml.write(List.of(config)));
                check.access();
                Files.move(draft, target, StandardCopyOption.ATOMIC_MOVE);
            } finally {
                Files.deleteIfExists(draft);
            }
        } catch (KubeconfigException e) {
            throw new InstallException(
                    file + " was not written, because a host could not use it. " + e.getMessage(), e);
        } catch (IOException e) {
            throw new InstallException("cannot write " + file + " (" + e + "); name a file that you can write", e);
        }
    }

    private static ObjectNode entry(ObjectNode config, String type, String name) {
        return config.putArray(type + "s").addObject().put("name", name).putObject(type);
    }
}
