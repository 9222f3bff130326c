package dev.hotloop.deployer.internal;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.hotloop.deployer.Caller;
import dev.hotloop.deployer.DeployException;
import dev.hotloop.runtime.Workspaces;
import dev.hotloop.runtime.admin.Plan;
import dev.hotloop.runtime.admin.Planner;
import java.io.IOException;
import java.io.InputStream;
import java.net.URL;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.osgi.framework.Bundle;
import org.osgi.framework.BundleContext;
import org.osgi.framework.ServiceReference;
import org.osgi.framework.ServiceRegistration;
import org.osgi.framework.hooks.resolver.ResolverHookFactory;
import org.osgi.framework.wiring.BundleWiring;

/**
 * Runs plans, one at a time. It installs a {@linkplain Planner planned copy} of the jar and of each running version, and
 * uninstalls them afterwards. Only the installing takes the deployer's thread, so a long plan delays no rollback.
 */
final class Plans {
    /** The name of the method as a class file's constant pool holds it: a tag, a length and the text. */
    private static final String CONSENT = "\1\0\11plannable";

    /** Runs work on the deployer's thread, and deletes the jars that it leaves unused. */
    @FunctionalInterface
    interface Serially {
        Staged call(Callable<Staged> work) throws InterruptedException;
    }

    record Staged(Jar jar, Bundle copy, List<Planner.Baseline> baselines) {}

    private final BundleContext context;
    private final Inventory inventory;
    private final HostServices services;
    private final Bundles bundles;
    private final Path marker;
    private final Semaphore turn = new Semaphore(1);

    /** @param marker a file that exists while planned code runs */
    Plans(BundleContext context, Inventory inventory, Path marker) {
        this.marker = marker;
        this.context = context;
        this.inventory = inventory;
        this.services = inventory.services();
        this.bundles = inventory.bundles();
    }

    Plan run(Path jar, Workspaces where, Caller caller, Plan.Listener listener, Serially serially)
            throws InterruptedException {
        if (!turn.tryAcquire()) {
            caller.tell("Waiting for another plan to end.");
            turn.acquire();
        }
        try {
            ServiceRegistration<?> wiring =
                    context.registerService(ResolverHookFactory.class, triggers -> new PlanWiring(), null);
            try {
                return plan(serially.call(() -> stage(inventory.copyIn(jar))), where, listener);
            } finally {
                try {
                    clearMarker();
                    discardCopies();
                } finally {
                    wiring.unregister();
                }
            }
        } finally {
            turn.release();
        }
    }

    /** Returns whether it was there. When the host starts, that means that the last one ended during a plan. */
    boolean clearMarker() {
        return marker.toFile().delete();
    }

    /** For a deployer that starts, since its predecessor may have stopped during a plan. */
    void discardCopies() throws InterruptedException {
        for (Bundle copy : context.getBundles()) {
            if (Bundles.isPlanned(copy)) {
                bundles.discard(copy);
            }
        }
    }

    private Staged stage(Jar jar) {
        try {
            services.requireReadsServedKinds(jar);
            Bundle copy = install(jar);
            if (!mayConsent(copy)) {
                throw new DeployException("it has no plannable controller. Add .plannable() to each definition, and"
                        + " skip any effect outside the API if request.planning() is true.");
            }
            List<Planner.Baseline> baselines = new ArrayList<>();
            Decision decision = inventory.decisions().of(jar.symbolicName());
            Decision.Canary canary = decision.canary();
            if (canary != null) {
                inventory
                        .canary(decision)
                        .flatMap(running -> baseline(running, canary.where()))
                        .ifPresent(baselines::add);
            }
            inventory
                    .main(jar.symbolicName())
                    .filter(running -> running.getState() == Bundle.ACTIVE)
                    .flatMap(running -> baseline(running, Workspaces.ALL))
                    .ifPresent(baselines::add);
            return new Staged(jar, copy, baselines);
        } catch (DeployException e) {
            throw refused(jar, e);
        }
    }

    /** The running instance itself is not tried, since that would change what it holds in memory. */
    private Optional<Planner.Baseline> baseline(Bundle running, Workspaces where) {
        return Inventory.jarOf(running)
                .filter(jar -> mayConsent(running))
                .map(jar -> new Planner.Baseline(install(jar).getBundleId(), where));
    }

    private Bundle install(Jar jar) {
        Bundle copy = bundles.installPlanned(jar.path());
        bundles.wiring().requireFit(copy, List.of());
        return copy;
    }

    private Plan plan(Staged staged, Workspaces where, Plan.Listener listener) throws InterruptedException {
        ServiceReference<Planner> reference = context.getServiceReference(Planner.class);
        Planner planner = reference == null ? null : context.getService(reference);
        try {
            if (planner == null) {
                throw new DeployException("the runtime is not running. See `lb` and the host's log.");
            }
            Files.writeString(marker, staged.jar + "\n");
            start(staged.copy);
            for (Planner.Baseline baseline : staged.baselines) {
                startBaseline(bundles.withId(baseline.bundleId()).orElseThrow());
            }
            Duration patience = Duration.ofSeconds(services.settings().startSeconds());
            return planner.plan(staged.copy.getBundleId(), staged.baselines, where, patience, listener);
        } catch (DeployException | IllegalArgumentException e) {
            throw refused(staged.jar, e);
        } catch (IOException e) {
            throw new DeployException(
                    "Cannot write " + marker + ": " + Causes.of(e) + ". Check the disk's space and permissions.");
        } finally {
            if (planner != null) {
                context.ungetService(reference);
            }
        }
    }

    private void startBaseline(Bundle copy) throws InterruptedException {
        try {
            start(copy);
        } catch (DeployException e) {
            throw new DeployException("a copy of the running version is needed to compare with, but " + e.getMessage());
        }
    }

    private void start(Bundle copy) throws InterruptedException {
        int seconds = services.settings().startSeconds();
        CompletableFuture<Void> started = bundles.start(copy);
        try {
            started.get(seconds, TimeUnit.SECONDS);
        } catch (ExecutionException e) {
            throw new DeployException("it failed to start (" + Causes.of(e) + ").");
        } catch (TimeoutException e) {
            throw Waiter.timedOut(seconds, "startSeconds", "its activation has not returned");
        } finally {
            started.cancel(true);
        }
        Optional<String> obstacle = new Startup(services, bundles).componentObstacle(copy);
        if (obstacle.isPresent()) {
            throw new DeployException(obstacle.get() + ".");
        }
    }

    /**
     * Whether any of the bundle's classes names {@code Definition.plannable}. A definition can be read only from a started
     * bundle, and starting one that knows nothing of plans could already have effects.
     */
    private static boolean mayConsent(Bundle bundle) {
        int own = BundleWiring.LISTRESOURCES_LOCAL | BundleWiring.LISTRESOURCES_RECURSE;
        for (String name : bundle.adapt(BundleWiring.class).listResources("/", "*.class", own)) {
            URL file = name.startsWith("dev/hotloop/runtime/") ? null : bundle.getResource(name);
            try (InputStream in = file == null ? InputStream.nullInputStream() : file.openStream()) {
                if (new String(in.readAllBytes(), ISO_8859_1).contains(CONSENT)) {
                    return true;
                }
            } catch (IOException e) {
                throw new DeployException("its class " + name + " cannot be read (" + Causes.of(e) + ").");
            }
        }
        return false;
    }

    private static DeployException refused(Jar jar, RuntimeException cause) {
        return new DeployException(jar + " cannot be planned: " + cause.getMessage());
    }
}
