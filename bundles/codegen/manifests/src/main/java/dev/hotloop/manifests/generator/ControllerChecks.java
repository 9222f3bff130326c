package dev.hotloop.manifests.generator;

import dev.hotloop.manifests.ManifestException;
import dev.hotloop.manifests.Manifests;
import dev.hotloop.runtime.Controller;
import dev.hotloop.runtime.ForeignKind;
import dev.hotloop.runtime.Kind;
import dev.hotloop.runtime.spi.ControllerSpec;
import java.util.List;
import java.util.Optional;

/**
 * Finds at build time the mistakes that would leave a controller silently idle, or waiting, in a host.
 *
 * @param manifests those of the project itself
 */
record ControllerChecks(List<CompiledClass> classes, Manifests manifests) {
    private static final String COMPONENT = "org.osgi.service.component.annotations.Component";

    void check() {
        for (CompiledClass compiled : classes) {
            Class<?> type = compiled.type();
            if (compiled.isConcrete(Controller.class)) {
                checkPublished(compiled, classes);
                planOf(type).ifPresent(plan -> check(type.getSimpleName(), plan));
            }
        }
    }

    /** A controller that other code names may be registered by that code. */
    static void checkPublished(CompiledClass controller, List<CompiledClass> classes) {
        Class<?> type = controller.type();
        boolean named = classes.stream()
                .anyMatch(other -> other.type().getNestHost() != type && other.mentions(type.getName()));
        if (!named && !controller.mentions(COMPONENT)) {
            throw new ManifestException(
                    type.getSimpleName() + " would never run; mark the class with @Component (" + COMPONENT + ")");
        }
    }

    /** Empty if the controller needs a host to define itself; the host then reports its mistakes. */
    private static Optional<ControllerSpec<?>> planOf(Class<?> type) {
        Controller<?> controller;
        try {
            controller = (Controller<?>) type.getConstructor().newInstance();
        } catch (ReflectiveOperationException needsServices) {
            return Optional.empty();
        }
        try {
            return Optional.of(ControllerSpec.of(controller.define()));
        } catch (IllegalArgumentException e) {
            throw new ManifestException(type.getSimpleName() + ".define(): " + e.getMessage());
        } catch (RuntimeException needsActivation) {
            return Optional.empty();
        }
    }

    private void check(String controller, ControllerSpec<?> plan) {
        check(controller, plan.kind());
        plan.watches().forEach(watch -> check(controller, watch.kind()));
    }

    private void check(String controller, Kind<?> kind) {
        String resource = kind.group().isEmpty() ? kind.plural() : kind.plural() + "." + kind.group();
        Optional<String> home = manifests.exports().stream()
                .filter(name -> manifests.export(name).schemaOf(resource).isPresent())
                .findFirst();
        if (home.isPresent() && !home.get().equals(kind.export())) {
            throw new ManifestException(controller + " looks for " + kind.name() + " in the export '" + kind.export()
                    + "', but '" + home.get() + "' serves it; name that export, or none");
        }
        if (!Versions.isServed(kind)) {
            throw new ManifestException(controller + " watches " + kind.type().getName()
                    + ", whose version is not served; use the record of another version");
        }
        if (home.isEmpty()
                && (isBuiltIn(kind) || kind.type().isAnnotationPresent(ForeignKind.class))
                && manifests.exports().contains(kind.export())
                && manifests.export(kind.export()).claimOn(resource).isEmpty()) {
            String group = kind.group().isEmpty() ? "" : "group = \"" + kind.group() + "\", ";
            throw new ManifestException(controller + " watches " + kind.name() + ", which the export '" + kind.export()
                    + "' does not claim; add @Claim(" + group + "resource = \"" + kind.plural()
                    + "\") beside @ApiKind");
        }
    }

    private static boolean isBuiltIn(Kind<?> kind) {
        return !kind.group().contains(".") || kind.group().endsWith(".k8s.io");
    }
}
