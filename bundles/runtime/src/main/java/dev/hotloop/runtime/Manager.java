package dev.hotloop.runtime;

import dev.hotloop.runtime.admin.HostInfo;
import java.util.concurrent.ConcurrentMap;
import org.osgi.annotation.versioning.ProviderType;

/**
 * What a bundle asks of the runtime outside a reconcile. Each bundle gets an instance of its own. Thread-safe. Tools
 * that show or steer controllers use {@link dev.hotloop.runtime.admin.Admin}.
 */
@ProviderType
public interface Manager {
    /**
     * Runs a controller of the calling bundle, as publishing it as a service would; for a bundle that has many, or a
     * changing number. Closing the registration drains it. Its queue and watches stay until the bundle is uninstalled.
     *
     * @throws IllegalArgumentException if the definition is incomplete, watches a built-in kind that the jar does not
     *     claim, or has a name that another bundle owns
     */
    Registration register(Controller<?> controller);

    /**
     * A client for use outside a reconcile. It reads from the server, writes as the calling bundle's short name, and is
     * fenced once that bundle stops, and on a host that stands by. Say with {@link Kind#in} which export claims a built-in
     * kind; a kind without an export is asked of the workspace directly, which takes permissions there. Like every
     * client, it reaches only what the bundle {@linkplain dev.hotloop.runtime.schema.Uses declares or watches}.
     */
    Client client(String workspace);

    /** What all versions of the calling bundle share. It outlives a swap, but not an uninstall or the host. */
    SharedState state();

    /**
     * A work queue with threads of its own, which starts none yet. It is closed when the calling bundle stops, if not before.
     *
     * @param name for its threads and the log
     */
    <K> Dispatcher<K> dispatcher(String name, Dispatcher.Options options, Dispatcher.Handler<K> handler);

    /** Plain strings that are shared and kept as {@link #state} is. */
    ConcurrentMap<String, String> memory();

    /**
     * Whether the calling version gets that controller's work in the workspace now. False during a hand-over, while
     * disabled, and out of scope. The workspace need not exist. Quick, and safe to call from anywhere.
     */
    boolean serves(String controller, String workspace);

    /**
     * Whether this copy of the bundle was started only for a {@linkplain Definition#plannable plan}. Ask it where there
     * is no request, as on activation. Such a copy has its own {@link #state} and {@link #memory}, which begin as the
     * running version's. Its dispatchers call nothing, and other bundles do not see its services.
     */
    boolean planning();

    /** The host that the bundle runs in. */
    HostInfo host();

    /**
     * Whether another live host has run this bundle, in workspaces that this host may serve, since this host started. If
     * so, state in local files may be incomplete. Quick, and safe to call from anywhere.
     */
    boolean ranOnOtherHosts();
}
