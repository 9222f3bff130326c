package dev.hotloop.runtime.internal.hosts;

import dev.hotloop.runtime.internal.lifecycle.ServedVersions;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;

/**
 * Which bundles this host may run, given the jars that the hosts have agreed on. A host that had the wanted jars stays
 * eligible until others are wanted, so it keeps its work during a deploy whose outcome is not known yet. For one thread.
 */
final class Eligibility {
    record Outcome(Set<String> eligible, List<String> problems) {}

    /** What was wanted of each bundle when this host last had it; empty if nothing was. */
    private final Map<String, Optional<ServedVersions>> satisfied = new HashMap<>();

    Outcome check(Map<String, ServedVersions> running, Map<String, ServedVersions> wanted) {
        satisfied.keySet().retainAll(running.keySet());
        Set<String> eligible = new TreeSet<>();
        running.forEach((bundle, build) -> {
            Optional<ServedVersions> required = Optional.ofNullable(wanted.get(bundle));
            if (required.map(build::equals).orElse(true) || required.equals(satisfied.get(bundle))) {
                satisfied.put(bundle, required);
                eligible.add(bundle);
            } else {
                satisfied.remove(bundle);
            }
        });
        List<String> problems = new ArrayList<>();
        for (String bundle : new TreeSet<>(wanted.keySet())) {
            ServedVersions build = wanted.get(bundle);
            if (build != null && !eligible.contains(bundle)) {
                problems.add("This host leaves " + bundle + " to the others, because it lacks the wanted version "
                        + build.main()
                        + (build.canary().isEmpty()
                                ? ""
                                : " with the canary " + build.canary() + " in " + build.canaryIn())
                        + ". Deploy the same here.");
            }
        }
        return new Outcome(eligible, problems);
    }
}
