package dev.hotloop.runtime.internal.hosts;

import dev.hotloop.runtime.internal.lifecycle.ServedVersions;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * Of which bundles this host has the jars that the hosts have agreed on. A host that had the wanted jars stays eligible
 * until others are wanted, so it keeps its work during a deploy whose outcome is not known yet. For one thread.
 */
final class Eligibility {
    /** What was wanted of each bundle when this host last had it; empty if nothing was. */
    private final Map<String, Optional<ServedVersions>> satisfied = new HashMap<>();

    Set<String> check(Map<String, ServedVersions> running, Map<String, ServedVersions> wanted) {
        satisfied.keySet().retainAll(running.keySet());
        running.forEach((bundle, build) -> {
            Optional<ServedVersions> required = Optional.ofNullable(wanted.get(bundle));
            if (required.map(build::equals).orElse(true) || required.equals(satisfied.get(bundle))) {
                satisfied.put(bundle, required);
            } else {
                satisfied.remove(bundle);
            }
        });
        return Set.copyOf(satisfied.keySet());
    }

    static String problem(String bundle, ServedVersions wanted) {
        return "This host leaves " + bundle + " to the others, because it lacks the wanted version " + wanted.main()
                + (wanted.canary().isEmpty() ? "" : " with the canary " + wanted.canary() + " in " + wanted.canaryIn())
                + ". Deploy the same here.";
    }
}
