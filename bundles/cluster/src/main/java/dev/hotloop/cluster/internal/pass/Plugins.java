package dev.hotloop.cluster.internal.pass;

import dev.hotloop.contracts.kinds.Cluster;
import dev.hotloop.contracts.kinds.Conditions;

/**
 * Which services of other bundles one pass over one Cluster can count on. The built-in behaviour must not stand in for a
 * service that is only away, because it would release nodes or pass members unchecked. So the Cluster's conditions
 * record that it depends on a service, which holds across a restart of the host too.
 *
 * @param passAbsent whether the Cluster's nodes may be those of another bundle's Pass, which is away
 */
public record Plugins(State demand, State probe, boolean passAbsent) {
    static final String DEMAND = "DemandAvailable";
    static final String PROBE = "ProbeAvailable";
    static final String PASS = "PassAvailable";

    public enum State {
        BUILT_IN,
        PUBLISHED,
        ABSENT
    }

    /** The values of the settings {@code demand} and {@code probe}. */
    enum Mode {
        AUTO,
        REQUIRED,
        DEFAULT
    }

    /**
     * What the host knows.
     *
     * @param probeUsed whether any Cluster was served with a Probe
     * @param otherPass whether another bundle's Pass was given this generation of the Cluster
     */
    public record Services(boolean demand, boolean probe, boolean probeUsed, boolean otherPass) {}

    public static Plugins of(ClusterSettings settings, Services services, Cluster cluster) {
        return new Plugins(
                state(settings.demand(), services.demand(), has(cluster, DEMAND)),
                state(settings.probe(), services.probe(), services.probeUsed() || has(cluster, PROBE)),
                !settings.onlyDefaultPass() && (services.otherPass() || has(cluster, PASS)));
    }

    /** Whether nodes above {@code spec.nodes} must stay. */
    boolean keepsSurplus() {
        return passAbsent && demand == State.BUILT_IN;
    }

    /** @param surplusKept whether nodes are being kept because of {@link #keepsSurplus} */
    StatusDraft report(StatusDraft before, boolean surplusKept) {
        StatusDraft report =
                report(before, DEMAND, demand, "The Demand service is away, so the number of nodes stays.", "demand");
        report = report(report, PROBE, probe, "The Probe service is away, so no member passes its probe.", "probe");
        return report(
                report,
                PASS,
                surplusKept ? State.ABSENT : State.BUILT_IN,
                "The Pass that served this Cluster is away, so nodes above spec.nodes stay.",
                "pass");
    }

    private static StatusDraft report(StatusDraft report, String type, State state, String problem, String setting) {
        return switch (state) {
            case BUILT_IN -> report.without(type);
            case PUBLISHED -> report.set(type, true, "Published", "");
            case ABSENT ->
                report.set(
                        type,
                        false,
                        "Absent",
                        problem + " An operator can start its bundle, or set " + setting + " = default in " + Config.PID
                                + ".");
        };
    }

    private static State state(Mode mode, boolean published, boolean usedBefore) {
        if (mode == Mode.DEFAULT) {
            return State.BUILT_IN;
        }
        if (published) {
            return State.PUBLISHED;
        }
        return mode == Mode.REQUIRED || usedBefore ? State.ABSENT : State.BUILT_IN;
    }

    private static boolean has(Cluster cluster, String type) {
        return Conditions.find(cluster.statusOrEmpty().conditions(), type).isPresent();
    }
}
