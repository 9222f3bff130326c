package dev.hotloop.deployer.internal;

import dev.hotloop.runtime.admin.Observer;
import dev.hotloop.runtime.admin.Run;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import org.osgi.framework.Bundle;

/** The probations under way, at most one for each bundle. Thread-safe. */
final class Probations implements Observer.Inline {
    private final HostServices services;
    private final Map<String, Probation> bySymbolicName = new ConcurrentHashMap<>();

    Probations(HostServices services) {
        this.services = services;
    }

    @Override
    public void reconciled(Run run) {
        bySymbolicName.values().forEach(probation -> probation.see(run));
    }

    /** Call this before the version gets work, so that its first runs are seen. */
    void begin(Bundle bundle) {
        DeployerConfig settings = services.settings();
        end(bundle.getSymbolicName());
        if (settings.probationSeconds() > 0) {
            bySymbolicName.put(
                    bundle.getSymbolicName(),
                    new Probation(
                            bundle.getBundleId(),
                            services.clock().instant().plusSeconds(settings.probationSeconds()),
                            settings.probationFailures(),
                            settings.probationPercent()));
        }
    }

    void end(String symbolicName) {
        bySymbolicName.remove(symbolicName);
    }

    Optional<Instant> endOf(String symbolicName) {
        return Optional.ofNullable(bySymbolicName.get(symbolicName)).map(Probation::ends);
    }

    /** Ends the probations that have failed or run out, and returns the reason for each bundle that has failed. */
    Map<String, String> judge() {
        Map<String, String> failed = new HashMap<>();
        Instant now = services.clock().instant();
        bySymbolicName.forEach((symbolicName, probation) -> {
            probation.verdict().ifPresent(reason -> failed.put(symbolicName, reason));
            if (failed.containsKey(symbolicName) || now.isAfter(probation.ends())) {
                end(symbolicName);
            }
        });
        return failed;
    }
}
