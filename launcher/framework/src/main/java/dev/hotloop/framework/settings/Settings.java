package dev.hotloop.framework.settings;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.osgi.framework.BundleContext;
import org.osgi.framework.BundleEvent;
import org.osgi.framework.FrameworkUtil;
import org.osgi.framework.SynchronousBundleListener;
import org.osgi.service.cm.Configuration;
import org.osgi.service.cm.ConfigurationAdmin;
import org.osgi.util.tracker.ServiceTracker;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Keeps Config Admin equal to the features' configurations with the files in {@code etc/} laid over them. Thread-safe.
 *
 * <p>A bundle's files are checked and applied when it is installed, so its components never see an unchecked value. The
 * folder is polled, since file events miss the way in which Kubernetes replaces a mounted ConfigMap. A change counts
 * once two polls agree on it, so a file that an editor has emptied in order to write it is not taken for an empty one.
 */
public final class Settings implements AutoCloseable {
    private static final Logger log = LoggerFactory.getLogger(Settings.class);
    private static final long POLL_MILLIS = 400;

    /** Lets every version of a bundle that is installed side by side read the configuration. */
    private static final String ANY_LOCATION = "?";

    private final Path etc;
    private final Schemas schemas = new Schemas();
    private final ServiceTracker<ConfigurationAdmin, ConfigurationAdmin> admin;
    private final ScheduledExecutorService poller = Executors.newSingleThreadScheduledExecutor(task -> {
        Thread thread = new Thread(task, "hotloop-settings");
        thread.setDaemon(true);
        return thread;
    });

    // All that follows is guarded by this object's lock.
    private final LastGood lastGood;
    private final Map<String, Map<String, Object>> defaults = new HashMap<>();
    private final Map<String, Map<String, Object>> applied = new HashMap<>();
    private EtcFolder folder;
    private EtcFolder lastPoll;
    private List<String> problems = List.of();
    private boolean allBundlesAreIn;

    private Settings(Path etc, Path store, BundleContext system) {
        this.etc = etc;
        this.admin = new ServiceTracker<>(system, ConfigurationAdmin.class, null);
        this.lastGood = new LastGood(store);
        this.folder = EtcFolder.read(etc, Map.of());
        this.lastPoll = folder;
    }

    /**
     * Begins to serve a framework that has no bundles yet.
     *
     * @param store where the last good values are kept
     */
    public static Settings watch(Path etc, Path store, BundleContext system) {
        Settings settings = new Settings(etc, store, system);
        settings.admin.open();
        system.addBundleListener((SynchronousBundleListener) settings::bundleChanged);
        var unused =
                settings.poller.scheduleWithFixedDelay(settings::poll, POLL_MILLIS, POLL_MILLIS, TimeUnit.MILLISECONDS);
        return settings;
    }

    /** Sets values that hold where no file says otherwise. They are passed on unchecked. */
    public synchronized void addDefaults(String pid, Map<String, ?> values) {
        defaults.computeIfAbsent(pid, unused -> new HashMap<>()).putAll(values);
        apply();
    }

    /** From now on, a file that no bundle reads is a problem. */
    public synchronized void allBundlesAreIn() {
        allBundlesAreIn = true;
        apply();
    }

    /** What is wrong now, each in one line. Each is also logged when it first appears. */
    public synchronized List<String> problems() {
        return problems;
    }

    @Override
    public void close() {
        poller.shutdown();
        synchronized (this) {
            admin.close();
        }
    }

    private void bundleChanged(BundleEvent event) {
        switch (event.getType()) {
            case BundleEvent.INSTALLED, BundleEvent.UPDATED -> schemas.read(event.getBundle());
            case BundleEvent.UNINSTALLED -> schemas.forget(event.getBundle());
            case BundleEvent.STARTED -> {} // It may be Config Admin.
            default -> {
                return;
            }
        }
        apply();
    }

    private synchronized void poll() {
        try {
            EtcFolder seen = EtcFolder.read(etc, folder.texts());
            if (seen.equals(lastPoll) && !seen.equals(folder)) {
                folder = seen;
                apply();
            }
            lastPoll = seen;
        } catch (RuntimeException e) {
            // An exception that escaped would end the polling for good.
            log.error("cannot apply the settings in {}", etc, e);
        }
    }

    private synchronized void apply() {
        ConfigurationAdmin service = admin.getService();
        if (service == null) {
            return;
        }
        Map<String, Schema> known = schemas.byPid();
        List<String> found = new ArrayList<>(folder.problems());
        Map<String, Map<String, Object>> wanted = new HashMap<>();
        applied.keySet().forEach(pid -> wanted.put(pid, newValues()));
        defaults.forEach((pid, values) ->
                wanted.computeIfAbsent(pid, unused -> newValues()).putAll(values));
        folder.texts().forEach((pid, text) -> {
            Schema schema = known.get(pid);
            Reading reading = Reading.of(SettingsFile.parse(text), schema, lastGood.of(pid));
            wanted.computeIfAbsent(pid, unused -> newValues()).putAll(reading.typed(schema));
            if (schema != null) {
                lastGood.keep(pid, reading.values());
            } else if (allBundlesAreIn) {
                unread(pid, known.keySet()).ifPresent(found::add);
            }
            reading.problems()
                    .forEach(problem -> found.add(fileName(pid) + ":" + problem + " (the last good values stay)"));
        });
        if (folder.problems().isEmpty()) {
            lastGood.forgetAllBut(folder.texts().keySet());
        }
        wanted.forEach((pid, values) -> write(service, pid, values, found));
        found.stream().filter(problem -> !problems.contains(problem)).forEach(log::warn);
        problems = List.copyOf(found);
    }

    private void write(ConfigurationAdmin service, String pid, Map<String, Object> values, List<String> found) {
        if (same(values, applied.getOrDefault(pid, Map.of()))) {
            return;
        }
        try {
            Configuration configuration = service.getConfiguration(pid, ANY_LOCATION);
            if (values.isEmpty()) {
                configuration.delete();
            } else {
                configuration.update(FrameworkUtil.asDictionary(values));
            }
            applied.put(pid, values);
            if (allBundlesAreIn) {
                log.info("applied the settings of {}", pid);
            }
        } catch (IOException | IllegalArgumentException | IllegalStateException e) {
            found.add("Config Admin refused the settings of " + pid + " (" + e.getMessage() + "); correct "
                    + fileName(pid));
        }
    }

    /** Another's bundle may read a PID without declaring it, so only names that look like a slip are reported. */
    private static Optional<String> unread(String pid, Set<String> known) {
        Optional<String> meant = Spelling.nearest(pid, known).or(() -> Spelling.nearest("hotloop." + pid, known));
        if (meant.isEmpty() && !pid.startsWith("hotloop")) {
            return Optional.empty();
        }
        return Optional.of("no bundle of this host declares the settings in " + fileName(pid) + "; "
                + meant.map(name -> "did you mean " + name + EtcFolder.SUFFIX + "?")
                        .orElse("start the feature that reads it, or remove it"));
    }

    private static boolean same(Map<String, Object> a, Map<String, Object> b) {
        return a.size() == b.size() && a.keySet().stream().allMatch(key -> Objects.deepEquals(a.get(key), b.get(key)));
    }

    private static Map<String, Object> newValues() {
        return new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    }

    private static String fileName(String pid) {
        return "etc/" + pid + EtcFolder.SUFFIX;
    }
}
