package dev.hotloop.observability.internal;

import dev.hotloop.runtime.Request;
import dev.hotloop.runtime.admin.Admin;
import dev.hotloop.runtime.admin.KeyInfo;
import dev.hotloop.runtime.admin.Run;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** The objects that failed last, so that the page need not go through whole queues to find them. Thread-safe. */
final class Suspects {
    static final int REMEMBERED = 200;

    private record Suspect(String controller, Request object) {}

    /** Oldest first. Guarded by this. */
    private final Set<Suspect> suspects = new LinkedHashSet<>();

    synchronized void add(Run run) {
        Suspect suspect = new Suspect(run.controller(), run.object());
        suspects.remove(suspect);
        suspects.add(suspect);
        if (suspects.size() > REMEMBERED) {
            suspects.remove(suspects.iterator().next());
        }
    }

    /** Those that still fail, the latest first. */
    List<KeyInfo> failing(Admin admin, int limit) {
        List<Suspect> latest;
        synchronized (this) {
            latest = new ArrayList<>(suspects);
        }
        Collections.reverse(latest);
        return latest.stream()
                .flatMap(suspect -> why(admin, suspect))
                .filter(key -> key.failures() > 0)
                .limit(limit)
                .toList();
    }

    private static Stream<KeyInfo> why(Admin admin, Suspect suspect) {
        try {
            // A bundle of the same name would bring its other controllers along.
            return admin.why(suspect.controller, suspect.object).stream()
                    .filter(key -> key.controller().equals(suspect.controller));
        } catch (IllegalArgumentException uninstalled) {
            return Stream.empty();
        }
    }
}
