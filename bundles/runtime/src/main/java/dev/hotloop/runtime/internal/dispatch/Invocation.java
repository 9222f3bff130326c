package dev.hotloop.runtime.internal.dispatch;

import dev.hotloop.runtime.Client;
import dev.hotloop.runtime.internal.cache.Stored;
import dev.hotloop.runtime.internal.client.Permit;
import dev.hotloop.runtime.internal.routing.VersionId;
import dev.hotloop.runtime.spi.ControllerSpec;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BiConsumer;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * One reconcile, or one call through a handle. As a permit it stays valid after it has returned, until its version loses
 * the workspace.
 */
public final class Invocation implements Permit {
    private static final int MOST_WRITES_NOTED = 1000;
    private static final ThreadLocal<@Nullable Invocation> CURRENT = new ThreadLocal<>();

    enum Cancellation {
        HANDED_OVER("its work has been handed over, so it may write no more."),
        TIMED_OUT("the reconcile took longer than the setting reconcileSeconds allows."),
        HUNG("the reconcile took much longer than those of the version before it."),
        DELETES("the version before it is asked first whether it deletes that too.");

        final String reason;

        Cancellation(String reason) {
            this.reason = reason;
        }
    }

    final ControllerVersion<?> version;
    /** The version that has the workspace. It is another if that has lent the key. */
    final VersionId routedTo;

    final String path;
    final long started = System.nanoTime();
    /** Null for a handle's call, which runs on the caller's thread and is never interrupted. */
    final @Nullable Thread worker;
    /** Written under the scheduler's lock. */
    volatile @Nullable Cancellation cancelled;

    /** What a reconcile was given. */
    volatile @Nullable Stored object;
    /** Whether the controller's code has returned. */
    volatile boolean returned;
    /** See {@link #beforeDelete}. */
    volatile @Nullable BiConsumer<String, BooleanSupplier> onDelete;
    /** What it was about to delete, if it was cancelled for that. */
    volatile String stoppedDelete = "";

    private final Permit routed;
    private final Set<Long> writes = ConcurrentHashMap.newKeySet(2);

    /** @param routed refuses once the version or the host no longer has the workspace */
    Invocation(ControllerVersion<?> version, VersionId routedTo, String path, @Nullable Thread worker, Permit routed) {
        this.version = version;
        this.routedTo = routedTo;
        this.path = path;
        this.worker = worker;
        this.routed = routed;
    }

    /** What this thread is running, if that is some controller's code. */
    public static @Nullable Invocation current() {
        return CURRENT.get();
    }

    public static void setCurrent(@Nullable Invocation invocation) {
        if (invocation == null) {
            CURRENT.remove();
        } else {
            CURRENT.set(invocation);
        }
    }

    /** Whether a hand-over of that bundle may be waiting for this to end. */
    public boolean delaysHandOverOf(String symbolicName) {
        return cancelled == null && version.origin().symbolicName().equals(symbolicName);
    }

    /** Whether that bundle runs an object of the workspace for a comparison, without having the workspace. */
    public boolean isLentTo(long bundleId, String workspace) {
        return !routedTo.equals(version.id()) && version.id().bundleId() == bundleId && path.equals(workspace);
    }

    /** @param cluster empty to go by the path at each call */
    public Client openClient(DispatchContext context, String cluster) {
        return context.clients().open(version.session(this), cluster, path);
    }

    @Override
    public boolean isRetried() {
        return worker != null;
    }

    @Override
    public ControllerSpec<?> controller() {
        return version.spec();
    }

    /** The stamps of the events that its own writes cause. */
    Set<Long> writes() {
        return Set.copyOf(writes);
    }

    @Override
    public String refusal() {
        Cancellation why = cancelled;
        return why != null ? why.reason : routed.refusal();
    }

    @Override
    public void beforeDelete(String target, BooleanSupplier exists) {
        BiConsumer<String, BooleanSupplier> listener = onDelete;
        if (listener != null) {
            listener.accept(target, exists);
        }
    }

    @Override
    public void wrote(long stamp) {
        if (writes.size() < MOST_WRITES_NOTED) {
            writes.add(stamp);
        }
    }
}
