package dev.hotloop.suite.writes;

import dev.hotloop.runtime.Json;
import dev.hotloop.runtime.Kind;
import dev.hotloop.runtime.Untyped;
import dev.hotloop.suite.writes.gizmos.Gizmo;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.function.Function;
import java.util.function.Supplier;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** Makes random documents. They draw on few names and values, so that they often meet. */
record Documents(Random random) {
    static final Kind<Untyped> GIZMO = Kind.of(Gizmo.class).untyped();
    static final Kind<Untyped> CONFIG_MAP = builtIn("", "ConfigMap", "configmaps", "gizmos");
    static final Kind<Untyped> SECRET = builtIn("", "Secret", "secrets", "gizmos");
    static final Kind<Untyped> ACCOUNT = builtIn("", "ServiceAccount", "serviceaccounts", "gizmos");
    static final Kind<Untyped> DEPLOYMENT = builtIn("apps", "Deployment", "deployments", "");
    static final Kind<Untyped> SERVICE = builtIn("", "Service", "services", "");

    static Kind<Untyped> builtIn(String group, String name, String plural, String export) {
        return new Kind<>(group, "v1", name, plural, true, export, Untyped.class);
    }

    /** All but the status, and without a name. */
    ObjectNode main(Kind<Untyped> kind) {
        ObjectNode object = Json.object();
        ObjectNode metadata = object.putObject("metadata");
        maybe(metadata, "labels", () -> map(key -> text(), "a", "b", "example.com/c"));
        maybe(metadata, "annotations", () -> map(key -> text(), "a", "example.com/b"));
        switch (kind.name()) {
            case "Gizmo" -> object.set("spec", parts());
            case "ConfigMap" -> maybe(object, "data", () -> map(key -> text(), "a", "b.txt", "c"));
            case "ServiceAccount" -> maybe(object, "secrets", () -> list(this::named, "a", "b", "c"));
            case "Deployment" -> object.set("spec", deployment());
            case "Service" -> object.set("spec", service());
            default -> throw new IllegalArgumentException(kind.name());
        }
        return object;
    }

    /** Null if the kind has no status. */
    JsonNode status(Kind<Untyped> kind) {
        if (kind.equals(GIZMO)) {
            return parts();
        }
        if (!kind.equals(DEPLOYMENT) && !kind.equals(SERVICE)) {
            return null;
        }
        ObjectNode status = Json.object();
        status.set("conditions", list(this::condition, "Ready", "Synced", "Stalled"));
        return status;
    }

    private ObjectNode parts() {
        ObjectNode parts = Json.object();
        maybe(parts, "size", this::number);
        maybe(parts, "mode", () -> Json.tree(oneOf("fast", "slow")));
        maybe(parts, "main", () -> step("main"));
        maybe(parts, "notes", () -> map(key -> text(), "a", "b/c", "d~<é>"));
        maybe(parts, "limits", () -> map(key -> limit(), "cpu", "disk"));
        maybe(parts, "arguments", () -> list(Json::tree, "-a", "-b", "-c"));
        maybe(parts, "rules", () -> list(unused -> limit(), "", ""));
        maybe(parts, "tags", () -> list(Json::tree, "red", "green", "a&b", "blue"));
        maybe(parts, "steps", () -> list(this::step, "backup", "migrate", "check", "<tidy>"));
        maybe(parts, "ports", () -> list(this::port, "443/TCP", "443/UDP", "80/TCP"));
        maybe(parts, "free", () -> map(key -> key.equals("map") ? map(inner -> text(), "a", "b") : text(), "map", "x"));
        return parts.isEmpty() ? parts.put("size", 1) : parts;
    }

    private ObjectNode step(String name) {
        ObjectNode step = named(name);
        maybe(step, "image", this::text);
        maybe(step, "tries", () -> Json.tree(2 + random.nextInt(2)));
        maybe(step, "env", () -> list(this::variable, "HOST", "URL", "DEBUG"));
        return step;
    }

    private ObjectNode limit() {
        ObjectNode limit = Json.object();
        maybe(limit, "least", this::number);
        maybe(limit, "most", this::number);
        return limit;
    }

    private ObjectNode port(String port) {
        String[] parts = port.split("/");
        ObjectNode json = Json.object().put("port", Integer.parseInt(parts[0]));
        if (parts[1].equals("UDP") || random.nextBoolean()) {
            json.put("protocol", parts[1]);
        }
        return json.put("name", parts[1].equals("UDP") ? "quic" : oneOf("web", "www") + parts[0]);
    }

    private ObjectNode deployment() {
        ObjectNode spec = Json.object();
        maybe(spec, "replicas", this::number);
        spec.withObject("/selector/matchLabels").put("app", "x");
        spec.withObject("/template/metadata/labels").put("app", "x");
        ObjectNode pod = spec.withObject("/template/spec");
        pod.set("containers", list(this::container, "main", "side", "proxy"));
        maybe(pod, "initContainers", () -> list(this::container, "backup", "migrate"));
        maybe(pod, "nodeSelector", () -> map(key -> text(), "zone", "disk"));
        maybe(
                pod,
                "tolerations",
                () -> list(key -> Json.object().put("key", key).put("operator", "Exists"), "a", "b"));
        return spec;
    }

    private ObjectNode container(String name) {
        ObjectNode container = named(name).put("image", oneOf("a:1", "a:latest"));
        maybe(container, "args", () -> list(Json::tree, "-a", "-b"));
        maybe(container, "env", () -> list(this::variable, "HOST", "URL", "DEBUG"));
        maybe(container, "ports", () -> list(this::containerPort, "443/TCP", "443/UDP", "80/TCP"));
        maybe(
                container,
                "resources",
                () -> Json.object().set("limits", map(key -> Json.tree(oneOf("1", "2")), "cpu", "memory")));
        return container;
    }

    private ObjectNode containerPort(String port) {
        ObjectNode json = port(port).without("name");
        return json.set("containerPort", json.remove("port"));
    }

    private ObjectNode service() {
        ObjectNode spec = Json.object();
        spec.set("ports", list(this::servicePort, "443/TCP", "443/UDP", "80/TCP"));
        maybe(spec, "selector", () -> map(key -> text(), "app", "tier"));
        return spec;
    }

    private ObjectNode servicePort(String port) {
        ObjectNode json = port(port);
        maybe(json, "targetPort", () -> Json.tree(8080 + random.nextInt(2)));
        return json;
    }

    private ObjectNode condition(String type) {
        return Json.object()
                .put("type", type)
                .put("status", oneOf("True", "False"))
                .put("reason", oneOf("One", "Two"))
                .put("message", oneOf("x", "y"))
                .put("lastTransitionTime", "2026-01-01T00:00:00Z");
    }

    private ObjectNode variable(String name) {
        ObjectNode variable = named(name);
        maybe(variable, "value", this::text);
        return variable;
    }

    private ObjectNode named(String name) {
        return Json.object().put("name", name);
    }

    private void maybe(ObjectNode object, String field, Supplier<JsonNode> value) {
        if (random.nextBoolean()) {
            object.set(field, value.get());
        }
    }

    private ObjectNode map(Function<String, JsonNode> value, String... keys) {
        ObjectNode map = Json.object();
        some(keys).forEach(key -> map.set(key, value.apply(key)));
        return map;
    }

    private ArrayNode list(Function<String, JsonNode> item, String... keys) {
        ArrayNode list = Json.object().arrayNode();
        some(keys).forEach(key -> list.add(item.apply(key)));
        return list;
    }

    /** At least one, in any order. */
    private List<String> some(String... all) {
        List<String> shuffled = new ArrayList<>(List.of(all));
        Collections.shuffle(shuffled, random);
        return shuffled.subList(0, 1 + random.nextInt(all.length));
    }

    private JsonNode text() {
        return Json.tree(oneOf("x", "y"));
    }

    private JsonNode number() {
        return Json.tree(1 + random.nextInt(2));
    }

    private String oneOf(String... values) {
        return values[random.nextInt(values.length)];
    }
}
