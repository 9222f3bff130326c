package dev.hotloop.cluster.internal.pass;

import dev.hotloop.contracts.kinds.Cluster;
import dev.hotloop.contracts.kinds.Conditions;

/**
 * Which services of other bundles one pass over one Cluster can count on. The built-in behaviour must not stand in for a
 * service that is only away, because it would release nodes or pass members unchecked. So the Cluster's conditions
 * record that it depends on a service, which holds across a restart of the host too.
 */
public record Plugins(State demand, State probe) {
    static final String DEMAND = "DemandAvailable";
    static final String PROBE = "ProbeAvailable";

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
     */
    public record Services(boolean demand, boolean probe, boolean probeUsed) {}

    public static Plugins of(ClusterSettings settings, Services services, Cluster cluster) {
        return new Plugins(
                state(settings.demand(), services.demand(), has(cluster, DEMAND)),
                state(settings.probe(), services.probe(), services.probeUsed() || has(cluster, PROBE)));
    }

    StatusDraft report(StatusDraft before) {
        StatusDraft report =
                report(before, DEMAND, demand, "The Demand service is away, so the number of nodes stays.", "demand");
        return report(report, PROBE, probe, "The Probe service is away, so no member passes its probe.", "probe");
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
                        problem + " An operator can start its bundle, or set " + setting + " = default in "
                                + ClusterConfig.PID + ".");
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
