package dev.hotloop.contracts.kinds;

import dev.hotloop.runtime.schema.OmitEmpty;
import dev.hotloop.runtime.schema.OneOf;
import java.util.List;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/**
 * The status of every root. Only a {@link MarketNetwork} has {@code bidderPdsUrl}, {@code network} and {@code apps};
 * only the others have {@code profile}, {@code did}, {@code store}, {@code quotas} and {@code market}.
 *
 * @param phase How far the deployment has come.
 * @param observedGeneration The generation that this status is about.
 * @param message Why it is in that phase.
 * @param components The state of each component.
 * @param did The DID of the account that it trades under.
 * @param componentSummary How many components are wanted, and how they stand.
 * @param componentOverrides The entries of spec.components, each with the component that it is for.
 * @param listeners The endpoints that the components report.
 */
public record RootStatus(
        @OneOf(Phase.class) @OmitEmpty @Nullable String phase,
        @OmitEmpty long observedGeneration,
        @OmitEmpty @Nullable String message,
        @Nullable AppliedSet appliedSet,
        List<ComponentEntry> components,
        @Nullable Summary componentSummary,
        List<OverrideEntry> componentOverrides,
        List<Listener> listeners,
        List<Condition> conditions,
        @Nullable JsonNode stateDir,
        @Nullable JsonNode gc,
        @Nullable JsonNode ttl,
        @OmitEmpty @Nullable String profile,
        @OmitEmpty @Nullable String did,
        @Nullable JsonNode store,
        @Nullable JsonNode quotas,
        @Nullable JsonNode market,
        @OmitEmpty @Nullable String bidderPdsUrl,
        @Nullable JsonNode network,
        @Nullable JsonNode apps)
        implements RootStatusWithers {
    public static final RootStatus EMPTY = RootStatusWithers.empty();

    public RootStatus {
        components = List.copyOf(components);
        componentOverrides = List.copyOf(componentOverrides);
        listeners = List.copyOf(listeners);
        conditions = List.copyOf(conditions);
        stateDir = Copies.ofTree(stateDir);
        gc = Copies.ofTree(gc);
        ttl = Copies.ofTree(ttl);
        store = Copies.ofTree(store);
        quotas = Copies.ofTree(quotas);
        market = Copies.ofTree(market);
        network = Copies.ofTree(network);
        apps = Copies.ofTree(apps);
    }

    public record AppliedSet(
            @OmitEmpty long generation, @OmitEmpty @Nullable String digest) implements RootStatusAppliedSetWithers {
        public static final AppliedSet EMPTY = RootStatusAppliedSetWithers.empty();
    }

    public record ComponentEntry(
            String kind,
            String name,
            String workspace,
            @OmitEmpty @Nullable String phase,
            boolean ready,
            @OmitEmpty boolean suspended,
            @OmitEmpty long observedGeneration,
            @OmitEmpty int restarts,
            @OmitEmpty @Nullable String message)
            implements RootStatusComponentEntryWithers {
        public static ComponentEntry of(String kind, String name, String workspace, boolean ready) {
            return RootStatusComponentEntryWithers.empty()
                    .withKind(kind)
                    .withName(name)
                    .withWorkspace(workspace)
                    .withReady(ready);
        }
    }

    public record Summary(long desired, long ready, long suspended, long notReady)
            implements RootStatusSummaryWithers {}

    public record OverrideEntry(
            String component,
            @OmitEmpty long generation,
            @OmitEmpty boolean suspend,
            @OmitEmpty @Nullable String restartPolicy,
            boolean applied,
            @OmitEmpty @Nullable String message)
            implements RootStatusOverrideEntryWithers {
        public static OverrideEntry of(String component, boolean applied) {
            return RootStatusOverrideEntryWithers.empty()
                    .withComponent(component)
                    .withApplied(applied);
        }
    }

    public record Listener(String component, String name, String kind, String address)
            implements RootStatusListenerWithers {}

    public static final class Phase {
        public static final String PENDING = "Pending";
        public static final String PROVISIONING = "Provisioning";
        public static final String READY = "Ready";
        public static final String DELETING = "Deleting";
        public static final String FAILED = "Failed";
        public static final String SUSPENDED = "Suspended";

        private Phase() {}
    }
}
