package dev.hotloop.deployer.internal;

import dev.hotloop.deployer.DeployException;
import dev.hotloop.runtime.admin.Planner;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.stream.Stream;
import org.osgi.framework.Bundle;
import org.osgi.framework.BundleContext;
import org.osgi.framework.BundleException;
import org.osgi.framework.Constants;
import org.osgi.framework.wiring.FrameworkWiring;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The framework's life cycle, made safe against bundles that hang: whatever runs a bundle's code gets a thread of its
 * own, and the deployer's thread waits for it only so long. Any thread may look bundles up.
 */
final class Bundles {
    private static final Logger LOG = LoggerFactory.getLogger(Bundles.class);
    private static final Duration STOP_LIMIT = Duration.ofSeconds(10);

    private final BundleContext context;
    private final FrameworkWiring framework;

    /** Bundles whose uninstall has begun. One that hangs stays installed, but no longer counts. */
    private final Set<Long> leaving = ConcurrentHashMap.newKeySet();

    /** Earlier versions that are installed only so that a version on probation can be compared with them. */
    private final Set<Bundle> spares = ConcurrentHashMap.newKeySet();

    Bundles(BundleContext context) {
        this.context = context;
        this.framework = context.getBundle(Constants.SYSTEM_BUNDLE_ID).adapt(FrameworkWiring.class);
    }

    Wiring wiring() {
        return new Wiring(framework);
    }

    Bundle deployer() {
        return context.getBundle();
    }

    /** Oldest first, without planned copies. */
    List<Bundle> all() {
        return Arrays.stream(context.getBundles())
                .filter(bundle -> bundle.getSymbolicName() != null && !leaving.contains(bundle.getBundleId()))
                .filter(bundle -> !isPlanned(bundle))
                .filter(bundle -> !spares.contains(bundle))
                .sorted()
                .toList();
    }

    /** Oldest first. */
    List<Bundle> named(String symbolicName) {
        return all().stream()
                .filter(bundle -> bundle.getSymbolicName().equals(symbolicName))
                .toList();
    }

    /** Leaves the bundle out of {@link #all} and {@link #named}. */
    void keepAsSpare(Bundle bundle) {
        spares.add(bundle);
    }

    void restoreSpare(Bundle bundle) {
        spares.remove(bundle);
    }

    List<Bundle> spares(String symbolicName) {
        return spares.stream()
                .filter(bundle -> symbolicName.equals(bundle.getSymbolicName()))
                .toList();
    }

    /** Includes the spares. */
    void discardAllBut(String symbolicName, List<Bundle> kept) throws InterruptedException {
        discard(Stream.concat(named(symbolicName).stream(), spares(symbolicName).stream())
                .filter(bundle -> !kept.contains(bundle))
                .toList());
    }

    void discard(List<Bundle> unwanted) throws InterruptedException {
        for (Bundle bundle : unwanted) {
            discard(bundle);
        }
    }

    Optional<Bundle> withId(long id) {
        return Optional.ofNullable(context.getBundle(id));
    }

    /** The file that the bundle was installed from. */
    static Optional<Path> fileOf(Bundle bundle) {
        String location = bundle.getLocation().replaceFirst("^reference:", "").replaceFirst("\\?.*", "");
        try {
            return location.startsWith("file:") ? Optional.of(Path.of(URI.create(location))) : Optional.empty();
        } catch (IllegalArgumentException notAPath) {
            return Optional.empty();
        }
    }

    static boolean isFrom(Bundle bundle, String hash) {
        return fileOf(bundle).filter(file -> file.endsWith(hash + ".jar")).isPresent();
    }

    /** Installs the jar beside any others, even the same one, and requires that it could take the place of those. */
    Bundle stage(Jar jar, List<Bundle> replaced) throws InterruptedException {
        Bundle bundle = install(jar.path());
        try {
            wiring().requireFit(bundle, replaced);
            return bundle;
        } catch (RuntimeException e) {
            discard(bundle);
            throw e;
        }
    }

    static boolean isPlanned(Bundle bundle) {
        return bundle.getLocation().contains(Planner.MARK);
    }

    Bundle install(Path jar) {
        return install(jar, "?");
    }

    /** See {@link Planner}. */
    Bundle installPlanned(Path jar) {
        return install(jar, Planner.MARK);
    }

    private Bundle install(Path jar, String query) {
        try {
            return context.installBundle(jar.toUri() + query + UUID.randomUUID());
        } catch (BundleException e) {
            throw new DeployException("the framework rejects its manifest (" + Causes.of(e) + "). Build it with bnd.");
        }
    }

    /** Cancelling the result interrupts the activation. */
    CompletableFuture<Void> start(Bundle bundle) {
        CompletableFuture<Void> started = new CompletableFuture<>();
        Future<?> activation = inBackground("start", bundle, () -> {
            try {
                bundle.start();
                return started.complete(null);
            } catch (Throwable failure) {
                return started.completeExceptionally(failure);
            }
        });
        var unused = started.whenComplete((none, failure) -> {
            if (started.isCancelled()) {
                activation.cancel(true);
            }
        });
        return started;
    }

    /** Does not wait. A failure goes to the log. */
    void startUnattended(Bundle bundle) {
        Future<?> unused = startInBackground(bundle);
    }

    /** Starts them side by side, and waits for them up to the limit. A failure goes to the log. */
    void startAll(List<Bundle> bundles, Duration limit) throws InterruptedException {
        long deadline = System.nanoTime() + limit.toNanos();
        List<Future<?>> starts =
                bundles.stream().<Future<?>>map(Bundles::startInBackground).toList();
        for (int i = 0; i < starts.size(); i++) {
            try {
                starts.get(i).get(deadline - System.nanoTime(), TimeUnit.NANOSECONDS);
            } catch (ExecutionException | TimeoutException e) {
                LOG.warn("Bundle {} has not started ({}). The host goes on without it.", bundles.get(i), Causes.of(e));
            }
        }
    }

    private static Future<?> startInBackground(Bundle bundle) {
        return inBackground("start", bundle, () -> {
            try {
                bundle.start();
            } catch (BundleException | IllegalStateException e) {
                LOG.warn("Bundle {} does not start ({}). Deploy it again, or undeploy it.", bundle, Causes.of(e));
            }
            return bundle;
        });
    }

    /** @return false if the bundle's code hangs, in which case it is uninstalled whenever that ends */
    boolean uninstall(Bundle bundle) throws InterruptedException {
        leaving.add(bundle.getBundleId());
        spares.remove(bundle);
        Future<?> removal = inBackground("stop", bundle, () -> {
            if (bundle.getState() != Bundle.UNINSTALLED) {
                bundle.uninstall();
            }
            leaving.remove(bundle.getBundleId());
            return bundle;
        });
        try {
            removal.get(STOP_LIMIT.toMillis(), TimeUnit.MILLISECONDS);
            return true;
        } catch (TimeoutException e) {
            LOG.warn("Bundle {} hangs. It gets no work, and goes when its code returns or the host restarts.", bundle);
        } catch (ExecutionException e) {
            LOG.warn("Bundle {} cannot be uninstalled ({}). It goes when the host restarts.", bundle, Causes.of(e));
        }
        return false;
    }

    /** Uninstalls the bundle and lets go of its classes. */
    void discard(Bundle bundle) throws InterruptedException {
        if (uninstall(bundle)) {
            refresh(List.of(bundle), STOP_LIMIT);
        }
    }

    /**
     * Rewires and restarts the bundles' dependants. Refreshes run one at a time, so with no bundles this waits for those under
     * way. If the deployer is a dependant, its thread is interrupted here.
     */
    void refresh(Collection<Bundle> bundles, Duration limit) throws InterruptedException {
        CountDownLatch refreshed = new CountDownLatch(1);
        framework.refreshBundles(bundles, event -> refreshed.countDown());
        if (!refreshed.await(limit.toMillis(), TimeUnit.MILLISECONDS)) {
            LOG.warn("The framework is still refreshing after {} s; some bundle hangs", limit.toSeconds());
        }
    }

    private static Future<?> inBackground(String what, Bundle bundle, Callable<?> work) {
        FutureTask<?> task = new FutureTask<>(work);
        Thread thread = new Thread(task, "hotloop-" + what + "-" + bundle.getBundleId());
        thread.setDaemon(true);
        thread.start();
        return task;
    }
}
