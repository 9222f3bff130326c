package dev.hotloop.runtime.internal.osgi;

import dev.hotloop.runtime.admin.HostInfo;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Logs each problem once when it has lasted, and once when it is over. Many pass within moments. For one thread. */
final class ProblemLog {
    private static final Logger LOG = LoggerFactory.getLogger(ProblemLog.class);
    private static final int LASTING = 4;

    private final Map<String, Integer> sightings = new HashMap<>();
    private boolean hadKubeconfig;

    void observe(HostInfo host) {
        hadKubeconfig |= !host.server().isEmpty();
        if (!hadKubeconfig) {
            // The launcher prints this problem as it exits, so logging it would repeat it.
            return;
        }
        List<String> problems = host.problems();
        sightings.forEach((problem, count) -> {
            if (count >= LASTING && !problems.contains(problem)) {
                LOG.info("No longer so: {}", problem);
            }
        });
        sightings.keySet().retainAll(problems);
        for (String problem : problems) {
            if (sightings.merge(problem, 1, (count, one) -> Math.min(LASTING + 1, count + one)) == LASTING) {
                LOG.warn("{}", problem);
            }
        }
    }
}
