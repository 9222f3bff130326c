package dev.hotloop.compose.internal.roots;

import static java.util.Objects.requireNonNullElse;

import dev.hotloop.contracts.compose.ComponentView;
import dev.hotloop.contracts.compose.Desired;
import dev.hotloop.contracts.kinds.ComponentStatus;
import dev.hotloop.contracts.kinds.Condition;
import dev.hotloop.contracts.kinds.Conditions;
import dev.hotloop.contracts.kinds.MarketIdentity;
import dev.hotloop.contracts.kinds.Names;
import dev.hotloop.contracts.kinds.RootResource;
import dev.hotloop.contracts.kinds.RootStatus;
import dev.hotloop.contracts.kinds.RootStatus.Phase;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Works out a root's status. It is always whole, whatever the pass did, and equal for equal facts, so that a settled
 * root is never written. Fields that others own are left out.
 */
final class StatusBuilder {
    private static final String OVERRIDES_VALID = "ComponentOverridesValid";
    private static final String LIMITS_ENFORCED = "LimitsEnforced";
    private static final String FIELDS_IGNORED = "FieldsIgnored";

    private final RootResource root;
    private final Plan plan;
    private final List<ComponentView> children;
    private final Map<String, ComponentView> byKey = new HashMap<>();
    private final SortedMap<String, Readiness> readiness = new TreeMap<>();
    private final Map<String, List<String>> reverted;
    private final Optional<Condition> stateDirs;
    private final Instant now;

    /**
     * @param children sorted by kind and name
     * @param reverted the fields that this pass reverted, by child
     * @param stateDirs from {@link StateDirs#condition}
     */
    StatusBuilder(
            RootResource root,
            Plan plan,
            List<ComponentView> children,
            Map<String, List<String>> reverted,
            Optional<Condition> stateDirs,
            Instant now) {
        this.root = root;
        this.plan = plan;
        this.children = children;
        this.reverted = reverted;
        this.stateDirs = stateDirs;
        this.now = now;
        children.forEach(child -> byKey.put(child.key(), child));
        if (plan instanceof Plan.Valid valid) {
            for (Desired desired : valid.components()) {
                ComponentView found = byKey.get(desired.key());
                // A suspended root creates nothing, so it does not wait for what is missing.
                if (!desired.type().exposes()
                        && (found != null || !root.specOrEmpty().suspend())) {
                    readiness.put(desired.key(), Readiness.of(desired, found));
                }
            }
        }
    }

    /** The status after a pass that applied everything. */
    RootStatus applied() {
        if (root.specOrEmpty().suspend()) {
            return in(Phase.SUSPENDED, "Nothing is created or pruned while spec.suspend is set.");
        }
        String message = Stream.concat(
                        allReady() ? Stream.<String>empty() : Stream.of(awaited()),
                        identity().flatMap(SignIn::pending).stream())
                .collect(Collectors.joining(" "));
        return in(message.isEmpty() ? Phase.READY : Phase.PROVISIONING, message);
    }

    RootStatus in(String phase, String message) {
        return RootStatus.EMPTY
                .withObservedGeneration(root.metadata().generation())
                .withPhase(phase)
                .withMessage(message)
                .withProfile(root.specOrEmpty().profile())
                .withDid(did())
                .withComponents(components())
                .withComponentSummary(new RootStatus.Summary(
                        readiness.size(),
                        keys(Readiness.READY).size(),
                        keys(Readiness.SUSPENDED).size(),
                        keys(Readiness.NOT_READY).size()))
                .withComponentOverrides(overrides())
                .withListeners(listeners())
                .withConditions(conditions());
    }

    private boolean allReady() {
        return !readiness.isEmpty() && !readiness.containsValue(Readiness.NOT_READY);
    }

    private String awaited() {
        return readiness.isEmpty()
                ? "The recipe gives no component."
                : "Waiting for " + String.join(", ", keys(Readiness.NOT_READY)) + ".";
    }

    private List<String> keys(Readiness wanted) {
        return readiness.keySet().stream()
                .filter(key -> readiness.get(key) == wanted)
                .toList();
    }

    private Optional<MarketIdentity.Status> identity() {
        return plan instanceof Plan.Valid valid ? valid.identity() : Optional.empty();
    }

    private @Nullable String did() {
        String did = identity().map(MarketIdentity.Status::did).orElse(null);
        return did == null || did.isEmpty() ? root.statusOrEmpty().did() : did;
    }

    private List<RootStatus.ComponentEntry> components() {
        return children.stream()
                .filter(child -> !child.type().exposes())
                .map(child -> RootStatus.ComponentEntry.of(
                                child.type().kindName(), child.name(), child.workspace(), child.ready())
                        .withPhase(child.status().phase())
                        .withSuspended(readiness.get(child.key()) == Readiness.SUSPENDED)
                        .withObservedGeneration(child.status().observedGeneration())
                        .withRestarts(child.status().restarts())
                        .withMessage(child.status().message()))
                .toList();
    }

    private List<RootStatus.Listener> listeners() {
        List<RootStatus.Listener> all = new ArrayList<>();
        for (ComponentView child : children) {
            for (ComponentStatus.Endpoint endpoint : child.status().endpoints()) {
                String address = requireNonNullElse(endpoint.address(), "");
                all.add(new RootStatus.Listener(
                        child.name(),
                        requireNonNullElse(endpoint.name(), ""),
                        requireNonNullElse(endpoint.protocol(), ""),
                        address.isEmpty() ? requireNonNullElse(endpoint.url(), "") : address));
            }
        }
        all.sort(Comparator.comparing(RootStatus.Listener::component).thenComparing(RootStatus.Listener::name));
        return all;
    }

    private List<RootStatus.OverrideEntry> overrides() {
        List<RootStatus.OverrideEntry> all = new ArrayList<>();
        if (plan instanceof Plan.Valid valid) {
            valid.overrides()
                    .forEach((key, override) -> all.add(RootStatus.OverrideEntry.of(key, byKey.containsKey(key))
                            .withGeneration(root.metadata().generation())
                            .withSuspend(Boolean.TRUE.equals(override.suspend()))
                            .withRestartPolicy(override.restartPolicy())));
        }
        return all;
    }

    private List<Condition> conditions() {
        List<Condition> before = root.statusOrEmpty().conditions();
        List<Condition> fresh = new ArrayList<>();
        fresh.add(Condition.of(
                "ComponentsReady",
                allReady(),
                allReady() ? "Ready" : "Waiting",
                String.join("; ", keys(Readiness.NOT_READY))));
        List<String> suspended = keys(Readiness.SUSPENDED);
        fresh.add(Condition.of(
                "ComponentSuspended",
                !suspended.isEmpty(),
                suspended.isEmpty() ? "NotSuspended" : "Suspended",
                String.join("; ", suspended)));
        boolean suspend = root.specOrEmpty().suspend();
        fresh.add(Condition.of("Suspended", suspend, suspend ? "ParticipationSuspended" : "Active", ""));
        fresh.addAll(overrideConditions());
        fresh.add(Drift.next(before, reverted, this::stillWanted, now));
        stateDirs.ifPresent(fresh::add);
        if (plan instanceof Plan.Valid valid && !valid.ignoredFields().isEmpty()) {
            String message = "These fields have no effect: " + String.join(", ", valid.ignoredFields()) + ".";
            fresh.add(Condition.of(FIELDS_IGNORED, true, "NotSupported", message));
        }

        List<Condition> all = before;
        for (String sometimes : Set.of(OVERRIDES_VALID, LIMITS_ENFORCED, FIELDS_IGNORED, StateDirs.CONDITION)) {
            if (Conditions.find(fresh, sometimes).isEmpty()) {
                all = Conditions.remove(all, sometimes);
            }
        }
        for (Condition condition : fresh) {
            all = Conditions.set(
                    all, condition.withObservedGeneration(root.metadata().generation()), now);
        }
        return all;
    }

    private List<Condition> overrideConditions() {
        if (plan instanceof Plan.BadOverride bad) {
            return List.of(Condition.of(OVERRIDES_VALID, false, bad.reason(), bad.problem()));
        }
        if (!(plan instanceof Plan.Valid valid)) {
            return List.of();
        }
        Condition applied = Condition.of(OVERRIDES_VALID, true, "OverridesApplied", "");
        List<String> limited = valid.overrides().entrySet().stream()
                .filter(each -> each.getValue().limits() != null)
                .map(Map.Entry::getKey)
                .toList();
        if (limited.isEmpty()) {
            return List.of(applied);
        }
        String message = "Limits are passed on to " + String.join(", ", limited) + ", but nothing enforces them.";
        return List.of(applied, Condition.of(LIMITS_ENFORCED, false, "ComponentLimitsNotEnforced", message));
    }

    private boolean stillWanted(String key) {
        return !(plan instanceof Plan.Valid valid)
                || valid.keys().contains(key)
                || valid.support().stream()
                        .anyMatch(object ->
                                key.equals(Names.componentKey(object.kind().name(), object.name())));
    }
}
