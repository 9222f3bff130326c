package dev.hotloop.runtime.internal.report;

import static org.assertj.core.api.Assertions.assertThat;

import dev.hotloop.runtime.admin.Diagnostics.Leak;
import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Semaphore;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class LeakTrackerTest {
    long now;
    final LeakTracker tracker = new LeakTracker(() -> now);
    final Semaphore gate = new Semaphore(0);
    final List<Thread> threads = new ArrayList<>();
    ClassLoader loader = new ClassLoader(null) {};

    void startThread(String name, ClassLoader context) {
        Thread thread = new Thread(gate::acquireUninterruptibly, name);
        thread.setContextClassLoader(context);
        thread.start();
        threads.add(thread);
    }

    @AfterEach
    void endThreads() throws InterruptedException {
        gate.release(threads.size());
        for (Thread thread : threads) {
            thread.join();
        }
        threads.clear();
    }

    void retireAndWait() {
        tracker.track(1, "b", "1.0", loader);
        tracker.retire(1);
        assertThat(tracker.leaks()).as("during the grace period").isEmpty();
        now += LeakTracker.GRACE.toNanos();
    }

    @Test
    void threadsAreCountedByNameAndThoseOfTheServingVersionAreNot() {
        ClassLoader serving = new ClassLoader(null) {};
        tracker.track(2, "b", "2.0", serving);
        startThread("pool-9-thread-1", serving);
        startThread("pool-1-thread-1", loader);
        startThread("pool-1-thread-22", loader);
        startThread("timer", loader);
        retireAndWait();

        assertThat(tracker.leaks())
                .containsExactly(new Leak("b", "1.0", 3, Map.of("pool-N-thread-N", 2, "timer", 1), 0));
    }

    @Test
    void aLoaderHasLeakedOnlyOnceItHasOutlivedCollections() {
        retireAndWait();
        assertThat(tracker.leaks()).isEmpty();

        tracker.collect();
        assertThat(tracker.leaks()).containsExactly(new Leak("b", "1.0", 0, Map.of(), 1));
    }

    @Test
    void aVersionThatLeavesNothingIsNotReported() {
        retireAndWait();
        loader = null;

        tracker.collect();
        assertThat(tracker.leaks()).isEmpty();
    }

    @Test
    void reportingALeakDoesNotKeepIt() throws InterruptedException {
        WeakReference<ClassLoader> weak = new WeakReference<>(loader);
        startThread("timer", loader);
        retireAndWait();
        tracker.collect();
        List<Leak> report = tracker.leaks();

        endThreads();
        loader = null;
        // The JVM lets go of a thread a moment after join returns.
        for (int i = 0; i < 100 && !weak.refersTo(null); i++) {
            System.gc();
        }

        assertThat(weak.get()).isNull();
        assertThat(tracker.leaks()).isEmpty();
        assertThat(report).containsExactly(new Leak("b", "1.0", 1, Map.of("timer", 1), 1));
    }
}
