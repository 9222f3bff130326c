package dev.hotloop.cli;

import dev.hotloop.framework.FelixHost;
import java.lang.reflect.InvocationTargetException;
import java.util.List;
import java.util.Optional;

/**
 * What the runtime says of the host. The launcher shares no class with the runtime, which can be replaced while it runs,
 * and so asks by reflection.
 *
 * @param server empty while the kubeconfig cannot be read
 */
record RuntimeState(boolean ready, String server, List<String> problems) {
    private static final String MANAGER = "dev.hotloop.runtime.Manager";

    /** Empty while the runtime starts or stops. */
    static Optional<RuntimeState> of(FelixHost host) {
        try {
            Optional<Object> manager = host.service(MANAGER);
            if (manager.isEmpty()) {
                return Optional.empty();
            }
            Class<?> api = manager.get().getClass().getClassLoader().loadClass(MANAGER);
            Object info = api.getMethod("host").invoke(manager.get());
            return Optional.of(new RuntimeState(
                    (Boolean) part(info, "ready"),
                    (String) part(info, "server"),
                    ((List<?>) part(info, "problems"))
                            .stream().map(Object::toString).toList()));
        } catch (InvocationTargetException | IllegalStateException stopping) {
            return Optional.empty();
        } catch (ReflectiveOperationException e) {
            throw new LinkageError("the runtime's API does not fit this launcher", e);
        }
    }

    private static Object part(Object info, String name) throws ReflectiveOperationException {
        return info.getClass().getMethod(name).invoke(info);
    }
}
