package dev.hotloop.runtime.internal.slot;

import dev.hotloop.runtime.Controller;
import dev.hotloop.runtime.Registration;
import dev.hotloop.runtime.SharedState;
import dev.hotloop.runtime.Workspaces;
import dev.hotloop.runtime.internal.support.Threads;
import dev.hotloop.runtime.spi.ControllerSpec;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentMap;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** All the bundles with controllers, and all slots by name. Thread-safe. */
public final class Registry {
    /** A controller that could not be registered. */
    record Rejection(Origin origin, String name, String reason) {}

    final Machinery machinery;
    private final Map<String, Family> families = new ConcurrentHashMap<>();
    private final Map<String, Slot> slots = new ConcurrentHashMap<>();
    private final Set<Rejection> rejections = ConcurrentHashMap.newKeySet();
    private volatile Policy policy = Policy.UNDECIDED;
    private volatile boolean closed;

    public Registry(Machinery machinery) {
        this.machinery = machinery;
    }

    /**
     * @param loader the context class loader of the controller's threads
     * @param stopping whether the whole bundle is stopping. Its controllers then drain together, with the first to close.
     * @throws IllegalArgumentException if the name is another bundle's
     */
    public <T> Registration register(
            Origin origin,
            @Nullable ClassLoader loader,
            Controller<T> controller,
            ControllerSpec<T> plan,
            BooleanSupplier stopping) {
        Family family = family(origin);
        synchronized (family) {
            if (closed) {
                throw new IllegalStateException("The runtime has stopped.");
            }
            Slot slot = slots.computeIfAbsent(plan.name(), name -> new Slot(name, family, machinery));
            if (!slot.family.equals(family)) {
                throw new IllegalArgumentException("The controller name " + plan.name() + " belongs to the bundle "
                        + slot.family.symbolicName + ". Give this controller another name, or undeploy that bundle.");
            }
            family.slots.put(slot.name, slot);
            Version<T> version = new Version<>(slot, origin, loader, controller, plan);
            family.plugIn(version);
            return () -> {
                if (!version.closed) {
                    boolean all = stopping.getAsBoolean();
                    family.unplug(other -> other.equals(version) || (all && other.origin.id() == origin.id()));
                }
            };
        }
    }

    /** Lists a controller as failed until the result is closed. */
    public Registration reject(Origin origin, String name, String reason) {
        Rejection rejection = new Rejection(origin, name, reason);
        rejections.add(rejection);
        machinery.reassigned().raise();
        return () -> {
            rejections.remove(rejection);
            machinery.reassigned().raise();
        };
    }

    public ConcurrentMap<String, String> memory(Origin origin) {
        return family(origin).memory;
    }

    public SharedState state(Origin origin) {
        return family(origin).state;
    }

    public boolean serves(Origin origin, String controller, String path) {
        Slot slot = slots.get(controller);
        return slot != null
                && slot.work.route(path) instanceof Route.To to
                && to.version().origin.id() == origin.id();
    }

    public void serve(Origin origin, Workspaces where) {
        family(origin).serve(origin.id(), where);
    }

    public void uninstalled(long bundleId) {
        for (Family family : families.values()) {
            if (family.bundleIds.contains(bundleId)) {
                synchronized (family) {
                    family.uninstalled(bundleId).forEach(slot -> slots.remove(slot.name));
                    families.computeIfPresent(
                            family.symbolicName, (name, same) -> same.bundleIds.isEmpty() ? null : same);
                }
            }
        }
    }

    public Policy policy() {
        return policy;
    }

    /** Returns once all work that the policy takes away has drained. Callers take turns. */
    public void enact(Policy next) {
        if (!next.equals(policy)) {
            policy = next;
            inParallel(Family::settle);
        }
    }

    /** Cuts off the reconciles that have run for too long. To be called about once a second. */
    public void enforceDeadlines() {
        slots.values()
                .forEach(slot -> slot.work.enforce(machinery.settings().get().reconcile()));
    }

    /** Drains every controller. */
    public void close() {
        closed = true;
        inParallel(family -> family.unplug(version -> true));
        machinery.reassigned().raise();
    }

    boolean closed() {
        return closed;
    }

    /** Sorted by name. */
    List<Slot> slots() {
        return slots.values().stream()
                .sorted(Comparator.comparing(slot -> slot.name))
                .toList();
    }

    Collection<Slot> unsortedSlots() {
        return slots.values();
    }

    Collection<Rejection> rejections() {
        return List.copyOf(rejections);
    }

    private Family family(Origin origin) {
        return families.compute(origin.symbolicName(), (name, known) -> {
            Family family = known != null ? known : new Family(name, machinery, () -> policy);
            family.bundleIds.add(origin.id());
            return family;
        });
    }

    /** One bundle's slow drain must not pause, or prolong, another's. */
    private void inParallel(Consumer<Family> change) {
        boolean interrupted = false;
        for (Thread thread : families.values().stream()
                .map(family -> Threads.start("hand-over", () -> change.accept(family)))
                .toList()) {
            while (thread.isAlive()) {
                try {
                    thread.join();
                } catch (InterruptedException e) {
                    // Callers give work to other hosts on return, so they must not return early. Drains are bounded.
                    interrupted = true;
                }
            }
        }
        if (interrupted) {
            Thread.currentThread().interrupt();
        }
    }
}
