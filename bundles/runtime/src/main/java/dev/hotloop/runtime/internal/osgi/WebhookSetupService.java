package dev.hotloop.runtime.internal.osgi;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.hotloop.runtime.ApiException;
import dev.hotloop.runtime.admin.WebhookSetup;
import dev.hotloop.runtime.internal.cache.WebhookSecret;
import dev.hotloop.runtime.internal.cluster.ClusterConnection;
import dev.hotloop.runtime.internal.topology.ServerInfo;
import dev.hotloop.runtime.internal.transport.Reply;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.jar.JarFile;
import java.util.zip.ZipEntry;
import org.osgi.framework.Constants;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import tools.jackson.databind.JsonNode;

/** The {@link WebhookSetup} service. */
record WebhookSetupService(ClusterConnection cluster) implements WebhookSetup {
    private static final Logger LOG = LoggerFactory.getLogger(WebhookSetupService.class);
    private static final Duration REQUEST_LIMIT = Duration.ofSeconds(3);

    @Override
    public Map<String, String> secret() {
        Reply reply = get("/api/v1/namespaces/default/secrets/" + WebhookSecret.NAME);
        if (reply.status() == 403 || reply.status() == 404) {
            throw new ApiException.NotFound(
                    "The Secret " + WebhookSecret.NAME + " is absent, or this host may not read it. Run"
                            + " `hotloop install --identity-only --webhook-url https://HOST:PORT` with the jars that it runs.");
        }
        Map<String, String> data = new HashMap<>();
        body(reply)
                .path("data")
                .forEachEntry((key, value) ->
                        data.put(key, new String(Base64.getDecoder().decode(value.asString()), UTF_8)));
        return data;
    }

    @Override
    public Set<String> registeredPaths() {
        return registeredPaths(jar -> !jar.isEmpty());
    }

    /** A line for each webhook that is registered for the jar's bundle, and that the jar lacks. */
    List<String> missingIn(Path jar) {
        try (JarFile file = new JarFile(jar.toFile(), false)) {
            String bundle = file.getManifest()
                    .getMainAttributes()
                    .getValue(Constants.BUNDLE_SYMBOLICNAME)
                    .replaceFirst(";.*", "")
                    .strip();
            Set<String> missing = registeredPaths(bundle::equals);
            ZipEntry declared = file.getEntry("META-INF/hotloop/webhooks.txt");
            if (declared != null) {
                new String(file.getInputStream(declared).readAllBytes(), UTF_8)
                        .lines()
                        .forEach(line -> missing.remove(line.replaceFirst(" .*", "")));
            }
            return missing.stream()
                    .map(path -> "the webhook " + path + " is registered and the jar lacks it, so tenants' writes"
                            + " would fail")
                    .toList();
        } catch (IOException | ApiException e) {
            LOG.warn("The webhooks in {} were not compared with those that are registered: {}", jar, e.toString());
            return List.of();
        }
    }

    private Set<String> registeredPaths(Predicate<String> ofJar) {
        Set<String> paths = new TreeSet<>();
        for (String type : List.of("mutating", "validating")) {
            Reply reply = get("/apis/admissionregistration.k8s.io/v1/" + type + "webhookconfigurations");
            // The right to list comes with the first webhook.
            if (reply.status() == 403) {
                continue;
            }
            for (JsonNode item : body(reply).path("items")) {
                if (ofJar.test(
                        item.at("/metadata/annotations").path("hotloop.dev/jar").asString(""))) {
                    item.findValues("clientConfig").forEach(config -> paths.add(pathOf(config)));
                }
            }
        }
        return paths;
    }

    private static String pathOf(JsonNode clientConfig) {
        return clientConfig.has("url")
                ? URI.create(clientConfig.path("url").asString()).getPath()
                : clientConfig.at("/service/path").asString("");
    }

    private Reply get(String path) {
        ServerInfo info = cluster.topology().serverInfo();
        if (info == null) {
            throw new ApiException.Unavailable("The API server has not answered yet.");
        }
        try {
            return cluster.server(() -> REQUEST_LIMIT).send("GET", info.direct(info.provider()) + path, null);
        } catch (IOException e) {
            throw new ApiException.Unavailable(String.valueOf(e.getMessage()));
        }
    }

    private static JsonNode body(Reply reply) {
        if (!reply.ok()) {
            throw reply.failure("Cannot read how webhooks are installed");
        }
        return reply.json();
    }
}
