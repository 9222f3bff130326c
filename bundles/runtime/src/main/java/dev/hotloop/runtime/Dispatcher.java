package dev.hotloop.runtime;

import java.time.Duration;
import org.osgi.annotation.versioning.ConsumerType;
import org.osgi.annotation.versioning.ProviderType;

/**
 * The runtime's work queue, for work other than a reconcile, such as calls into another bundle's listener. Thread-safe.
 *
 * <ul>
 *   <li>A key waits at most once and never runs twice at once. Added during its call, it runs once more.
 *   <li>Workspaces take turns, and each has a limit of its own. Calls that are slow or hang delay only their workspace.
 *   <li>A call that throws is repeated with back-off. One that passes the deadline is interrupted.
 *   <li>Threads start when needed and end when idle. There are at most 256 more than one workspace may use.
 * </ul>
 *
 * <p>Get one from {@link Manager#dispatcher}, and close it when its component is deactivated.
 * Its keys do not outlive it: keep what must in {@link Manager#state}.
 *
 * @param <K> compared by {@code equals}, and named in the log by {@code toString}
 */
@ProviderType
public interface Dispatcher<K> extends AutoCloseable {
    /** The work for one key. It runs with its own class loader as the thread's context class loader. */
    @ConsumerType
    @FunctionalInterface
    interface Handler<K> {
        /** The result and an exception mean what they do for a reconcile. */
        Result handle(K key) throws Exception;
    }

    /**
     * How the calls are run.
     *
     * @param perWorkspace how many calls run at once in one workspace
     * @param deadline how long a call may run before it is interrupted
     * @param backoffBase the wait after a first failure. It doubles up to {@code backoffMax}, less up to a fifth.
     */
    record Options(int perWorkspace, Duration deadline, Duration backoffBase, Duration backoffMax) {
        public Options {
            if (perWorkspace < 1 || deadline.isNegative() || deadline.isZero()) {
                throw new IllegalArgumentException("A Dispatcher needs at least one call per workspace and a deadline"
                        + " above zero, not " + perWorkspace + " and " + deadline + ".");
            }
        }
    }

    /** What {@link Manager#dispatcher} does, for code that should not need a whole manager. */
    @ConsumerType
    interface Factory {
        <K> Dispatcher<K> create(String name, Options options, Handler<K> handler);
    }

    /** Has the key handled soon, ending any back-off or timer. Never blocks. Does nothing after {@link #close}. */
    void add(String workspace, K key);

    /** Begins no more calls, and returns at once. A running call goes on until it ends or passes its deadline. */
    @Override
    void close();

    /** Closes, gives the running calls this long, and interrupts the rest. A call that asks for this is left alone. */
    void cancel(Duration grace);
}
