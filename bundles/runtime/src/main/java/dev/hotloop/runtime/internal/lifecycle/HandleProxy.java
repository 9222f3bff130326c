package dev.hotloop.runtime.internal.lifecycle;

import dev.hotloop.runtime.ApiException;
import dev.hotloop.runtime.Client;
import dev.hotloop.runtime.Handles;
import dev.hotloop.runtime.Target;
import dev.hotloop.runtime.internal.dispatch.ControllerVersion;
import dev.hotloop.runtime.internal.dispatch.DispatchContext;
import dev.hotloop.runtime.internal.dispatch.Invocation;
import dev.hotloop.runtime.internal.dispatch.Scheduler;
import dev.hotloop.runtime.internal.routing.Assignment;
import dev.hotloop.runtime.internal.routing.Route;
import dev.hotloop.runtime.internal.routing.Transition;
import dev.hotloop.runtime.internal.support.Signal;
import dev.hotloop.runtime.spi.ControllerSpec;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * Sends each call on an offered interface to the version that serves the target's workspace at that moment.
 *
 * @param changed the signal that the registry raises
 * @param awaitJoined waits, if the host has just started, until it knows what it is to run
 */
public record HandleProxy(Registry registry, DispatchContext context, Signal changed, Runnable awaitJoined)
        implements Handles {
    /** The stock {@code update} stops a bundle before its successor starts, and only time tells that from a {@code stop}. */
    private static final Duration SUCCESSOR_WAIT = Duration.ofSeconds(5);

    /** The end of {@link #SUCCESSOR_WAIT} raises no signal. */
    private static final long RECHECK_NANOS = Duration.ofMillis(100).toNanos();

    private record Call(Scheduler scheduler, Invocation invocation, ControllerSpec.Offer<?> offer) {}

    @Override
    public <S> S open(Class<S> api, Target target) {
        if (!api.isInterface()) {
            throw new IllegalArgumentException(api.getName() + " is not an interface, so no controller can offer it.");
        }
        InvocationHandler handler = (proxy, method, arguments) -> {
            if (method.getDeclaringClass() == Object.class) {
                return switch (method.getName()) {
                    case "equals" -> arguments[0] == proxy;
                    case "hashCode" -> System.identityHashCode(proxy);
                    default -> api.getSimpleName() + " of " + target;
                };
            }
            return method.isDefault()
                    ? InvocationHandler.invokeDefault(proxy, method, arguments)
                    : invoke(api, target, method, arguments);
        };
        return api.cast(Proxy.newProxyInstance(api.getClassLoader(), new Class<?>[] {api}, handler));
    }

    private @Nullable Object invoke(Class<?> api, Target target, Method method, Object @Nullable [] arguments)
            throws Throwable {
        Invocation outer = Invocation.current();
        awaitJoined.run();
        Call call = begin(api, target, outer);
        Invocation.setCurrent(call.invocation);
        try {
            Client client = call.invocation.openClient(context, "").live();
            return method.invoke(call.offer.factory().apply(target, client), arguments);
        } catch (InvocationTargetException e) {
            if (e.getCause() instanceof ApiException.Fenced fenced) {
                throw new ApiException.Unavailable(String.valueOf(fenced.getMessage()));
            }
            throw e.getCause();
        } finally {
            Invocation.setCurrent(outer);
            call.scheduler.invocations().end(call.invocation);
        }
    }

    /** Waits while the workspace is being handed over, or a successor may still come. */
    private Call begin(Class<?> api, Target target, @Nullable Invocation outer) {
        String path = target.workspace();
        long deadline = System.nanoTime()
                + context.settings()
                        .get()
                        .drain()
                        .plus(SUCCESSOR_WAIT.multipliedBy(2))
                        .toNanos();
        while (true) {
            long seen = changed.count();
            String reason = "No running controller offers it. Start or deploy its bundle.";
            boolean temporary = false;
            for (Slot slot : registry.offering(api)) {
                // The drain waits for the outer invocation, so a call from within it must not wait for the drain.
                boolean nested = outer != null && outer.delaysHandOverOf(slot.symbolicName());
                slot.awaitScopes(path);
                Route route = nested ? slot.assignment().route(path) : slot.route(path);
                if (route instanceof Route.To to) {
                    ControllerVersion<?> version = slot.version(to.version());
                    ControllerSpec.Offer<?> offer = version == null ? null : offerOf(version, api);
                    if (version != null && offer != null) {
                        Invocation invocation = slot.scheduler().invocations().beginCall(version, path, nested);
                        if (invocation != null) {
                            return new Call(slot.scheduler(), invocation, offer);
                        }
                    }
                    // A hand-over has begun, or ended, since the route was read.
                    temporary |= version == null || offer != null;
                } else {
                    reason = slot.name() + ": " + route.reason();
                    temporary |= route.equals(Transition.MOVING)
                            || (route.equals(Assignment.NO_CODE) && slot.lostAVersionWithin(SUCCESSOR_WAIT));
                }
            }
            if (!temporary || registry.closed() || System.nanoTime() - deadline > 0) {
                throw unavailable(api, path, reason);
            }
            try {
                changed.awaitAfter(seen, RECHECK_NANOS);
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
                throw unavailable(api, path, "The caller was interrupted while it waited out a swap.");
            }
        }
    }

    private static ControllerSpec.@Nullable Offer<?> offerOf(ControllerVersion<?> version, Class<?> api) {
        return version.spec().offers().stream()
                .filter(offer -> offer.api().equals(api))
                .findFirst()
                .orElse(null);
    }

    private static ApiException unavailable(Class<?> api, String path, String reason) {
        return new ApiException.Unavailable(api.getSimpleName() + " is not available in " + path + ". " + reason);
    }
}
