package dev.hotloop.deployer.internal;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.hotloop.runtime.Workspaces;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/**
 * A Release, as it is read. The installer's {@code releases.yaml} describes the fields.
 *
 * @param created by the server's clock, in a form that sorts
 */
record Release(String name, String uid, String created, long generation, Spec spec, Status status) {
    /** Where a jar is, and its hash in lower-case hex. */
    record Artifact(String source, String sha256) {
        static Artifact of(JsonNode json) {
            return new Artifact(
                    text(json, "source"),
                    text(json, "sha256").toLowerCase(Locale.ROOT).replace("sha256:", ""));
        }
    }

    /** @param canary empty for every workspace */
    record Spec(Artifact jar, List<String> canary, boolean paused, boolean atOnce, boolean allowDeletes) {}

    /** Of all hosts together. The names are stored. */
    enum Phase {
        /** Nothing changes until every host has the jar. */
        Pending,
        Rolling,
        Probation,
        Released,
        Canary,
        Failed;

        /** Whether the jar has passed its waves on every host. */
        boolean serves() {
            return this == Probation || this == Released || this == Canary;
        }
    }

    /** Of one host, in the order in which they explain why a Release is not ready. The names are stored. */
    enum State {
        Failed,
        Conflict,
        SourceNotAllowed,
        FetchFailed,
        Fetching,
        Fetched,
        Rolling,
        Probation,
        Done,
        /** Another host has failed. */
        Stopped;

        boolean serves() {
            return this == Probation || this == Done;
        }
    }

    record Host(String name, String lease, String version, State state, int wave, int waves, String message) {}

    record Condition(
            String type,
            String status,
            String reason,
            String message,
            long observedGeneration,
            String lastTransitionTime) {}

    @JsonInclude(JsonInclude.Include.NON_NULL)
    record Status(
            long observedGeneration,
            long attempt,
            int restarts,
            Phase phase,
            String bundle,
            String version,
            int wave,
            int waves,
            Artifact target,
            List<String> canary,
            @Nullable Artifact current,
            @Nullable Artifact previous,
            List<Host> hosts,
            List<Condition> conditions) {

        Workspaces where() {
            return canary.isEmpty() ? Workspaces.ALL : new Workspaces(canary);
        }

        Optional<Condition> condition(String type) {
            return conditions.stream()
                    .filter(condition -> condition.type().equals(type))
                    .findAny();
        }
    }

    static Release of(JsonNode json) {
        JsonNode metadata = json.path("metadata");
        JsonNode spec = json.path("spec");
        List<String> canary = texts(spec.path("canary"));
        return new Release(
                text(metadata, "name"),
                text(metadata, "uid"),
                text(metadata, "creationTimestamp"),
                metadata.path("generation").asLong(1),
                new Spec(
                        Artifact.of(spec),
                        canary.contains("*") ? List.of() : canary,
                        spec.path("paused").asBoolean(false),
                        spec.path("atOnce").asBoolean(false),
                        spec.path("allowDeletes").asBoolean(false)),
                status(json.path("status")));
    }

    Release with(Status changed) {
        return new Release(name, uid, created, generation, spec, changed);
    }

    /** Whether it has begun to change what its bundle runs, and has not taken all of that back. */
    boolean governs() {
        return status.current() != null || (status.phase() != Phase.Pending && status.phase() != Phase.Failed);
    }

    /** The name under which the history records this attempt, and no other. */
    String caller() {
        return "release/" + name + "#" + status.attempt() + "." + uid.replaceFirst("-.*", "");
    }

    private static Status status(JsonNode json) {
        return new Status(
                json.path("observedGeneration").asLong(0),
                json.path("attempt").asLong(0),
                json.path("restarts").asInt(0),
                Phase.valueOf(json.path("phase").asString(Phase.Pending.name())),
                text(json, "bundle"),
                text(json, "version"),
                json.path("wave").asInt(0),
                json.path("waves").asInt(0),
                Artifact.of(json.path("target")),
                texts(json.path("canary")),
                json.has("current") ? Artifact.of(json.path("current")) : null,
                json.has("previous") ? Artifact.of(json.path("previous")) : null,
                json.path("hosts").valueStream().map(Release::host).toList(),
                json.path("conditions").valueStream().map(Release::condition).toList());
    }

    private static Host host(JsonNode json) {
        return new Host(
                text(json, "name"),
                text(json, "lease"),
                text(json, "version"),
                State.valueOf(text(json, "state")),
                json.path("wave").asInt(0),
                json.path("waves").asInt(0),
                text(json, "message"));
    }

    private static Condition condition(JsonNode json) {
        return new Condition(
                text(json, "type"),
                text(json, "status"),
                text(json, "reason"),
                text(json, "message"),
                json.path("observedGeneration").asLong(0),
                text(json, "lastTransitionTime"));
    }

    private static String text(JsonNode json, String field) {
        return json.path(field).asString("");
    }

    private static List<String> texts(JsonNode array) {
        return array.valueStream().map(JsonNode::asString).toList();
    }
}
