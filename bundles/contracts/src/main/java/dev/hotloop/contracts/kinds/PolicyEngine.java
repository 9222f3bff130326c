package dev.hotloop.contracts.kinds;

import dev.hotloop.runtime.ApiKind;
import dev.hotloop.runtime.Meta;
import dev.hotloop.runtime.Resource;
import dev.hotloop.runtime.schema.Column;
import dev.hotloop.runtime.schema.NotRequired;
import dev.hotloop.runtime.schema.OmitEmpty;
import dev.hotloop.runtime.schema.OneOf;
import java.util.List;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** The component that evaluates market policies. */
@ApiKind(group = Groups.POLICY, plural = "policyengines", export = Exports.POLICY)
@Column(name = "Phase", path = ".status.phase")
@Column(name = "Ready", path = ".status.ready")
@Column(name = "Runs", path = ".status.activeRuns")
public record PolicyEngine(
        Meta metadata, @Nullable Spec spec, @Nullable Status status) implements Resource, PolicyEngineWithers {

    public static PolicyEngine of(Meta metadata, Spec spec) {
        return new PolicyEngine(metadata, spec, null);
    }

    /** What is asked for. */
    public record Spec(
            @OmitEmpty boolean suspend,
            @OmitEmpty boolean bundledActionsEnabled,
            @NotRequired JsonNode limits,
            @NotRequired JsonNode trust,
            @NotRequired JsonNode cache,
            @Nullable JsonNode sandbox)
            implements PolicyEngineSpecWithers {
        public static final Spec EMPTY = PolicyEngineSpecWithers.empty();

        public Spec {
            limits = Copies.orEmptyObject(limits);
            trust = Copies.orEmptyObject(trust);
            cache = Copies.orEmptyObject(cache);
            sandbox = Copies.ofTree(sandbox);
        }
    }

    /** What was last observed. */
    public record Status(
            @OneOf(Phase.class) @OmitEmpty @Nullable String phase,
            @OmitEmpty boolean ready,
            @OmitEmpty int activeRuns,
            List<Condition> conditions)
            implements PolicyEngineStatusWithers {
        public static final Status EMPTY = PolicyEngineStatusWithers.empty();

        public Status {
            conditions = List.copyOf(conditions);
        }
    }

    public static final class Phase {
        public static final String PENDING = "Pending";
        public static final String RUNNING = "Running";
        public static final String FAILED = "Failed";

        private Phase() {}
    }
}
