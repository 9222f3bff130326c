package dev.hotloop.compose.internal.children;

import dev.hotloop.contracts.compose.ComponentType;
import dev.hotloop.runtime.ApiException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executor;
import java.util.concurrent.FutureTask;
import java.util.function.Function;

/** Lists all component kinds at once. */
final class ComponentLists {
    private static final List<ComponentType> BY_NAME = Arrays.stream(ComponentType.values())
            .sorted(Comparator.comparing(ComponentType::kindName))
            .toList();

    private ComponentLists() {}

    /** The results in the order of the kinds' names. It waits for every list, and a failure carries the later ones. */
    static <T> List<T> list(Executor executor, Function<ComponentType, List<T>> list) {
        List<FutureTask<List<T>>> tasks = BY_NAME.stream()
                .map(type -> new FutureTask<>(() -> list.apply(type)))
                .toList();
        tasks.forEach(executor::execute);
        List<T> all = new ArrayList<>();
        List<RuntimeException> failures = new ArrayList<>();
        for (FutureTask<List<T>> task : tasks) {
            try {
                all.addAll(task.get());
            } catch (ExecutionException e) {
                failures.add(e.getCause() instanceof RuntimeException cause ? cause : new IllegalStateException(e));
            } catch (InterruptedException e) {
                tasks.forEach(each -> each.cancel(true));
                Thread.currentThread().interrupt();
                throw new ApiException.Unavailable("Listing the components was interrupted.", Duration.ZERO, e);
            }
        }
        if (failures.isEmpty()) {
            return List.copyOf(all);
        }
        RuntimeException first = failures.get(0);
        failures.stream().filter(other -> !other.equals(first)).forEach(first::addSuppressed);
        throw first;
    }
}
