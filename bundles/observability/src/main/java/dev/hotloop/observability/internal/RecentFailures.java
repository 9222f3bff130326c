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
final class RecentFailures {
    static final int REMEMBERED = 200;

    private record Failure(String controller, Request object) {}

    /** Oldest first. Guarded by this. */
    private final Set<Failure> failures = new LinkedHashSet<>();

    synchronized void add(Run run) {
        Failure failure = new Failure(run.controller(), run.object());
        failures.remove(failure);
        failures.add(failure);
        if (failures.size() > REMEMBERED) {
            failures.remove(failures.iterator().next());
        }
    }

    /** Those that still fail, the latest first. */
    List<KeyInfo> failing(Admin admin, int limit) {
        List<Failure> latest;
        synchronized (this) {
            latest = new ArrayList<>(failures);
        }
        Collections.reverse(latest);
        return latest.stream()
                .flatMap(failure -> why(admin, failure))
                .filter(key -> key.failures() > 0)
                .limit(limit)
                .toList();
    }

    private static Stream<KeyInfo> why(Admin admin, Failure failure) {
        try {
            // If a bundle has the controller's name, its other controllers are listed too.
            return admin.why(failure.controller, failure.object).stream()
                    .filter(key -> key.controller().equals(failure.controller));
        } catch (IllegalArgumentException uninstalled) {
            return Stream.empty();
        }
    }
}
