package dev.hotloop.runtime.internal.dispatch;

import dev.hotloop.runtime.Controller;
import dev.hotloop.runtime.Dispatcher;
import dev.hotloop.runtime.internal.client.Permit;
import dev.hotloop.runtime.internal.client.Session;
import dev.hotloop.runtime.internal.queue.PooledDispatcher;
import dev.hotloop.runtime.internal.routing.VersionId;
import dev.hotloop.runtime.internal.support.Backoff;
import dev.hotloop.runtime.internal.support.Threads;
import dev.hotloop.runtime.internal.topology.Source;
import dev.hotloop.runtime.spi.ControllerSpec;
import java.time.Duration;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;
import org.slf4j.MDC;

/**
 * One version's code for one controller. Immutable. It keeps the bundle's class loader alive, so whatever outlives a swap
 * refers to it by {@link VersionId}.
 *
 * @param loader the context class loader of its threads
 * @param source its own kind
 * @param sources all kinds that it watches, its own first
 */
public record ControllerVersion<T>(
        VersionId id,
        Origin origin,
        @Nullable ClassLoader loader,
        Controller<T> controller,
        ControllerSpec<T> spec,
        Source source,
        Set<Source> sources) {
    private static final AtomicLong SERIALS = new AtomicLong();

    public static <T> ControllerVersion<T> of(
            Origin origin, @Nullable ClassLoader loader, Controller<T> controller, ControllerSpec<T> spec) {
        Source source = Source.of(spec, spec.kind());
        Set<Source> sources = new LinkedHashSet<>(List.of(source));
        spec.watches().forEach(watch -> sources.add(Source.of(spec, watch.kind())));
        VersionId id = new VersionId(origin.id(), SERIALS.incrementAndGet());
        return new ControllerVersion<>(
                id, origin, loader, controller, spec, source, Collections.unmodifiableSet(sources));
    }

    /** For whom the clients of its reconciles and calls work. */
    public Session session(Permit permit) {
        return new Session(spec.fieldManager(), source.export(), sources, origin.rights(), permit);
    }

    public Thread startThread(String role, Runnable body) {
        Thread thread = newThread(role, body);
        thread.start();
        return thread;
    }

    /** Threads are not shared between versions, so that their thread locals end with the version. */
    Thread newThread(String role, Runnable body) {
        return Threads.make(spec.name() + "-" + role, loader, () -> {
            labelLogs();
            body.run();
        });
    }

    /** Calls the handler on this version's own threads, for one key of each workspace at a time. */
    Dispatcher<String> dispatcher(String role, Duration deadline, Dispatcher.Handler<String> handler) {
        Dispatcher.Options options = new Dispatcher.Options(1, deadline, spec.backoffBase(), spec.backoffMax());
        return new PooledDispatcher<>(spec.name() + "-" + role, options, key -> {
            Thread.currentThread().setContextClassLoader(loader);
            labelLogs();
            return handler.handle(key);
        });
    }

    private void labelLogs() {
        MDC.put("controller", spec.name());
        MDC.put("version", origin.version());
    }

    public Backoff backoff() {
        return new Backoff(spec.backoffBase(), spec.backoffMax());
    }
}
