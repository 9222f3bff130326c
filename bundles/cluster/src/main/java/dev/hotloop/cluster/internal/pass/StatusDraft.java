package dev.hotloop.cluster.internal.pass;

import dev.hotloop.contracts.kinds.Cluster;
import dev.hotloop.contracts.kinds.Condition;
import dev.hotloop.contracts.kinds.Conditions;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;

/** A Cluster's status while a pass changes it. Immutable. */
record StatusDraft(Cluster.Status status, long generation, Instant now) {
    static final String READY = "Ready";
    static final String TENANT_PATH_SHUT = "TenantPathShut";
    static final String TEARDOWN_BLOCKED = "TeardownBlocked";
    static final String BACKOFF = "NodeProvisionBackoff";
    private static final List<String> OWN_CONDITIONS =
            List.of(READY, TENANT_PATH_SHUT, TEARDOWN_BLOCKED, BACKOFF, Plugins.DEMAND, Plugins.PROBE);

    static StatusDraft of(Cluster cluster, Instant now) {
        return new StatusDraft(cluster.statusOrEmpty(), cluster.metadata().generation(), now);
    }

    Optional<Condition> condition(String type) {
        return Conditions.find(status.conditions(), type);
    }

    boolean holds(String type) {
        return Conditions.isTrue(status.conditions(), type);
    }

    /** The reason of the Ready condition, or empty. */
    String reason() {
        return condition(READY).map(Condition::reason).orElse("");
    }

    /** When Ready last changed between true and false. */
    Instant readySince() {
        return condition(READY).map(Condition::lastTransitionTime).orElse(now);
    }

    StatusDraft with(UnaryOperator<Cluster.Status> change) {
        return new StatusDraft(change.apply(status), generation, now);
    }

    StatusDraft phase(String phase, String reason, String message) {
        return with(old -> old.withPhase(phase)).set(READY, phase.equals(Cluster.Phase.READY), reason, message);
    }

    StatusDraft set(String type, boolean holds, String reason, String message) {
        Condition condition = Condition.of(type, holds, reason, message).withObservedGeneration(generation);
        return with(old -> old.withConditions(Conditions.set(old.conditions(), condition, now)));
    }

    StatusDraft without(String type) {
        return with(old -> old.withConditions(Conditions.remove(old.conditions(), type)));
    }

    /** Whether somebody has taken the Cluster out of service for good, by writing its phase. */
    static boolean held(Cluster cluster) {
        return !cluster.metadata().deleting()
                && Cluster.Phase.DRAINING.equals(cluster.statusOrEmpty().phase());
    }

    /** The Cluster with this status, but with the {@code front}, conditions and hold that others have written since. */
    Cluster onto(Cluster latest) {
        if (held(latest)) {
            return latest;
        }
        List<Condition> conditions = latest.statusOrEmpty().conditions();
        for (String type : OWN_CONDITIONS) {
            conditions = put(conditions, type);
        }
        return latest.withStatus(
                status.withFront(latest.statusOrEmpty().front()).withConditions(conditions));
    }

    private List<Condition> put(List<Condition> conditions, String type) {
        Optional<Condition> own = condition(type);
        if (own.isEmpty()) {
            return Conditions.remove(conditions, type);
        }
        return Conditions.set(conditions, own.get(), now).stream()
                .map(each -> each.type().equals(type) ? own.get() : each)
                .toList();
    }
}
