package dev.hotloop.framework;

import dev.hotloop.framework.logs.Logs;
import dev.hotloop.framework.settings.SettingsWatcher;
import dev.hotloop.host.Host;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The launcher's service for bundles. */
record HostService(StartedFeatures started, SettingsWatcher settings) implements Host {
    @Override
    public List<Host.Feature> features() {
        return started.list();
    }

    @Override
    public void startFeature(String name) {
        asBadInput(() -> started.start(List.of(name), List.of()));
    }

    @Override
    public void stopFeature(String name) {
        asBadInput(() -> started.stop(name));
    }

    @Override
    public Optional<Path> jar(String symbolicName) {
        return started.jar(symbolicName);
    }

    @Override
    public List<String> problems() {
        return settings.problems();
    }

    @Override
    public Map<String, String> logLevels() {
        return Logs.levels();
    }

    @Override
    public void setLogLevel(String logger, String level) {
        Logs.setLevel(logger, level);
    }

    /** Bundles cannot see the launcher's own exception. */
    private static void asBadInput(Runnable action) {
        try {
            action.run();
        } catch (HostException e) {
            throw new IllegalArgumentException(e.getMessage(), e);
        }
    }
}
