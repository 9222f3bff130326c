package dev.hotloop.runtime.internal.hosts;

import dev.hotloop.runtime.internal.hosts.Decisions.Wanted;
import dev.hotloop.runtime.internal.lifecycle.ServedVersions;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Which bundles this host may serve, given the jars that the hosts have agreed on. A host that had the wanted jars stays
 * eligible until others are wanted, so it keeps its work during a deploy whose outcome is not known yet. Callers take turns.
 */
final class Eligibility {
    /** A host that does not run one of these has not chosen its feature, and does not miss it. */
    private static final String SHIPPED = "dev.hotloop.";

    /**
     * @param eligible the bundles of which it has the wanted jars, or of which none are wanted
     * @param spare those that it serves only while no eligible host does
     * @param lacked by bundle, why it must not serve it. The host is not ready then.
     * @param open whether a bundle that starts later may serve before it is checked
     */
    record Verdict(Set<String> eligible, Set<String> spare, Map<String, String> lacked, boolean open) {}

    private final HomeJars home;
    /** What was wanted of each bundle when this host last had it; empty if nothing was. */
    private final Map<String, Optional<ServedVersions>> satisfied = new HashMap<>();

    Eligibility(HomeJars home) {
        this.home = home;
    }

    Verdict check(Map<String, ServedVersions> running, Map<String, Wanted> wanted) {
        satisfied.keySet().retainAll(running.keySet());
        running.forEach((bundle, build) -> {
            Optional<ServedVersions> required =
                    Optional.ofNullable(wanted.get(bundle)).map(Wanted::versions);
            if (required.map(build::equals).orElse(true) || required.equals(satisfied.get(bundle))) {
                satisfied.put(bundle, required);
            } else {
                satisfied.remove(bundle);
            }
        });
        Map<String, String> lacked = new TreeMap<>();
        boolean open = true;
        for (Map.Entry<String, Wanted> entry : wanted.entrySet()) {
            String bundle = entry.getKey();
            String version = entry.getValue().versions().main();
            ServedVersions build = running.get(bundle);
            if (build != null && build.main().equals(version)) {
                home.ran(bundle, version);
            } else if (!satisfied.containsKey(bundle) && !home.movedOnFrom(bundle, version)) {
                open = false;
                if (lacks(bundle, build, entry.getValue())) {
                    lacked.put(
                            bundle,
                            "This host does not serve " + bundle + ", because it lacks the wanted version " + version
                                    + ". Deploy that here or by a Release, or `undeploy " + bundle + "` to want none.");
                }
            }
        }
        Set<String> spare = new HashSet<>(running.keySet());
        spare.removeAll(satisfied.keySet());
        spare.removeAll(lacked.keySet());
        return new Verdict(Set.copyOf(satisfied.keySet()), spare, lacked, open);
    }

    /** If neither version was deployed, they are of two distributions, and an upgrade is under way. */
    private boolean lacks(String bundle, @Nullable ServedVersions build, Wanted wanted) {
        return build == null
                ? wanted.deployed() && !bundle.startsWith(SHIPPED)
                : wanted.deployed() || home.isDeployed(build.main());
    }

    static String problem(String bundle, ServedVersions wanted) {
        return "This host leaves " + bundle + " to the others, because it lacks the wanted version " + wanted.main()
                + (wanted.canary().isEmpty() ? "" : " with the canary " + wanted.canary() + " in " + wanted.canaryIn())
                + ". Deploy the same here.";
    }
}
