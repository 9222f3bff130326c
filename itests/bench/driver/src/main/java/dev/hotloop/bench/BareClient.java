package dev.hotloop.bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.hotloop.runtime.Json;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicInteger;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * The floor: a controller's lists, watches and writes, with no framework, in the driver's warm JVM. It answers each
 * generation of an object once, and retries nothing. A Site must be {@linkplain Stage#reset reset} when it first sees it.
 */
final class BareClient implements AutoCloseable {
    static final String NAME = "Bare client";

    private final Stage stage;
    private final String tag;
    private final List<Watch> watches = new ArrayList<>();
    private final ExecutorService writers = Executors.newFixedThreadPool(Stage.WRITERS);
    private final AtomicInteger writes = new AtomicInteger();
    private final Map<String, Long> generations = new ConcurrentHashMap<>();
    private final Map<String, String> revisions = new ConcurrentHashMap<>();

    BareClient(Stage stage, String tag) {
        this.stage = stage;
        this.tag = tag;
        if (stage.workload == Workload.SITE) {
            watches.add(new Watch(stage.api, stage.endpoint + "/clusters/*/api/v1/configmaps", child -> {}));
            watches.add(new Watch(stage.api, stage.endpoint + "/clusters/*/api/v1/secrets", secret -> {
                byte[] revision =
                        Base64.getDecoder().decode(secret.at("/data/revision").asString(""));
                revisions.put(cluster(secret) + name(secret), new String(revision, UTF_8));
            }));
        }
        watches.add(new Watch(stage.api, stage.endpoint + stage.workload.everywhere(), this::heard));
    }

    /** A watch takes two, with its list. */
    int requests() {
        return 2 * watches.size() + writes.get();
    }

    @Override
    public void close() {
        watches.forEach(Watch::close);
        writers.shutdown();
    }

    private void heard(JsonNode object) {
        Long generation = object.at("/metadata/generation").asLong();
        if (!generation.equals(generations.put(cluster(object) + name(object), generation))) {
            writers.execute(() -> answer(object));
        }
    }

    private void answer(JsonNode heard) {
        String path = stage.workload.path() + "/" + name(heard);
        ObjectNode object = (ObjectNode) heard;
        ObjectNode status = Json.object().put("by", tag).set("seen", heard.at("/spec/value"));
        if (stage.workload == Workload.SITE) {
            String revision = revisions.getOrDefault(cluster(heard) + name(heard), "");
            Map<String, String> config = Map.of(
                    "value",
                    heard.at("/spec/value").asString(),
                    "note",
                    heard.at("/spec/note").asString());
            if (heard.at("/metadata/finalizers").isEmpty()) {
                JsonNode finalizer = Json.parse("{\"metadata\": {\"finalizers\": [\"bench.hotloop.dev/site\"]}}");
                object = (ObjectNode) send("PATCH", heard, path, finalizer);
                createChild(heard, "-config", config);
                createChild(heard, "-access", Map.of("revision", revision));
            } else {
                String child = Stage.CONFIG_MAPS + "/" + name(heard) + "-config";
                send("PATCH", heard, child, Json.tree(Map.of("data", config)));
            }
            ArrayNode conditions = status.put("revision", revision).putArray("conditions");
            for (String type : List.of("SecretFound", "Ready")) {
                conditions
                        .addObject()
                        .put("type", type)
                        .put("status", "True")
                        .put("reason", "Done")
                        .put("message", tag)
                        .set("lastTransitionTime", heard.at("/metadata/creationTimestamp"))
                        .set("observedGeneration", heard.at("/metadata/generation"));
            }
        }
        object.set("status", status).withObjectProperty("metadata").remove("managedFields");
        send("PUT", heard, path + "/status", object);
    }

    private void createChild(JsonNode site, String suffix, Map<String, String> data) {
        ObjectNode child = Stage.object("v1", "ConfigMap", name(site) + suffix, "child");
        child.set("data", Json.tree(data))
                .withArray("/metadata/ownerReferences")
                .addObject()
                .put("apiVersion", Workload.API_VERSION)
                .put("kind", "Site")
                .put("name", name(site))
                .put("controller", true)
                .put("blockOwnerDeletion", true)
                .set("uid", site.at("/metadata/uid"));
        send("POST", site, Stage.CONFIG_MAPS, child);
    }

    /** All contenders write under one name, so that none pays for taking fields over from another. */
    private JsonNode send(String method, JsonNode parent, String path, JsonNode body) {
        writes.incrementAndGet();
        String manager = "?fieldManager=" + Workload.GROUP + "/" + stage.workload.id;
        return stage.api.send(method, stage.endpoint + "/clusters/" + cluster(parent) + path + manager, body);
    }

    private static String cluster(JsonNode object) {
        return object.at("/metadata/annotations/kcp.io~1cluster").asString();
    }

    private static String name(JsonNode object) {
        return object.at("/metadata/name").asString();
    }
}
