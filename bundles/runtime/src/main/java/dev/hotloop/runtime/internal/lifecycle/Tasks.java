package dev.hotloop.runtime.internal.lifecycle;

import dev.hotloop.runtime.internal.dispatch.ControllerVersion;
import dev.hotloop.runtime.internal.support.Backoff;
import dev.hotloop.runtime.internal.support.Failures;
import dev.hotloop.runtime.spi.ControllerSpec;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The background tasks of one version. Started and stopped only by hand-overs, which come one at a time. */
final class Tasks {
    private static final Logger LOG = LoggerFactory.getLogger(Tasks.class);

    private final ControllerVersion<?> version;
    private final List<Thread> threads = new ArrayList<>();
    /** A task may swallow its interrupt, so each start has a flag as well. */
    private AtomicBoolean wanted = new AtomicBoolean();

    Tasks(ControllerVersion<?> version) {
        this.version = version;
    }

    void start() {
        if (!wanted.get()) {
            AtomicBoolean flag = new AtomicBoolean(true);
            wanted = flag;
            version.spec()
                    .tasks()
                    .forEach(task -> threads.add(version.startThread(task.name(), () -> run(task, flag))));
        }
    }

    /** @return the threads that have been told to end */
    List<Thread> stop() {
        wanted.set(false);
        List<Thread> ending = List.copyOf(threads);
        threads.clear();
        ending.forEach(Thread::interrupt);
        return ending;
    }

    private void run(ControllerSpec.NamedTask task, AtomicBoolean flag) {
        Backoff backoff = version.backoff();
        for (int failures = 1; flag.get(); failures++) {
            long start = System.nanoTime();
            try {
                task.task().run();
                return;
            } catch (Throwable failure) {
                Thread.interrupted();
                if (!flag.get()) {
                    return;
                }
                failures = System.nanoTime() - start > backoff.max().toNanos() ? 1 : failures;
                Duration delay = backoff.after(failures);
                LOG.warn(
                        "Task {} failed and starts again in {} ms: {}",
                        task.name(),
                        delay.toMillis(),
                        Failures.describe(failure));
                try {
                    Thread.sleep(delay.toMillis());
                } catch (InterruptedException e) {
                    return;
                }
            }
        }
    }
}
