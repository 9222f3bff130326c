package dev.hotloop.contracts.kinds;

import com.fasterxml.jackson.annotation.JsonAnyGetter;
import com.fasterxml.jackson.annotation.JsonAnySetter;
import dev.hotloop.runtime.ApiKind;
import dev.hotloop.runtime.Meta;
import dev.hotloop.runtime.Resource;
import dev.hotloop.runtime.schema.Column;
import dev.hotloop.runtime.schema.OmitEmpty;
import dev.hotloop.runtime.schema.OneOf;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** A process that a host keeps running. */
@ApiKind(group = Groups.MAIN, plural = "hostprocesses", export = Exports.HOST_PROCESSES)
@Column(name = "Phase", path = ".status.phase")
@Column(name = "Unit", path = ".spec.unit")
@Column(name = "Message", path = ".status.message", wide = true)
public record HostProcess(
        Meta metadata, @Nullable Spec spec, @Nullable Status status) implements Resource, HostProcessWithers {

    public static HostProcess of(Meta metadata, Spec spec) {
        return new HostProcess(metadata, spec, null);
    }

    /**
     * The process to run.
     *
     * @param exec The program.
     * @param argv Its arguments.
     * @param env Its environment.
     * @param restartPolicy When to start it again after it ends.
     */
    public record Spec(
            String unit,
            @OneOf(Placement.class) String placement,
            @OmitEmpty @Nullable String slice,
            @OmitEmpty @Nullable String exec,
            List<String> argv,
            List<Env> env,
            List<String> after,
            List<String> wants,
            @OneOf(RestartPolicy.class) @OmitEmpty @Nullable String restartPolicy,
            @Nullable Stop stop,
            @OmitEmpty int fdStore,
            @JsonAnyGetter @JsonAnySetter Map<String, JsonNode> other)
            implements HostProcessSpecWithers {
        public static final Spec EMPTY = HostProcessSpecWithers.empty();

        public Spec {
            argv = List.copyOf(argv);
            env = List.copyOf(env);
            after = List.copyOf(after);
            wants = List.copyOf(wants);
            other = Copies.ofTrees(other);
        }

        public static Spec of(String unit, String placement) {
            return EMPTY.withUnit(unit).withPlacement(placement);
        }
    }

    public record Env(String name, String value) implements HostProcessEnvWithers {}

    public record Stop(
            @OmitEmpty @Nullable String signal, @OmitEmpty int graceSeconds) implements HostProcessStopWithers {
        public static final Stop EMPTY = HostProcessStopWithers.empty();
    }

    /** What was last observed. */
    public record Status(
            @OneOf(Phase.class) @OmitEmpty @Nullable String phase,
            @OmitEmpty long observedGeneration,
            @OmitEmpty @Nullable String message,
            List<Listener> listeners,
            @Nullable RuntimeState runtime,
            List<Condition> conditions,
            @JsonAnyGetter @JsonAnySetter Map<String, JsonNode> other)
            implements HostProcessStatusWithers {
        public static final Status EMPTY = HostProcessStatusWithers.empty();

        public Status {
            listeners = List.copyOf(listeners);
            conditions = List.copyOf(conditions);
            other = Copies.ofTrees(other);
        }
    }

    public record Listener(String name, String address) implements HostProcessListenerWithers {}

    public record RuntimeState(
            String backend,
            String unit,
            @OmitEmpty @Nullable String invocationID,
            @JsonAnyGetter @JsonAnySetter Map<String, JsonNode> other)
            implements HostProcessRuntimeStateWithers {
        public RuntimeState {
            other = Copies.ofTrees(other);
        }

        public static RuntimeState of(String backend, String unit) {
            return HostProcessRuntimeStateWithers.empty().withBackend(backend).withUnit(unit);
        }
    }

    public static final class Placement {
        public static final String SUPERVISOR = "supervisor";
        public static final String BOOTSTRAP = "bootstrap";

        private Placement() {}
    }

    public static final class Phase {
        public static final String PENDING = "Pending";
        public static final String STARTING = "Starting";
        public static final String RUNNING = "Running";
        public static final String STOPPING = "Stopping";
        public static final String STOPPED = "Stopped";
        public static final String FAILED = "Failed";
        public static final String LOST = "Lost";

        private Phase() {}
    }
}
