package dev.hotloop.runtime;

import dev.hotloop.runtime.admin.ControllerInfo;
import dev.hotloop.runtime.admin.HostInfo;
import dev.hotloop.runtime.admin.KeyInfo;
import dev.hotloop.runtime.admin.WatchInfo;
import dev.hotloop.runtime.admin.WorkspaceInfo;
import java.util.List;
import java.util.concurrent.ConcurrentMap;
import org.osgi.annotation.versioning.ProviderType;

/**
 * The service that registers, lists and controls controllers. Each bundle gets an instance of its own. Thread-safe.
 *
 * <p>Where a method takes a {@code name}, that is a controller's name or a bundle's short name (what follows the last
 * dot of its symbolic name), which covers all its controllers. An unknown name gives an
 * {@link IllegalArgumentException} whose message lists the known ones. Methods that take work away from running code
 * return once that work has drained, so do not call them from a reconcile.
 */
@ProviderType
public interface Manager {
    /**
     * Runs a controller of the calling bundle, as publishing it as a service would; for a bundle that has many, or a
     * changing number. Closing the registration drains it. Its queue and watches stay until the bundle is uninstalled.
     *
     * @throws IllegalArgumentException if the definition is incomplete, or another bundle owns the name
     */
    Registration register(Controller<?> controller);

    /**
     * A client for use outside a reconcile. It reads from the server, writes as the calling bundle's short name, and is
     * fenced once that bundle stops, and on a host that stands by. Say with {@link Kind#in} which export claims a built-in
     * kind; a kind without an export is asked of the workspace directly, which takes permissions there.
     */
    Client client(String workspace);

    /** What all versions of the calling bundle share. It outlives a swap, but not an uninstall or the host. */
    SharedState state();

    /** Plain strings that are shared and kept as {@link #state} is. */
    ConcurrentMap<String, String> memory();

    /**
     * Whether the calling version gets that controller's work in the workspace now. False during a hand-over, while
     * disabled, and out of scope. The workspace need not exist. Quick, and safe to call from anywhere.
     */
    boolean serves(String controller, String workspace);

    HostInfo host();

    /** Sorted by name. */
    List<ControllerInfo> controllers();

    /** The workspaces that bind an export in use, sorted by path. */
    List<WorkspaceInfo> workspaces();

    List<WatchInfo> watches();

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
     * With several hosts, binds them all to the jars with which this host serves a bundle now, canary included. A host
     * that lacks them leaves the bundle's controllers to the others. Does nothing on a single host.
     *
     * @param required false to let each host serve whatever version it has again
     * @throws ApiException if the decision cannot be stored
     */
    void requireOnAllHosts(String symbolicName, boolean required);
}
