package dev.hotloop.runtime.internal.slot;

import dev.hotloop.runtime.ApiException;
import dev.hotloop.runtime.Target;
import dev.hotloop.runtime.internal.support.Signal;
import dev.hotloop.runtime.spi.ControllerSpec;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** Leads each call on an offered interface to the version that serves the target's workspace at that moment. */
public final class Handle implements InvocationHandler {
    /** The stock {@code update} stops a bundle before its successor starts. Only time tells that from a {@code stop}. */
    private static final Duration FOR_A_SUCCESSOR = Duration.ofSeconds(5);

    private static final long BETWEEN_LOOKS = Duration.ofMillis(100).toNanos();

    private final Registry registry;
    private final Class<?> api;
    private final Target target;

    private Handle(Registry registry, Class<?> api, Target target) {
        this.registry = registry;
        this.api = api;
        this.target = target;
    }

    public static <S> S open(Registry registry, Class<S> api, Target target) {
        if (!api.isInterface()) {
            throw new IllegalArgumentException(api.getName() + " is not an interface, so no controller can offer it.");
        }
        return api.cast(
                Proxy.newProxyInstance(api.getClassLoader(), new Class<?>[] {api}, new Handle(registry, api, target)));
    }

    @Override
    public @Nullable Object invoke(Object proxy, Method method, Object @Nullable [] arguments) throws Throwable {
        if (method.getDeclaringClass() == Object.class) {
            return switch (method.getName()) {
                case "equals" -> arguments != null && arguments[0] == proxy;
                case "hashCode" -> System.identityHashCode(proxy);
                default -> api.getSimpleName() + " of " + target;
            };
        }
        if (method.isDefault()) {
            return InvocationHandler.invokeDefault(proxy, method, arguments);
        }
        Activity outer = Activity.current();
        Call call = begin(outer);
        Version<?> version = call.activity.version;
        Activity.setCurrent(call.activity);
        try {
            return method.invoke(
                    call.offer
                            .factory()
                            .apply(target, version.client(call.activity, "").live()),
                    arguments);
        } catch (InvocationTargetException e) {
            if (e.getCause() instanceof ApiException.Fenced fenced) {
                throw new ApiException.Unavailable(String.valueOf(fenced.getMessage()));
            }
            throw e.getCause();
        } finally {
            Activity.setCurrent(outer);
            version.slot.work.leave(call.activity);
        }
    }

    private record Call(Activity activity, ControllerSpec.Offer<?> offer) {}

    private Call begin(@Nullable Activity outer) {
        Signal reassigned = registry.machinery.reassigned();
        long deadline = System.nanoTime()
                + registry.machinery
                        .settings()
                        .get()
                        .drain()
                        .plus(FOR_A_SUCCESSOR)
                        .plus(FOR_A_SUCCESSOR)
                        .toNanos();
        while (true) {
            long seen = reassigned.count();
            String reason = "No running controller offers it. Start or deploy its bundle.";
            boolean passing = false;
            for (Slot slot : registry.unsortedSlots()) {
                if (!slot.interests().offers().contains(api.getName())) {
                    continue;
                }
                // The drain waits for the outer work, so a call from within it must not wait for the drain.
                boolean inner = outer != null && outer.cut == null && outer.version.slot.family.equals(slot.family);
                Route route = inner ? slot.assignment().route(target.workspace()) : slot.work.route(target.workspace());
                if (route instanceof Route.To to) {
                    ControllerSpec.Offer<?> offer = offerOf(to.version());
                    Activity activity = offer == null ? null : slot.work.enter(to.version(), target.workspace(), inner);
                    if (offer != null && activity != null) {
                        return new Call(activity, offer);
                    }
                    passing |= offer != null;
                } else {
                    reason = slot.name + ": "
                            + (route instanceof Route.Held held ? held.reason() : ((Route.Elsewhere) route).reason());
                    passing |= route.equals(Work.MOVING)
                            || (route.equals(Assignment.NO_CODE)
                                    && System.nanoTime() - slot.unpluggedAt < FOR_A_SUCCESSOR.toNanos());
                }
            }
            if (!passing || registry.closed() || System.nanoTime() - deadline > 0) {
                throw unavailable(reason);
            }
            try {
                reassigned.awaitAfter(seen, BETWEEN_LOOKS);
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
                throw unavailable("The caller was interrupted while it waited out a swap.");
            }
        }
    }

    private ControllerSpec.@Nullable Offer<?> offerOf(Version<?> version) {
        return version.plan.offers().stream()
                .filter(offer -> offer.api().equals(api))
                .findFirst()
                .orElse(null);
    }

    private ApiException unavailable(String reason) {
        return new ApiException.Unavailable(
                api.getSimpleName() + " is not available in " + target.workspace() + ". " + reason);
    }
}
