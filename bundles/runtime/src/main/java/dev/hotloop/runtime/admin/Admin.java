package dev.hotloop.runtime.admin;

import dev.hotloop.runtime.ApiException;
import dev.hotloop.runtime.Request;
import dev.hotloop.runtime.Workspaces;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.osgi.annotation.versioning.ProviderType;

/**
 * The service with which operators' tools list and control controllers. Thread-safe.
 *
 * <p>Where a method takes a {@code name}, that is a controller's name or a bundle's short name (what follows the last
 * dot of its symbolic name), which covers all its controllers. An unknown name gives an
 * {@link IllegalArgumentException} whose message lists the known ones. Methods that take work away from running code
 * return once that work has drained, so do not call them from a reconcile.
 *
 * <p>Futures complete on one thread of the runtime, so do not block in a dependent stage. They are cancelled when the
 * runtime stops.
 */
@ProviderType
public interface Admin {
    HostInfo host();

    /**
     * Completes once {@link HostInfo#ready} holds. Fails with an {@link IllegalStateException} whose message is fit to
     * show if the kubeconfig cannot be used.
     */
    CompletableFuture<HostInfo> whenReady();

    /** Every registered or rejected version of every controller, and of every bundle's webhooks, for code that decides on it. */
    List<Readiness> readiness();

    /** Completes when {@link #readiness} may have changed. Call this first and read second, so as to miss nothing. */
    CompletableFuture<Void> nextChange();

    /** Sorted by name. */
    List<ControllerInfo> controllers();

    /** The workspaces that bind an export in use, sorted by path. */
    List<WorkspaceInfo> workspaces();

    List<WatchInfo> watches();

    /** Takes time for each workspace, so ask no more than about once a second. */
    Diagnostics diagnostics();

    /**
     * Runs the garbage collector if a retired version's class loader is still there and not yet known to have leaked.
     * That pauses the host, at most twice for each version. Without it, {@link Diagnostics#leaks} counts a loader only
     * once the JVM has unloaded classes of its own accord.
     */
    void collectRetiredVersions();

    /** The keys that run, wait or have a timer. */
    List<KeyInfo> queue(String name);

    /** What each controller that {@code name} covers knows of the object, even if that is nothing. */
    List<KeyInfo> why(String name, Request object);

    /**
     * Queues cached objects now, ending any back-off.
     *
     * @param object a name, {@code namespace/name}, or {@link Request#ALL}
     * @return how many were queued
     */
    int reconcile(String name, Workspaces where, String object);

    /** Stops reconciling there. Changes keep being queued. The decision outlives swaps and restarts of the host. */
    void disable(String name, Workspaces where);

    /**
     * Undoes {@link #disable}: everywhere for {@link Workspaces#ALL}, else for exactly those patterns.
     *
     * @throws IllegalArgumentException if a pattern is not one that was disabled
     */
    void enable(String name, Workspaces where);

    /**
     * Chooses between versions of one bundle that are installed side by side. Until this is called the one installed
     * first serves, and the others stand by with warm caches. {@link Workspaces#ALL} makes the given version the only one
     * that serves. Anything less makes it the canary for those workspaces, in place of any earlier canary. A choice ends
     * when its version is uninstalled.
     */
    void serve(long bundleId, Workspaces where);

    /**
     * Like {@link #serve}, but in waves and with a verdict. Close a bundle's trial before another choice is made.
     *
     * @param onChange hears that {@link Trial#status} has changed. It must not block.
     */
    Trial startTrial(Trial.Options options, Runnable onChange);

    /**
     * Makes the jars with which this host serves a bundle now, canary included, the wanted ones. A host that has missed
     * the deploy or rollback does not serve the bundle, and is not ready. One that lacks only the canary leaves the
     * bundle to a live host that has both, if there is one.
     *
     * @param required false to let each host serve whatever version it has again
     * @throws ApiException if there are other hosts and the decision cannot be stored
     */
    void requireOnAllHosts(String symbolicName, boolean required);

    /**
     * Like {@link #requireOnAllHosts}, but only if the server shows that no main version is wanted, or this host's.
     *
     * @return whether that was so
     */
    boolean requireIfMainIsWanted(String symbolicName);

    /** Whether there are other hosts, and {@link #requireOnAllHosts} is in force for the bundle. */
    boolean bindsOtherHosts(String symbolicName);

    /** The bundle's wanted main version, as versions are shown. Asks no server. */
    Optional<String> wantedVersion(String symbolicName);

    /**
     * Compares the kinds in a jar with those that are served, and gives a line for each thing that the jar could not read.
     * A kind that is not installed, or that the server does not describe within seconds, counts as readable.
     */
    List<String> unreadableBy(Path jar);

    /** Those lines of {@link #unreadableBy} that name a webhook or converter which the server calls, and the jar lacks. */
    List<String> webhooksMissingIn(Path jar);

    /** Ask for it at each use: it changes with the setting {@code sliceSuffix}. */
    Releases releases();
}
