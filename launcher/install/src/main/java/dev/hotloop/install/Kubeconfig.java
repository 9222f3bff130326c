package dev.hotloop.install;

import dev.hotloop.manifests.Yaml;
import io.fabric8.kubernetes.client.Config;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Base64;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ObjectNode;

/** Reads an administrator's kubeconfig, and writes the host's. */
final class Kubeconfig {
    private Kubeconfig() {}

    /** With no file, looks where kubectl does, and then for the credentials of a pod. */
    static Config read(@Nullable Path file, @Nullable String context) {
        String name = file == null ? "the kubeconfig" : "the kubeconfig " + file;
        if (file != null && !(Files.isRegularFile(file) && Files.isReadable(file))) {
            throw new InstallException(name + " is not a readable file; correct --kubeconfig");
        }
        Config config;
        try {
            config = file == null ? Config.autoConfigure(context) : Config.fromKubeconfig(context, file.toFile());
        } catch (RuntimeException e) {
            // The parser's message can quote the file, credentials included.
            throw new InstallException(name + " is malformed; check it with `kubectl config view`", e);
        }
        if (context != null
                && (config.getCurrentContext() == null
                        || !context.equals(config.getCurrentContext().getName()))) {
            throw new InstallException(name + " has no context '" + context + "'; pick one of "
                    + config.getContexts().stream().map(each -> each.getName()).toList());
        }
        // fabric8 falls back to this address when it has found nothing.
        if (config.getMasterUrl() == null || config.getMasterUrl().startsWith(Config.DEFAULT_MASTER_URL + "/")) {
            if (file != null || config.getAutoOAuthToken() == null) {
                throw new InstallException(name + " names no server; give --kubeconfig a file with a current context");
            }
        }
        return config;
    }

    /** Writes a file that only its owner can read, which trusts the server as {@code admin} does. */
    static void write(Path file, Config admin, String server, String user, String token) {
        ObjectNode config =
                Documents.JSON.createObjectNode().put("apiVersion", "v1").put("kind", "Config");
        config.put("current-context", user);
        entry(config, "context", user).put("cluster", user).put("user", user);
        entry(config, "user", user).put("token", token);
        ObjectNode cluster = entry(config, "cluster", user).put("server", server);
        Path target = file.toAbsolutePath();
        try {
            trust(cluster, admin);
            Path folder = Files.createDirectories(Objects.requireNonNull(target.getParent()));
            Path draft = Files.createTempFile(folder, ".kubeconfig", ".tmp");
            try {
                Files.writeString(draft, Yaml.write(List.of(config)));
                Files.move(draft, target, StandardCopyOption.ATOMIC_MOVE);
            } finally {
                Files.deleteIfExists(draft);
            }
        } catch (IOException e) {
            throw new InstallException("cannot write " + file + " (" + e + "); name a file that you can write", e);
        }
    }

    private static void trust(ObjectNode cluster, Config admin) throws IOException {
        if (admin.isTrustCerts()) {
            cluster.put("insecure-skip-tls-verify", true);
        } else if (admin.getCaCertData() != null) {
            cluster.put("certificate-authority-data", admin.getCaCertData());
        } else if (admin.getCaCertFile() != null) {
            byte[] pem = Files.readAllBytes(Path.of(admin.getCaCertFile()));
            cluster.put("certificate-authority-data", Base64.getEncoder().encodeToString(pem));
        }
        if (admin.getTlsServerName() != null) {
            cluster.put("tls-server-name", admin.getTlsServerName());
        }
    }

    private static ObjectNode entry(ObjectNode config, String type, String name) {
        return config.putArray(type + "s").addObject().put("name", name).putObject(type);
    }
}
