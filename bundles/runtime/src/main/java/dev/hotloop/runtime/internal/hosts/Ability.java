package dev.hotloop.runtime.internal.hosts;

import dev.hotloop.runtime.internal.slot.Reports.Build;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;

/**
 * Which bundles this host may run, given the jars that the hosts have agreed on. A host that had the wanted jars stays
 * able until others are wanted, so a deploy on it does not send the work away before its outcome is known. For one thread.
 */
final class Ability {
    record Verdict(Set<String> able, List<String> complaints) {}

    /** What was wanted of each bundle when this host last had it; empty if nothing was. */
    private final Map<String, Optional<Build>> satisfied = new HashMap<>();

    Verdict judge(Map<String, Build> running, Map<String, Build> wanted) {
        satisfied.keySet().retainAll(running.keySet());
        Set<String> able = new TreeSet<>();
        running.forEach((bundle, build) -> {
            Optional<Build> demand = Optional.ofNullable(wanted.get(bundle));
            if (demand.map(build::equals).orElse(true) || demand.equals(satisfied.get(bundle))) {
                satisfied.put(bundle, demand);
                able.add(bundle);
            } else {
                satisfied.remove(bundle);
            }
        });
        List<String> complaints = new ArrayList<>();
        for (String bundle : new TreeSet<>(wanted.keySet())) {
            Build build = wanted.get(bundle);
            if (build != null && !able.contains(bundle)) {
                complaints.add("This host leaves " + bundle + " to the others, because it lacks the wanted version "
                        + build.main()
                        + (build.canary().isEmpty()
                                ? ""
                                : " with the canary " + build.canary() + " in " + build.canaryIn())
                        + ". Deploy the same here.");
            }
        }
        return new Verdict(able, complaints);
    }
}
