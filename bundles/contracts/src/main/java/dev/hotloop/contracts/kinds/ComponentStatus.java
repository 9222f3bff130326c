package dev.hotloop.contracts.kinds;

import dev.hotloop.runtime.schema.OmitEmpty;
import dev.hotloop.runtime.schema.OneOf;
import java.util.List;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/**
 * The status of every {@link ComponentResource}. Only a {@link Bidder} has {@code guestNetwork}.
 *
 * @param observedGeneration The generation of the spec that this status is of.
 * @param endpoints Where the component listens.
 * @param restarts How often its process was started again.
 */
public record ComponentStatus(
        @OneOf(Phase.class) @OmitEmpty @Nullable String phase,
        boolean ready,
        @OmitEmpty long observedGeneration,
        @OmitEmpty @Nullable String endpoint,
        List<Endpoint> endpoints,
        @OmitEmpty @Nullable String message,
        @OmitEmpty int restarts,
        @OmitEmpty @Nullable String startedAt,
        List<Condition> conditions,
        @Nullable JsonNode guestNetwork)
        implements ComponentStatusWithers {
    public static final ComponentStatus EMPTY = ComponentStatusWithers.empty();

    public ComponentStatus {
        endpoints = List.copyOf(endpoints);
        conditions = List.copyOf(conditions);
        guestNetwork = Copies.ofTree(guestNetwork);
    }

    public static ComponentStatus of(boolean ready) {
        return EMPTY.withReady(ready);
    }

    public record Endpoint(
            String name,
            @OmitEmpty @Nullable String url,
            @OmitEmpty @Nullable String address,
            @OmitEmpty @Nullable String protocol)
            implements ComponentStatusEndpointWithers {
        public static Endpoint of(String name) {
            return ComponentStatusEndpointWithers.empty().withName(name);
        }
    }

    public static final class Phase {
        public static final String PENDING = "Pending";
        public static final String STARTING = "Starting";
        public static final String RUNNING = "Running";
        public static final String READY = "Ready";
        public static final String FAILED = "Failed";
        public static final String STOPPING = "Stopping";
        public static final String SUSPENDED = "Suspended";

        private Phase() {}
    }
}
