package dev.hotloop.framework.settings;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;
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
 * Keeps Config Admin equal to the features' configurations, overridden by the files in {@code etc/}. Thread-safe.
 *
 * <p>A bundle's files are checked and applied when it is installed, so its components never see an unchecked value. The
 * folder is polled, since file events miss the way in which Kubernetes replaces a mounted ConfigMap. A change counts
 * once two polls agree on it, so a file that an editor has emptied in order to write it is not taken for an empty one.
 */
public final class SettingsWatcher implements AutoCloseable {
    private static final Logger log = LoggerFactory.getLogger(SettingsWatcher.class);
    private static final long POLL_MILLIS = 400;

    /** Lets every version of a bundle that is installed side by side read the configuration. */
    private static final String ANY_LOCATION = "?";

    private static final Pattern EXTENSIONS =
            Pattern.compile("(?i)(\\.(cfg|conf|config|ini|json|properties|toml|txt|ya?ml))+$");

    private final Path etc;
    private final BundleContext system;
    private final Schemas schemas = new Schemas();
    private final ServiceTracker<ConfigurationAdmin, ConfigurationAdmin> admin;
    private final ScheduledExecutorService poller = Executors.newSingleThreadScheduledExecutor(task -> {
        Thread thread = new Thread(task, "hotloop-settings");
        thread.setDaemon(true);
        return thread;
    });

    // All that follows is guarded by this object's lock.
    private final LastGoodStore lastGood;
    private final Map<String, Map<String, Object>> defaults = new HashMap<>();
    private final Map<String, Map<String, Object>> applied = new HashMap<>();
    private List<SettingsFile> files = List.of();
    private List<SettingsFile> lastPoll = List.of();
    private Map<String, CheckedSettings> lastChecked = Map.of();
    private boolean etcUnreadable;
    private List<String> problems = List.of();
    private boolean bundlesInstalled;

    /** @param store where the last good values are kept */
    public SettingsWatcher(Path etc, Path store, BundleContext system) {
        this.etc = etc;
        this.system = system;
        this.admin = new ServiceTracker<>(system, ConfigurationAdmin.class, null);
        this.lastGood = new LastGoodStore(store);
    }

    /**
     * Call this before the first bundle is installed.
     *
     * @throws IOException if the folder cannot be listed
     */
    public synchronized void start() throws IOException {
        files = SettingsFile.readAll(etc);
        admin.open();
        system.addBundleListener((SynchronousBundleListener) this::bundleChanged);
        var unused = poller.scheduleWithFixedDelay(this::poll, POLL_MILLIS, POLL_MILLIS, TimeUnit.MILLISECONDS);
    }

    /** Sets values that hold where no file says otherwise. They are passed on unchecked. */
    public synchronized void addDefaults(String pid, Map<String, ?> values) {
        defaults.computeIfAbsent(pid, unused -> new HashMap<>()).putAll(values);
        apply();
    }

    /** From now on, a file that no bundle reads is a problem. */
    public synchronized void bundlesInstalled() {
        bundlesInstalled = true;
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
            List<SettingsFile> seen = SettingsFile.readAll(etc);
            if (seen.equals(lastPoll) && (etcUnreadable || !seen.equals(files))) {
                files = seen;
                etcUnreadable = false;
                apply();
            }
            lastPoll = seen;
        } catch (IOException e) {
            etcUnreadable = true;
            apply();
        } catch (RuntimeException e) {
            // An exception that escaped would cancel all later polls.
            log.error("cannot apply the settings in {}", etc, e);
        }
    }

    private synchronized void apply() {
        ConfigurationAdmin service = admin.getService();
        if (service == null) {
            return;
        }
        List<String> found = new ArrayList<>();
        if (etcUnreadable) {
            found.add("etc/ cannot be read; check its permissions (the last good values stay)");
        }
        Map<String, CheckedSettings> checked = check(found);
        lastChecked = checked;
        lastGood.forgetAllBut(checked.keySet());
        Set<String> pids = new TreeSet<>(applied.keySet());
        pids.addAll(defaults.keySet());
        pids.addAll(checked.keySet());
        for (String pid : pids) {
            Map<String, Object> values = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
            values.putAll(defaults.getOrDefault(pid, Map.of()));
            CheckedSettings fromFile = checked.get(pid);
            if (fromFile != null) {
                values.putAll(fromFile.typed());
                found.addAll(fromFile.problems());
            }
            write(service, pid, values, found);
        }
        found.stream().filter(problem -> !problems.contains(problem)).forEach(log::warn);
        problems = List.copyOf(found);
    }

    /** Checks each file, and returns the results by PID. Files that no bundle reads are added to the problems. */
    private Map<String, CheckedSettings> check(List<String> found) {
        Map<String, Schema> known = schemas.byPid();
        Map<String, CheckedSettings> checked = new HashMap<>();
        List<SettingsFile> undeclared = new ArrayList<>(files);
        for (SettingsFile file : files) {
            if (file.name().endsWith(SettingsFile.SUFFIX)) {
                Schema schema = known.get(file.pid());
                // Values without a schema are not stored. The bundle may be installed later, and reject them.
                CheckedSettings before = schema == null ? lastChecked.get(file.pid()) : null;
                CheckedSettings result =
                        CheckedSettings.of(file, schema, before == null ? lastGood.of(file.pid()) : before.good());
                checked.put(file.pid(), result);
                if (schema != null) {
                    lastGood.keep(file.pid(), result.good());
                    undeclared.remove(file);
                }
            }
        }
        for (SettingsFile file : undeclared) {
            String stem = EXTENSIONS.matcher(file.name()).replaceFirst("");
            String meant = Spelling.nearest(stem, known.keySet())
                    .or(() -> Spelling.nearest("hotloop." + stem, known.keySet()))
                    .orElse(null);
            String advice = "no bundle reads this file; did you mean " + meant + SettingsFile.SUFFIX + "?";
            if (meant != null && !checked.containsKey(meant)) {
                // A misnamed file counts as a mistake in the file that it was meant to be.
                checked.put(meant, CheckedSettings.rejected(file, advice, known.get(meant), lastGood.of(meant)));
            } else if (!file.name().endsWith(SettingsFile.SUFFIX)) {
                found.add("etc/" + file.name() + " is ignored; settings go in a file named PID.cfg");
            } else if (bundlesInstalled && meant != null) {
                found.add("etc/" + file.name() + ": " + advice);
            } else if (bundlesInstalled && stem.startsWith("hotloop")) {
                // Other names are not reported, because a user's bundle may read a PID without declaring it.
                found.add("etc/" + file.name() + ": no bundle reads this file; start its feature, or remove it");
            }
        }
        return checked;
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
            if (bundlesInstalled) {
                log.info("applied the settings of {}", pid);
            }
        } catch (IOException | IllegalArgumentException | IllegalStateException e) {
            found.add("Config Admin refused the settings of " + pid + " (" + e.getMessage() + "); correct etc/" + pid
                    + SettingsFile.SUFFIX);
        }
    }

    private static boolean same(Map<String, Object> a, Map<String, Object> b) {
        return a.size() == b.size() && a.keySet().stream().allMatch(key -> Objects.deepEquals(a.get(key), b.get(key)));
    }
}
