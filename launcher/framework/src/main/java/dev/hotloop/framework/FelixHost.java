package dev.hotloop.framework;

import dev.hotloop.framework.logs.OsgiLogs;
import dev.hotloop.framework.settings.SettingsWatcher;
import dev.hotloop.host.Host;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.osgi.framework.BundleContext;
import org.osgi.framework.InvalidSyntaxException;
import org.osgi.framework.launch.Framework;

/**
 * A running Felix with its features, for one home. Thread-safe. One process can run several.
 *
 * <pre>{@code
 * try (FelixHost host = FelixHost.in(home).features(List.of("base", "example")).start()) {
 *     host.awaitStop();
 * }
 * }</pre>
 *
 * <p>Each start begins with an empty framework. What must last is kept in the home by the bundle that owns it.
 */
public final class FelixHost implements AutoCloseable {
    private final Home home;
    private final Framework framework;
    private final BundleContext context;
    private final SettingsWatcher settings;

    private FelixHost(Home home, Framework framework) {
        this.home = home;
        this.framework = framework;
        this.context = framework.getBundleContext();
        this.settings = new SettingsWatcher(home.etc(), home.data().resolve("settings"), context);
    }

    /** Describes a host in a home, which is made if absent. */
    public static Builder in(Path home) {
        return new Builder(() -> Home.lock(home));
    }

    /** Describes a host in a home that the caller has locked. The host releases it. */
    public static Builder in(Home home) {
        return new Builder(() -> home);
    }

    /** The system bundle's context. */
    public BundleContext context() {
        return context;
    }

    /** A service whose interface the caller shares with the bundles, if one is registered now. */
    public <S> Optional<S> service(Class<S> type) {
        return service(type, null);
    }

    /**
     * Completes with the server's URL once the runtime is ready. It waits for a server or an export that is missing, and
     * fails with a {@link HostException} if the kubeconfig is unusable.
     */
    public CompletableFuture<String> whenReady() {
        return ReadinessTracker.whenReady(context);
    }

    /** The URL of the status page, if one is served now. */
    public Optional<String> statusPage() {
        return service(String.class, "(hotloop.http.url=*)");
    }

    /** The port on which webhooks are served, if they are now. */
    public Optional<Integer> webhookPort() {
        try {
            return service(String.class, "(hotloop.webhooks.port=*)").map(Integer::valueOf);
        } catch (IllegalStateException stopped) {
            return Optional.empty();
        }
    }

    private <S> Optional<S> service(Class<S> type, @Nullable String filter) {
        try {
            return Optional.ofNullable(context.getAllServiceReferences(type.getName(), filter))
                    .map(references -> type.cast(context.getService(references[0])));
        } catch (InvalidSyntaxException e) {
            throw new IllegalArgumentException(e);
        }
    }

    /** Adds to a configuration or changes it, as a feature would. A file in {@code etc/} overrides these values by key. */
    public void configure(String pid, Map<String, ?> values) {
        settings.addDefaults(pid, values);
    }

    /** Returns when the framework has stopped, whether by {@link #close} or from within. */
    public void awaitStop() throws InterruptedException {
        framework.waitForStop(0);
    }

    /** Stops the bundles, last first, and releases the home. May be called again. */
    @Override
    public void close() {
        try (home) {
            settings.close();
            Frameworks.stop(framework);
        }
    }

    /** The choices for a host that has not started yet. Each call adds to the earlier ones. */
    public static final class Builder {
        private final Supplier<Home> home;
        private final List<String> features = new ArrayList<>(List.of(Catalog.CORE));
        private final List<Path> bundles = new ArrayList<>();
        private final Map<String, String> properties = new HashMap<>();
        private final Map<String, Map<String, Object>> configurations = new HashMap<>();
        private @Nullable Catalog catalog;

        private Builder(Supplier<Home> home) {
            this.home = home;
        }

        /** In place of {@link Catalog#find}. */
        public Builder catalog(Catalog catalog) {
            this.catalog = catalog;
            return this;
        }

        /** Features to start after {@code core}, in this order. */
        public Builder features(Collection<String> names) {
            features.addAll(names);
            return this;
        }

        /** Jars to start after the features. */
        public Builder bundles(Collection<Path> jars) {
            jars.forEach(jar -> bundles.add(jar.toAbsolutePath()));
            return this;
        }

        /** A framework property. */
        public Builder property(String name, String value) {
            properties.put(name, value);
            return this;
        }

        /** As {@link FelixHost#configure}, before any bundle starts. */
        public Builder configuration(String pid, Map<String, ?> values) {
            configurations.computeIfAbsent(pid, unused -> new HashMap<>()).putAll(values);
            return this;
        }

        /**
         * Returns when the bundles have started, which is before their controllers have reached the server.
         *
         * @throws HostException if that fails; nothing is then left running
         */
        public FelixHost start() {
            FelixHost host = boot(home.get());
            try {
                startBundles(host);
                return host;
            } catch (RuntimeException e) {
                host.close();
                throw e;
            }
        }

        private FelixHost boot(Home locked) {
            try {
                Map<String, String> all = new HashMap<>(properties);
                all.put("hotloop.home", locked.path().toString());
                return new FelixHost(locked, Frameworks.start(locked.data().resolve("felix"), all));
            } catch (RuntimeException e) {
                locked.close();
                throw e;
            }
        }

        private void startBundles(FelixHost host) {
            OsgiLogs.forward(host.context);
            try {
                host.settings.start();
            } catch (IOException e) {
                throw new HostException("cannot read " + host.home.etc() + "; check its permissions", e);
            }
            configurations.forEach(host::configure);
            var started = new StartedFeatures(
                    catalog == null ? Catalog.find() : catalog,
                    new JarCopies(host.home.data().resolve("bundles")),
                    host.context,
                    host.settings);
            host.context.registerService(Host.class, new HostService(started, host.settings), null);
            started.start(features, bundles);
            host.settings.bundlesInstalled();
            StartCondition.STARTED.announce(host.context);
        }
    }
}
