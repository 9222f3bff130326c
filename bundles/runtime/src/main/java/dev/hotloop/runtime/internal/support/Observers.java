package dev.hotloop.runtime.internal.support;

import dev.hotloop.runtime.admin.Observer;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The observers that are registered now. Thread-safe. */
public final class Observers {
    private static final Logger LOG = LoggerFactory.getLogger(Observers.class);

    private final List<Observer> all = new CopyOnWriteArrayList<>();

    public void add(Observer observer) {
        all.add(observer);
    }

    public void remove(Observer observer) {
        all.remove(observer);
    }

    public void tell(Consumer<Observer> news) {
        for (Observer observer : all) {
            try {
                news.accept(observer);
            } catch (RuntimeException | LinkageError e) {
                LOG.warn("Observer {} failed: {}", observer.getClass().getName(), Failures.describe(e));
            }
        }
    }
}
