package dev.hotloop.install;

import java.util.List;
import tools.jackson.databind.JsonNode;

/** Refuses the changes of a schema after which the stored objects could no longer be read. */
final class Upgrades {
    private Upgrades() {}

    /** Takes the specs of two APIResourceSchemas, or of two CRDs. */
    static void check(JsonNode installed, JsonNode wanted) {
        if (!installed.path("scope").equals(wanted.path("scope"))
                || !installed.at("/names/kind").equals(wanted.at("/names/kind"))
                || !versions(wanted).containsAll(versions(installed))) {
            throw new InstallException("nothing was changed, because "
                    + installed.at("/names/plural").asString() + "."
                    + installed.path("group").asString() + " is installed as " + describe(installed) + ", and as "
                    + describe(wanted) + " its objects would be lost; undo that change, or use a new plural or group");
        }
    }

    private static List<String> versions(JsonNode spec) {
        return spec.path("versions")
                .valueStream()
                .map(version -> version.path("name").asString())
                .toList();
    }

    private static String describe(JsonNode spec) {
        return spec.at("/names/kind").asString() + " " + String.join(", ", versions(spec)) + " with scope "
                + spec.path("scope").asString();
    }
}
