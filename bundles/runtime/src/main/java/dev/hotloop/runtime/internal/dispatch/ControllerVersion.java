package dev.hotloop.runtime.internal.dispatch;

import dev.hotloop.runtime.Controller;
import dev.hotloop.runtime.internal.routing.VersionId;
import dev.hotloop.runtime.internal.support.Backoff;
import dev.hotloop.runtime.internal.support.Failures;
import dev.hotloop.runtime.internal.support.Threads;
import dev.hotloop.runtime.internal.topology.Source;
import dev.hotloop.runtime.spi.ControllerSpec;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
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
    private static final Logger LOG = LoggerFactory.getLogger(ControllerVersion.class);
    private static final AtomicLong SERIALS = new AtomicLong();

    public static <T> ControllerVersion<T> of(
            Origin origin, @Nullable ClassLoader loader, Controller<T> controller, ControllerSpec<T> spec) {
        Source source = Source.of(spec.kind());
        Set<Source> sources = new LinkedHashSet<>(List.of(source));
        spec.watches().forEach(watch -> sources.add(Source.of(watch.kind())));
        VersionId id = new VersionId(origin.id(), SERIALS.incrementAndGet());
        return new ControllerVersion<>(
                id, origin, loader, controller, spec, source, Collections.unmodifiableSet(sources));
    }

    public Thread startThread(String role, Runnable body) {
        Thread thread = newThread(role, body);
        thread.start();
        return thread;
    }

    /** Threads are not shared between versions, so that their thread locals end with the version. */
    Thread newThread(String role, Runnable body) {
        return Threads.make(spec.name() + "-" + role, loader, () -> {
            MDC.put("controller", spec.name());
            MDC.put("version", origin.version());
            body.run();
        });
    }

    /** Whether the path passes {@code inWorkspaces}. */
    public boolean covers(String path) {
        try {
            return spec.scope().test(path);
        } catch (RuntimeException | LinkageError | StackOverflowError e) {
            LOG.warn(
                    "Controller {} leaves out {}, because its inWorkspaces test failed: {}",
                    spec.name(),
                    path,
                    Failures.describe(e));
            return false;
        }
    }

    public Backoff backoff() {
        return new Backoff(spec.backoffBase(), spec.backoffMax());
    }
}
