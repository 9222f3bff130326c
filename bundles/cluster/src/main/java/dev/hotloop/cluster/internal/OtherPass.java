package dev.hotloop.cluster.internal;

import dev.hotloop.contracts.kinds.Cluster;
import dev.hotloop.contracts.kinds.Condition;
import dev.hotloop.contracts.kinds.Conditions;
import dev.hotloop.contracts.kinds.FieldManagers;
import dev.hotloop.runtime.Client;
import dev.hotloop.runtime.Result;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Keeps the default Pass away from a Cluster that another bundle's Pass serves, whose members, nodes and store it would
 * take for its own. The record is on the Cluster, because after a start of the host that bundle may come later than this
 * one. It is an annotation, because the status belongs to the Pass.
 */
final class OtherPass {
    static final String ANNOTATION = "hotloop.dev/other-pass";

    private static final String CONDITION = "PassAvailable";
    private static final String ABSENT =
            "The Pass that serves this Cluster is away, so nothing is changed. An operator can start its bundle, or set"
                    + " pass = default in hotloop.cluster.";

    private OtherPass() {}

    static boolean serves(Cluster cluster) {
        return cluster.metadata().annotation(ANNOTATION).isPresent();
    }

    /** Says in the Cluster's status why it waits. */
    static Result hold(Cluster cluster, Client home, Instant now) {
        Condition absent = Condition.of(CONDITION, false, "Absent", ABSENT)
                .withObservedGeneration(cluster.metadata().generation());
        editor(home).editStatus(cluster, latest -> with(latest, Conditions.set(conditions(latest), absent, now)));
        return Result.waiting(ABSENT);
    }

    /** Records which Pass is about to get the Cluster, and ends a hold. Returns the Cluster as it is then. */
    static Cluster record(Cluster cluster, boolean other, Client home) {
        Cluster recorded =
                serves(cluster) == other ? cluster : editor(home).edit(cluster, latest -> annotated(latest, other));
        return Conditions.find(conditions(recorded), CONDITION).isEmpty()
                ? recorded
                : editor(home)
                        .editStatus(recorded, latest -> with(latest, Conditions.remove(conditions(latest), CONDITION)));
    }

    private static Cluster annotated(Cluster cluster, boolean other) {
        Map<String, String> annotations = new HashMap<>(cluster.metadata().annotations());
        if (other) {
            annotations.put(ANNOTATION, "true");
        } else {
            annotations.remove(ANNOTATION);
        }
        return cluster.withMetadata(cluster.metadata().withAnnotations(annotations));
    }

    private static List<Condition> conditions(Cluster cluster) {
        return cluster.statusOrEmpty().conditions();
    }

    private static Cluster with(Cluster cluster, List<Condition> conditions) {
        return cluster.withStatus(cluster.statusOrEmpty().withConditions(conditions));
    }

    private static Client editor(Client home) {
        return home.editor(FieldManagers.CLUSTER_PROVIDER);
    }
}
