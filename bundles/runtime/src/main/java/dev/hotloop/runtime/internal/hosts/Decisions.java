package dev.hotloop.runtime.internal.hosts;

import dev.hotloop.runtime.Json;
import dev.hotloop.runtime.Workspaces;
import dev.hotloop.runtime.internal.lifecycle.ServedVersions;
import dev.hotloop.runtime.internal.routing.Disabled;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * What operators have decided, as it is stored.
 *
 * @param wanted by symbolic name, the jars that a bundle is to be served with
 */
record Decisions(Disabled disabled, Map<String, Wanted> wanted) {
    static final Decisions NONE = new Decisions(Disabled.NOTHING, Map.of());
    private static final int FORMAT = 1;

    /** @param deployed false if the main version is a distribution's, or if the entry does not say */
    record Wanted(ServedVersions versions, boolean deployed) {}

    Decisions {
        wanted = Map.copyOf(wanted);
    }

    /** @throws IllegalArgumentException saying what is wrong with the text */
    static Decisions parse(String text) {
        JsonNode json = checked(text);
        Map<String, Wanted> wanted = new TreeMap<>();
        json.path("wanted")
                .properties()
                .forEach(entry -> wanted.put(
                        entry.getKey(),
                        new Wanted(
                                new ServedVersions(
                                        entry.getValue().path("main").asString(""),
                                        entry.getValue().path("canary").asString(""),
                                        entry.getValue().path("canaryIn").asString("")),
                                entry.getValue().path("deployed").asBoolean(false))));
        return new Decisions(disabledIn(json), wanted);
    }

    /** @throws IllegalArgumentException if the text is not JSON of the known format */
    static JsonNode checked(String text) {
        JsonNode json;
        try {
            json = Json.parse(text);
        } catch (JacksonException e) {
            throw new IllegalArgumentException("it is not valid JSON", e);
        }
        if (json.path("format").asInt(0) != FORMAT) {
            throw new IllegalArgumentException(
                    "its format is not " + FORMAT + ", so a newer release may have written it");
        }
        return json;
    }

    static Disabled disabledIn(JsonNode json) {
        return new Disabled(patterns(json.path("bundles")), patterns(json.path("controllers")));
    }

    static ObjectNode tree(Disabled disabled) {
        return Json.object().set("bundles", tree(disabled.bundles())).set("controllers", tree(disabled.controllers()));
    }

    ObjectNode tree() {
        ObjectNode json = Json.object().put("format", FORMAT).setAll(tree(disabled));
        if (!wanted.isEmpty()) {
            ObjectNode builds = json.putObject("wanted");
            new TreeMap<>(wanted)
                    .forEach((name, build) -> builds.putObject(name)
                            .put("main", build.versions().main())
                            .put("canary", build.versions().canary())
                            .put("canaryIn", build.versions().canaryIn())
                            .put("deployed", build.deployed()));
        }
        return json;
    }

    Decisions with(Disabled changed) {
        return new Decisions(changed, wanted);
    }

    /** @param build null to leave it to each host */
    Decisions wanting(String symbolicName, @Nullable Wanted build) {
        Map<String, Wanted> changed = new TreeMap<>(wanted);
        changed.compute(symbolicName, (name, before) -> build);
        return new Decisions(disabled, changed);
    }

    private static Map<String, Workspaces> patterns(JsonNode entries) {
        Map<String, Workspaces> all = new TreeMap<>();
        for (Map.Entry<String, JsonNode> entry : entries.properties()) {
            if (!entry.getValue().isArray()) {
                throw new IllegalArgumentException("the entry " + entry.getKey() + " is no list of workspace patterns");
            }
            all.put(
                    entry.getKey(),
                    new Workspaces(entry.getValue()
                            .valueStream()
                            .map(pattern -> pattern.asString(""))
                            .toList()));
        }
        return all;
    }

    private static JsonNode tree(Map<String, Workspaces> entries) {
        ObjectNode json = Json.object();
        new TreeMap<>(entries).forEach((name, where) -> json.set(name, Json.tree(where.patterns())));
        return json;
    }
}
