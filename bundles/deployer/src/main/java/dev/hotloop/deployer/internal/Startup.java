package dev.hotloop.deployer.internal;

import dev.hotloop.deployer.DeployException;
import dev.hotloop.runtime.Controller;
import dev.hotloop.runtime.admin.ControllerInfo;
import dev.hotloop.runtime.admin.State;
import dev.hotloop.runtime.admin.VersionInfo;
import java.time.Duration;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.osgi.framework.Bundle;
import org.osgi.framework.Constants;
import org.osgi.framework.ServiceReference;
import org.osgi.service.component.runtime.dto.ComponentConfigurationDTO;
import org.osgi.service.component.runtime.dto.ComponentDescriptionDTO;

/** Starts a bundle and tells whether it has come up. A {@link DeployException} says why it has not. */
record Startup(Surroundings surroundings, Bundles bundles) {
    private static final Duration POLL = Duration.ofMillis(25);

    /** Controllers that a bundle registers by itself come unannounced, so one that lacks some is given this long. */
    private static final Duration STRAGGLERS = Duration.ofSeconds(2);

    /** A wait that lasts this long is worth telling. */
    private static final Duration NOTICEABLE = Duration.ofSeconds(2);

    /**
     * @param expected the controllers of the version that it replaces; it must have some, but may drop others
     * @param progress hears what a long wait is for
     */
    void bringUp(Bundle bundle, List<String> expected, Consumer<String> progress) throws InterruptedException {
        int seconds = surroundings.settings().startSeconds();
        Future<?> start = bundles.start(bundle);
        try {
            long begun = System.nanoTime();
            Set<String> told = new HashSet<>();
            await(seconds, "startSeconds", () -> {
                Optional<String> found = obstacle(bundle, start, !expected.isEmpty());
                if (found.isPresent() && System.nanoTime() - begun > NOTICEABLE.toNanos() && told.add(found.get())) {
                    progress.accept("Not up yet: " + Reasons.withoutStop(found.get()) + ".");
                }
                return found;
            });
            if (!controllersOf(bundle).containsAll(expected)) {
                poll(
                        STRAGGLERS,
                        () -> expected.stream()
                                .filter(name -> !controllersOf(bundle).contains(name))
                                .findAny());
                await(seconds, "startSeconds", () -> obstacle(bundle, start, true));
            }
        } finally {
            start.cancel(true);
        }
    }

    /** Waits until there is no obstacle. */
    static void await(int seconds, String setting, Supplier<Optional<String>> obstacle) throws InterruptedException {
        Optional<String> last = poll(Duration.ofSeconds(seconds), obstacle);
        if (last.isPresent()) {
            throw new DeployException("after %d s, %s. If it only needs longer, raise %s in etc/%s.cfg."
                    .formatted(seconds, Reasons.withoutStop(last.get()), setting, Settings.PID));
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

    private static Optional<String> poll(Duration limit, Supplier<Optional<String>> obstacle)
            throws InterruptedException {
        long start = System.nanoTime();
        Optional<String> found = obstacle.get();
        while (found.isPresent() && System.nanoTime() - start < limit.toNanos()) {
            Thread.sleep(POLL.toMillis());
            found = obstacle.get();
        }
        return found;
    }

    private Optional<String> obstacle(Bundle bundle, Future<?> start, boolean needsControllers) {
        if (!start.isDone()) {
            return Optional.of("its activation has not returned");
        }
        requireStarted(start);
        // Both are asked each time, since either may know of a failure that ends the wait.
        Optional<String> component = componentObstacle(bundle);
        Optional<String> controller = controllerObstacle(bundle, needsControllers);
        return component.or(() -> controller);
    }

    private static void requireStarted(Future<?> start) {
        try {
            start.get();
        } catch (ExecutionException e) {
            throw new DeployException("it failed to start (" + Reasons.of(e) + "). Fix that and deploy again.");
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    private Optional<String> componentObstacle(Bundle bundle) {
        Optional<String> obstacle = Optional.empty();
        for (ComponentDescriptionDTO component : surroundings.components().getComponentDescriptionDTOs(bundle)) {
            for (ComponentConfigurationDTO instance :
                    surroundings.components().getComponentConfigurationDTOs(component)) {
                if (instance.state == ComponentConfigurationDTO.FAILED_ACTIVATION) {
                    throw new DeployException("its component %s failed to activate (%s). Fix that and deploy again."
                            .formatted(component.name, Reasons.ofTrace(String.valueOf(instance.failure))));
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

    private Optional<String> controllerObstacle(Bundle bundle, boolean needsControllers) {
        long published = servicesOf(bundle)
                .filter(service -> interfacesOf(service).contains(Controller.class.getName()))
                .count();
        Optional<String> obstacle = Optional.empty();
        int registered = 0;
        for (ControllerInfo controller : surroundings.controllers()) {
            for (VersionInfo version : controller.versions()) {
                if (version.bundleId() != bundle.getBundleId()) {
                    continue;
                }
                registered++;
                if (version.state() == State.FAILED) {
                    throw new DeployException("its controller " + controller.name() + " cannot be registered: "
                            + Reasons.withoutStop(version.detail()) + ".");
                }
                if (version.state() == State.WAITING && !othersWaitAlike(controller, version)) {
                    obstacle = Optional.of("its controller " + controller.name() + " still waits: " + version.detail());
                }
            }
        }
        if (registered < published) {
            return Optional.of("the activation of one of its controllers has not returned");
        }
        return registered == 0 && needsControllers ? Optional.of("it has no controllers") : obstacle;
    }

    /** What holds up the running version too, such as an outage, is not held against the new one. */
    private static boolean othersWaitAlike(ControllerInfo controller, VersionInfo version) {
        return controller.versions().stream()
                .anyMatch(other -> other.bundleId() != version.bundleId()
                        && other.state() == State.WAITING
                        && other.detail().equals(version.detail()));
    }

    private Set<String> controllersOf(Bundle bundle) {
        Set<String> names = new HashSet<>();
        for (ControllerInfo controller : surroundings.controllers()) {
            if (controller.versions().stream().anyMatch(version -> version.bundleId() == bundle.getBundleId())) {
                names.add(controller.name());
            }
        }
        return names;
    }
}
