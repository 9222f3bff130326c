package dev.hotloop.deployer.internal;

import dev.hotloop.deployer.DeployException;
import dev.hotloop.runtime.Controller;
import dev.hotloop.runtime.admin.Readiness;
import dev.hotloop.runtime.admin.WebhookSetup;
import java.time.Duration;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.osgi.framework.Bundle;
import org.osgi.framework.Constants;
import org.osgi.framework.InvalidSyntaxException;
import org.osgi.framework.ServiceReference;
import org.osgi.service.component.runtime.dto.ComponentConfigurationDTO;
import org.osgi.service.component.runtime.dto.ComponentDescriptionDTO;

/** Starts a bundle and tells whether it has come up. A {@link DeployException} says why it has not. */
record Startup(HostServices services, Bundles bundles) {
    /** A bundle may register controllers at any time, so one that lacks some of its predecessor's is given this long. */
    private static final Duration LATE_CONTROLLERS = Duration.ofSeconds(2);

    /** The caller is told what it waits for only after this long. */
    private static final Duration QUIET = Duration.ofSeconds(2);

    /**
     * @param expected the controllers of the version that it replaces; it must have some, but may drop others
     * @param progress hears what a long wait is for
     */
    void start(Bundle bundle, List<String> expected, Consumer<String> progress) throws InterruptedException {
        Waiter waiter = services.waiter();
        CompletableFuture<Void> started = bundles.start(bundle);
        var unused = started.whenComplete((none, failure) -> waiter.wake());
        try {
            Supplier<Optional<String>> obstacle = () -> obstacle(bundle, started, !expected.isEmpty());
            awaitUp(obstacle, progress);
            if (missing(bundle, expected).isPresent()) {
                waiter.await(LATE_CONTROLLERS, () -> missing(bundle, expected));
                awaitUp(obstacle, progress);
            }
        } finally {
            started.cancel(true);
        }
    }

    /** Waits for the port to open if the bundle has webhooks, so that an {@code install} right afterwards finds it. */
    Optional<String> whyWebhooksAreNotServed(Bundle bundle) throws InterruptedException {
        List<Readiness> known = controllersOf(bundle);
        if (withoutWebhooks(known) == known.size()) {
            return Optional.empty();
        }
        Duration limit = Duration.ofSeconds(services.settings().startSeconds());
        services.waiter().await(limit, () -> whyClosed(bundle).filter(WebhookSetup.OPENING::equals));
        return whyClosed(bundle);
    }

    private static Optional<String> whyClosed(Bundle bundle) {
        try {
            return Stream.ofNullable(
                            bundle.getBundleContext().getAllServiceReferences(null, "(" + WebhookSetup.CLOSED + "=*)"))
                    .flatMap(Arrays::stream)
                    .map(service -> String.valueOf(service.getProperty(WebhookSetup.CLOSED)))
                    .findAny();
        } catch (InvalidSyntaxException e) {
            throw new AssertionError(e);
        }
    }

    private void awaitUp(Supplier<Optional<String>> obstacle, Consumer<String> progress) throws InterruptedException {
        int seconds = services.settings().startSeconds();
        Duration limit = Duration.ofSeconds(seconds);
        Optional<String> left = services.waiter().await(Collections.min(List.of(QUIET, limit)), obstacle);
        if (left.isPresent() && limit.compareTo(QUIET) > 0) {
            Set<String> told = new HashSet<>();
            left = services.waiter().await(limit.minus(QUIET), services::objectsListed, () -> {
                Optional<String> found = obstacle.get();
                found.filter(told::add)
                        .ifPresent(text -> progress.accept("Not up yet: " + Causes.withoutStop(text) + "."));
                return found;
            });
        }
        if (left.isPresent()) {
            throw Waiter.timedOut(seconds, "startSeconds", left.get());
        }
    }

    /** The names of the plain interfaces under which the service is registered. */
    static List<String> interfacesOf(ServiceReference<?> service) {
        return service.getProperty(Constants.OBJECTCLASS) instanceof String[] names ? List.of(names) : List.of();
    }

    static Stream<ServiceReference<?>> servicesOf(Bundle bundle) {
        return Stream.<ServiceReference<?>[]>ofNullable(bundle.getRegisteredServices())
                .flatMap(Arrays::stream);
    }

    private Optional<String> obstacle(Bundle bundle, Future<?> start, boolean needsControllers) {
        if (!start.isDone()) {
            return Optional.of("its activation has not returned");
        }
        requireStarted(start);
        // Both are asked each time, since either may know of a failure that ends the wait.
        Optional<String> component = componentObstacle(bundle);
        Optional<String> controller = controllerObstacle(controllersOf(bundle), published(bundle), needsControllers);
        return component.or(() -> controller);
    }

    /** Whether the bundle has started, and the runtime knows its controllers. */
    boolean hasRegistered(Bundle bundle) {
        List<Readiness> known = controllersOf(bundle);
        return bundle.getState() == Bundle.ACTIVE && !known.isEmpty() && withoutWebhooks(known) >= published(bundle);
    }

    private static long withoutWebhooks(List<Readiness> known) {
        return known.stream()
                .filter(each -> !each.controller().endsWith(Readiness.WEBHOOKS))
                .count();
    }

    private static long published(Bundle bundle) {
        return servicesOf(bundle)
                .filter(service -> interfacesOf(service).contains(Controller.class.getName()))
                .count();
    }

    private static void requireStarted(Future<?> start) {
        try {
            start.get();
        } catch (ExecutionException e) {
            throw new DeployException("it failed to start (" + Causes.of(e) + "). Fix that and deploy again.");
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    Optional<String> componentObstacle(Bundle bundle) {
        Optional<String> obstacle = Optional.empty();
        for (ComponentDescriptionDTO component : services.components().getComponentDescriptionDTOs(bundle)) {
            for (ComponentConfigurationDTO instance : services.components().getComponentConfigurationDTOs(component)) {
                if (instance.state == ComponentConfigurationDTO.FAILED_ACTIVATION) {
                    throw new DeployException("its component %s failed to activate (%s). Fix that and deploy again."
                            .formatted(component.name, Causes.ofTrace(String.valueOf(instance.failure))));
                }
                if (instance.state == ComponentConfigurationDTO.UNSATISFIED_REFERENCE
                        && Arrays.asList(component.serviceInterfaces).contains(Controller.class.getName())) {
                    obstacle = Optional.of(
                            "its component " + component.name + " lacks the service " + lacking(component, instance));
                }
            }
        }
        return obstacle;
    }

    private static String lacking(ComponentDescriptionDTO component, ComponentConfigurationDTO instance) {
        List<String> references = Arrays.stream(instance.unsatisfiedReferences)
                .map(reference -> reference.name)
                .toList();
        return String.join(
                ", ",
                Arrays.stream(component.references)
                        .filter(reference -> references.contains(reference.name))
                        .map(reference -> reference.interfaceName)
                        .toList());
    }

    /**
     * What holds up the running version too, such as an outage, is no obstacle.
     *
     * @param published how many controller services the bundle has
     * @throws DeployException if a controller was rejected
     */
    static Optional<String> controllerObstacle(List<Readiness> controllers, long published, boolean needsControllers) {
        for (Readiness each : controllers) {
            if (each.phase() == Readiness.Phase.REJECTED) {
                throw new DeployException("its controller " + each.controller() + " cannot be registered: "
                        + Causes.withoutStop(each.detail()) + ".");
            }
        }
        if (withoutWebhooks(controllers) < published) {
            return Optional.of("the activation of one of its controllers has not returned");
        }
        if (controllers.isEmpty() && needsControllers) {
            return Optional.of("it has no controllers");
        }
        return controllers.stream()
                .filter(each -> each.phase() == Readiness.Phase.WAITING)
                .findFirst()
                .map(each -> "its controller " + each.controller() + " still waits: " + each.detail());
    }

    private Optional<String> missing(Bundle bundle, List<String> expected) {
        List<String> present =
                controllersOf(bundle).stream().map(Readiness::controller).toList();
        return expected.stream().filter(name -> !present.contains(name)).findAny();
    }

    private List<Readiness> controllersOf(Bundle bundle) {
        return services.readiness().stream()
                .filter(version -> version.bundleId() == bundle.getBundleId())
                .toList();
    }
}
