package dev.hotloop.runtime.internal.slot;

import dev.hotloop.runtime.internal.client.Permit;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** A reconcile or a handle's call, while it runs. Its permit outlasts it, for as long as its version has the workspace. */
final class Activity implements Permit {
    private static final int MOST_ECHOES = 1000;
    private static final ThreadLocal<@Nullable Activity> CURRENT = new ThreadLocal<>();

    enum Cut {
        HANDED_OVER("its work has been handed over, so it may write no more."),
        TIMED_OUT("the reconcile took longer than the setting reconcileSeconds allows.");

        final String reason;

        Cut(String reason) {
            this.reason = reason;
        }
    }

    final Version<?> version;
    final String path;
    final long started = System.nanoTime();
    /** Null for a call, whose thread is the consumer's and is not ours to interrupt. */
    final @Nullable Thread worker;

    private final Set<Long> echoes = ConcurrentHashMap.newKeySet(2);
    /** Written under the slot's lock. */
    volatile @Nullable Cut cut;
    /** Whether another worker has taken this one's place. Guarded by the slot's lock. */
    boolean replaced;

    Activity(Version<?> version, String path, @Nullable Thread worker) {
        this.version = version;
        this.path = path;
        this.worker = worker;
    }

    /** What this thread is doing, if that is the work of some controller. */
    static @Nullable Activity current() {
        return CURRENT.get();
    }

    static void setCurrent(@Nullable Activity activity) {
        if (activity == null) {
            CURRENT.remove();
        } else {
            CURRENT.set(activity);
        }
    }

    Set<Long> echoes() {
        return Set.copyOf(echoes);
    }

    @Override
    public String refusal() {
        Cut why = cut;
        if (why != null) {
            return why.reason;
        }
        return version.slot.assignment().gives(version, path)
                ? version.slot.machinery.tenure().get()
                : Cut.HANDED_OVER.reason;
    }

    @Override
    public void wrote(long stamp) {
        if (echoes.size() < MOST_ECHOES) {
            echoes.add(stamp);
        }
    }
}
