package dev.hotloop.deployer.internal;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonSetter;
import com.fasterxml.jackson.annotation.Nulls;
import dev.hotloop.runtime.Workspaces;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.DeserializationFeature;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/**
 * A Release, as it is read. The installer's {@code releases.yaml} describes the fields.
 *
 * @param created by the server's clock, in a form that sorts
 */
record Release(String name, String uid, String created, long generation, Spec spec, Status status) {
    /** Reads what is absent as empty or zero. */
    private static final JsonMapper MAPPER = JsonMapper.builder()
            .disable(DeserializationFeature.FAIL_ON_NULL_FOR_PRIMITIVES)
            .withConfigOverride(
                    String.class, type -> type.setNullHandling(JsonSetter.Value.forValueNulls(Nulls.AS_EMPTY)))
            .withConfigOverride(
                    List.class, type -> type.setNullHandling(JsonSetter.Value.forValueNulls(Nulls.AS_EMPTY)))
            .build();

    /** Where a jar is, and its hash in lower-case hex. */
    record Artifact(String source, String sha256) {
        Artifact {
            sha256 = sha256.toLowerCase(Locale.ROOT).replace("sha256:", "");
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

        Status {
            phase = Objects.requireNonNullElse(phase, Phase.Pending);
            target = Objects.requireNonNullElse(target, new Artifact("", ""));
        }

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
        List<String> canary =
                spec.path("canary").valueStream().map(JsonNode::asString).toList();
        return new Release(
                metadata.path("name").asString(""),
                metadata.path("uid").asString(""),
                metadata.path("creationTimestamp").asString(""),
                metadata.path("generation").asLong(1),
                new Spec(
                        MAPPER.treeToValue(spec, Artifact.class),
                        canary.contains("*") ? List.of() : canary,
                        spec.path("paused").asBoolean(false),
                        spec.path("atOnce").asBoolean(false),
                        spec.path("allowDeletes").asBoolean(false)),
                MAPPER.treeToValue(json.has("status") ? json.get("status") : MAPPER.createObjectNode(), Status.class));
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
}
