package dev.hotloop.framework;

import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.function.Supplier;
import org.osgi.framework.BundleContext;
import org.osgi.framework.ServiceReference;
import org.osgi.util.tracker.ServiceTracker;

/**
 * Waits until a runtime is ready. The runtime can be replaced, so the launcher shares none of its classes, and the service
 * has a type of the JDK. A runtime that stops cancels its future, and the next one is asked.
 */
final class ReadinessTracker extends ServiceTracker<Supplier<CompletableFuture<String>>, Object> {
    private final CompletableFuture<String> server = new CompletableFuture<>();

    private ReadinessTracker(BundleContext context) {
        super(context, Frameworks.filter("(hotloop.supplies=ready)"), null);
    }

    static CompletableFuture<String> whenReady(BundleContext context) {
        ReadinessTracker tracker = new ReadinessTracker(context);
        tracker.open();
        return tracker.server.whenComplete((url, failure) -> tracker.close());
    }

    @Override
    public Object addingService(ServiceReference<Supplier<CompletableFuture<String>>> reference) {
        var unused = context.getService(reference).get().whenComplete((url, failure) -> {
            Throwable cause = failure instanceof CompletionException ? failure.getCause() : failure;
            if (cause == null) {
                server.complete(url);
            } else if (!(cause instanceof CancellationException)) {
                server.completeExceptionally(new HostException(String.valueOf(cause.getMessage()), cause));
            }
        });
        return reference;
    }
}
