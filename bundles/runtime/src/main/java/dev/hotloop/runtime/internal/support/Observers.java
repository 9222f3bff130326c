package dev.hotloop.runtime.internal.support;

import dev.hotloop.runtime.admin.Observer;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The observers that are registered now. Each has a thread of its own, unless it is inline. Thread-safe. */
public final class Observers {
    private static final Logger LOG = LoggerFactory.getLogger(Observers.class);
    private static final int MOST_WAITING = 10_000;
    private static final Duration LONGEST_CALL = Duration.ofSeconds(2);

    private static final class Registered {
        final Observer observer;
        final ThreadPoolExecutor thread;
        volatile @Nullable Long busySince;

        Registered(Observer observer) {
            this.observer = observer;
            this.thread = new ThreadPoolExecutor(
                    1,
                    1,
                    5,
                    TimeUnit.SECONDS,
                    new LinkedBlockingQueue<>(MOST_WAITING),
                    Threads.factory("observer"),
                    new ThreadPoolExecutor.DiscardOldestPolicy());
            thread.allowCoreThreadTimeOut(true);
        }

        void tellLater(Consumer<Observer> news) {
            thread.execute(() -> {
                busySince = System.nanoTime();
                try {
                    tell(news);
                } finally {
                    busySince = null;
                }
            });
        }

        void tell(Consumer<Observer> news) {
            try {
                news.accept(observer);
            } catch (Throwable failure) {
                LOG.warn("Observer {} failed: {}", observer.getClass().getName(), Failures.describe(failure));
            }
        }

        boolean isStuck() {
            Long since = busySince;
            return since != null && System.nanoTime() - since > LONGEST_CALL.toNanos();
        }
    }

    private final List<Registered> all = new CopyOnWriteArrayList<>();

    public void add(Observer observer) {
        all.add(new Registered(observer));
    }

    @SuppressWarnings("ReferenceEquality") // Its equals is a bundle's code.
    public void remove(Observer observer) {
        all.stream().filter(each -> each.observer == observer).findFirst().ifPresent(each -> {
            all.remove(each);
            each.thread.shutdownNow();
        });
    }

    /** May be called under any lock. */
    public void tell(Consumer<Observer> news) {
        for (Registered each : all) {
            if (each.observer instanceof Observer.Inline) {
                each.tell(news);
            } else {
                each.tellLater(news);
            }
        }
    }

    public List<String> problems() {
        return all.stream()
                .filter(Registered::isStuck)
                .map(each -> "The observer " + each.observer.getClass().getName()
                        + " has not returned, and will miss events. Deploy a version that does not block.")
                .toList();
    }
}
