package dev.hotloop.runtime.internal.report;

import dev.hotloop.connection.Detached;
import java.lang.ref.WeakReference;
import java.lang.reflect.Proxy;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One class loader of a bundle, from its first controller until it is collected. Guarded by the {@link LeakTracker}.
 *
 * <p>Only some garbage collections unload classes, and hours can pass between them. So a loader that is still there has
 * leaked only if it has outlived decoys: loaders that nothing refers to.
 */
final class TrackedVersion {
    /** The first collection may only queue the references whose processing frees the loader. */
    static final int COLLECTIONS = 2;

    private enum Phase {
        INSTALLED,
        IN_GRACE,
        OVERDUE
    }

    final long bundleId;
    final String bundle;
    final String version;

    private final WeakReference<ClassLoader> loader;
    /** Thread ids grow. Those from the first up to the end were made while this was the bundle's newest version. */
    private final long firstThread;

    private long endThread = Long.MAX_VALUE;
    private Phase phase = Phase.INSTALLED;
    private long graceEnds;
    private @Nullable WeakReference<ClassLoader> decoy;
    private int survived;
    private List<String> threadNames = List.of();

    TrackedVersion(long bundleId, String bundle, String version, ClassLoader loader, long firstThread) {
        this.bundleId = bundleId;
        this.bundle = bundle;
        this.version = version;
        this.loader = new WeakReference<>(loader);
        this.firstThread = firstThread;
    }

    static long nextThreadId() {
        return idOf(Detached.thread("unstarted", () -> {}));
    }

    boolean has(@Nullable ClassLoader other) {
        return other != null && loader.refersTo(other);
    }

    void succeededAt(long threadId) {
        endThread = Math.min(endThread, threadId);
    }

    void retire(long graceEndsAt) {
        phase = Phase.IN_GRACE;
        graceEnds = graceEndsAt;
    }

    /** True the first time that it is called after the grace period. */
    boolean endGrace(long now) {
        if (phase != Phase.IN_GRACE || now - graceEnds < 0) {
            return false;
        }
        phase = Phase.OVERDUE;
        decoy = newDecoy();
        return true;
    }

    void countCollections() {
        if (decoy != null && decoy.refersTo(null)) {
            survived++;
            decoy = survived < COLLECTIONS ? newDecoy() : null;
        }
    }

    boolean isRetired() {
        return phase != Phase.INSTALLED;
    }

    boolean isOverdue() {
        return phase == Phase.OVERDUE;
    }

    boolean isCollected() {
        return loader.refersTo(null);
    }

    boolean awaitsCollection() {
        return decoy != null;
    }

    boolean loaderLeaked() {
        return survived >= COLLECTIONS && !isCollected();
    }

    /** As of the last {@link #findThreads}. */
    List<String> threadNames() {
        return threadNames;
    }

    void findThreads(List<Thread> threads, List<TrackedVersion> all) {
        threadNames = threads.stream()
                .filter(thread -> owns(thread, all))
                .map(Thread::getName)
                .toList();
    }

    /**
     * A thread that a reconcile or task starts inherits the version's loader. One that a constructor starts does not, and
     * is known by its stack. That has only class names, which all versions share, so the thread's id must fit too.
     */
    private boolean owns(Thread thread, List<TrackedVersion> all) {
        ClassLoader context = thread.getContextClassLoader();
        if (has(context) || has(thread.getClass().getClassLoader())) {
            return true;
        }
        return idOf(thread) >= firstThread
                && idOf(thread) < endThread
                && all.stream().noneMatch(other -> other.has(context))
                && !thread.getName().startsWith("hotloop-")
                && Arrays.stream(thread.getStackTrace()).anyMatch(this::defines);
    }

    private boolean defines(StackTraceElement frame) {
        ClassLoader own = loader.get();
        String type = frame.getClassName();
        return own != null && own.getDefinedPackage(type.substring(0, Math.max(0, type.lastIndexOf('.')))) != null;
    }

    @SuppressWarnings("deprecation") // Java 17 has no threadId().
    private static long idOf(Thread thread) {
        return thread.getId();
    }

    /** It defines a class, or any young collection would free it. */
    private static WeakReference<ClassLoader> newDecoy() {
        ClassLoader decoy = new ClassLoader(null) {};
        var unused = Proxy.newProxyInstance(decoy, new Class<?>[] {Runnable.class}, (proxy, method, arguments) -> "");
        return new WeakReference<>(decoy);
    }
}
