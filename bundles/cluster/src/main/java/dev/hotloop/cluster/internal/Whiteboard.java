package dev.hotloop.cluster.internal;

import dev.hotloop.contracts.cluster.Pass;
import dev.hotloop.runtime.ApiException;
import dev.hotloop.runtime.Registration;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import org.osgi.framework.Constants;

/** The services of one interface that other bundles have published, and the calls that are running in each. */
final class Whiteboard<S> {
    /** As a name, it stands for the built-in implementation. */
    static final String DEFAULT = "default";

    private static final Duration DRAIN = Duration.ofSeconds(30);

    /** Guarded by this, as are the entries' counts. */
    private final List<Entry<S>> entries = new ArrayList<>();

    @FunctionalInterface
    interface Call<S, R, E extends Exception> {
        R on(S service) throws E;
    }

    /** @param attachment closed when the service is removed */
    synchronized void add(S service, Map<String, ?> properties, Registration attachment) {
        entries.add(new Entry<>(service, properties, attachment));
    }

    synchronized boolean any() {
        return !entries.isEmpty();
    }

    /** Returns when the calls into the service have ended, so that its component is not deactivated under them. */
    void remove(Map<String, ?> properties) {
        Optional<Entry<S>> removed;
        synchronized (this) {
            long id = number(properties, Constants.SERVICE_ID);
            removed = entries.stream().filter(entry -> entry.id == id).findFirst();
            removed.ifPresent(entries::remove);
            removed.ifPresent(this::awaitIdle);
        }
        removed.ifPresent(entry -> entry.attachment.close());
    }

    /**
     * @param name empty for the best service, or {@code builtIn} without any; else the only one that will do
     * @throws ApiException.Unavailable if that one is not there
     */
    <R, E extends Exception> R call(String name, S builtIn, Call<S, R, E> call) throws E {
        Optional<Entry<S>> chosen = name.equals(DEFAULT) ? Optional.empty() : enter(name);
        if (chosen.isEmpty()) {
            return call.on(builtIn);
        }
        try {
            return call.on(chosen.get().service);
        } finally {
            leave(chosen.get());
        }
    }

    private synchronized Optional<Entry<S>> enter(String name) {
        Optional<Entry<S>> best = entries.stream()
                .filter(entry -> name.isEmpty() || name.equals(entry.name))
                .min(Comparator.<Entry<S>>comparingLong(entry -> -entry.ranking).thenComparingLong(entry -> entry.id));
        if (best.isEmpty() && !name.isEmpty()) {
            throw new ApiException.Unavailable("No Pass with " + Pass.NAME + "=" + name
                    + " is published. Deploy its bundle, or change the setting pass of hotloop.cluster.");
        }
        best.ifPresent(entry -> entry.calls++);
        return best;
    }

    private synchronized void leave(Entry<S> entry) {
        entry.calls--;
        notifyAll();
    }

    private synchronized void awaitIdle(Entry<S> entry) {
        long end = System.nanoTime() + DRAIN.toNanos();
        try {
            while (entry.calls > 0 && end - System.nanoTime() > 0) {
                TimeUnit.NANOSECONDS.timedWait(this, end - System.nanoTime());
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    private static long number(Map<String, ?> properties, String key) {
        return properties.get(key) instanceof Number number ? number.longValue() : 0;
    }

    private static final class Entry<S> {
        final S service;
        final long id;
        final long ranking;
        final String name;
        final Registration attachment;
        int calls;

        Entry(S service, Map<String, ?> properties, Registration attachment) {
            this.service = service;
            this.id = number(properties, Constants.SERVICE_ID);
            this.ranking = number(properties, Constants.SERVICE_RANKING);
            this.name = properties.get(Pass.NAME) instanceof String given ? given : "";
            this.attachment = attachment;
        }
    }
}
