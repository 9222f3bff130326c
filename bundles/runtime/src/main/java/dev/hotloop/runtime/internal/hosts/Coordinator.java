package dev.hotloop.runtime.internal.hosts;

import dev.hotloop.runtime.internal.routing.Disabled;
import java.util.List;
import java.util.function.UnaryOperator;

/** Decides what this host runs, and applies that in the registry: alone, or by Leases with other hosts. Thread-safe. */
public interface Coordinator extends AutoCloseable {
    /** {@code single}, {@code active}, {@code standby} or {@code sharded}. */
    String role();

    /** Why the host may not write now, or empty. Asked before every write, so it takes no lock. */
    String refusal();

    /** Whether the host knows what it is to run, even if that is nothing. */
    boolean decided();

    List<String> problems();

    /** Stores the change, then applies it. If it cannot be stored, this throws and nothing changes. */
    void change(UnaryOperator<Disabled> change);

    /** Records whether all hosts must serve the bundle with the jars that this one does now. */
    void require(String bundle, boolean required);

    /** Catches up with the settings, and retries what has failed. Called about once a second. */
    void review();

    /** Returns once the host's work has drained and other hosts may have it. */
    @Override
    void close();
}
