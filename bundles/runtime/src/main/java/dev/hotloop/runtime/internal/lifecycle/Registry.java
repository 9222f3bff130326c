package dev.hotloop.runtime.internal.lifecycle;

import dev.hotloop.runtime.Registration;
import dev.hotloop.runtime.SharedState;
import dev.hotloop.runtime.Workspaces;
import dev.hotloop.runtime.admin.Trial;
import dev.hotloop.runtime.internal.dispatch.ControllerVersion;
import dev.hotloop.runtime.internal.dispatch.DispatchContext;
import dev.hotloop.runtime.internal.dispatch.Invocation;
import dev.hotloop.runtime.internal.dispatch.Origin;
import dev.hotloop.runtime.internal.routing.Assignment;
import dev.hotloop.runtime.internal.routing.Choice;
import dev.hotloop.runtime.internal.routing.Policy;
import dev.hotloop.runtime.internal.routing.Route;
import dev.hotloop.runtime.internal.routing.VersionId;
import dev.hotloop.runtime.internal.support.Signal;
import dev.hotloop.runtime.internal.support.Threads;
import dev.hotloop.runtime.internal.topology.Source;
import dev.hotloop.runtime.spi.Stage;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentMap;
import java.util.function.BiFunction;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** All bundles with controllers or webhooks, and all slots by name. Thread-safe. */
public final class Registry {
    /** A controller that could not be registered. */
    public record Rejection(Origin origin, String name, String reason) {}

    private final DispatchContext context;
    private final Signal changed;
    private final Map<String, ControllerBundle> bundles = new ConcurrentHashMap<>();
    private final Map<String, Slot> slots = new ConcurrentHashMap<>();
    private final Set<Rejection> rejections = ConcurrentHashMap.newKeySet();
    private volatile Policy policy = Policy.UNDECIDED;
    private volatile boolean closed;

    /** @param changed is raised after every hand-over, uninstall and rejection */
    public Registry(DispatchContext context, Signal changed) {
        this.context = context;
        this.changed = changed;
    }

    /**
     * @param stopping whether the whole bundle is stopping. Its controllers then drain together, with the first to close.
     * @throws IllegalArgumentException if the name is another bundle's, or the {@link Stage} another controller's
     */
    public Registration register(ControllerVersion<?> version, BooleanSupplier stopping) {
        ControllerBundle bundle = bundleOf(version.origin());
        VersionId id = version.id();
        synchronized (bundle) {
            if (closed) {
                throw new IllegalStateException("The runtime has stopped.");
            }
            requireAloneInStage(version);
            Slot slot =
                    slots.computeIfAbsent(version.spec().name(), name -> new Slot(name, bundle.symbolicName, context));
            if (!slot.symbolicName().equals(bundle.symbolicName)) {
                throw new IllegalArgumentException("The controller name " + slot.name() + " belongs to the bundle "
                        + slot.symbolicName() + ". Give this controller another name, or undeploy that bundle.");
            }
            bundle.add(slot, version);
            return () -> {
                if (slot.version(id) != null) {
                    boolean all = stopping.getAsBoolean();
                    bundle.remove(other -> other.equals(id) || (all && other.bundleId() == id.bundleId()));
                }
            };
        }
    }

    /** Lists a controller as failed until the result is closed. */
    public Registration reject(Origin origin, String name, String reason) {
        Rejection rejection = new Rejection(origin, name, reason);
        rejections.add(rejection);
        changed.raise();
        return () -> {
            rejections.remove(rejection);
            changed.raise();
        };
    }

    /** @param running whether all of the version's webhooks run. It then counts as running, even with no controller. */
    public void webhooksChanged(Origin origin, BooleanSupplier running) {
        bundleOf(origin).webhooksChanged(origin, running);
        changed.raise();
    }

    /** Which versions of the bundle answer reviews. Takes no lock. */
    public Choice choice(String symbolicName) {
        ControllerBundle bundle = bundles.get(symbolicName);
        return bundle == null ? Choice.NONE : bundle.latestChoice;
    }

    /** Null unless that version is on trial. Takes no lock. */
    public @Nullable WebhookTrial webhookTrial(Origin origin) {
        ControllerBundle bundle = bundles.get(origin.symbolicName());
        WebhookTrial trial = bundle == null ? null : bundle.webhookTrial;
        return trial != null && trial.bundleId() == origin.id() ? trial : null;
    }

    /** Wakes those who wait for a change of what runs. */
    public void announce() {
        changed.raise();
    }

    public ConcurrentMap<String, String> memory(Origin origin) {
        return bundleOf(origin).memory;
    }

    public SharedState state(Origin origin) {
        return bundleOf(origin).state;
    }

    /** Gives the bundle's memory and state to the reader, or empty ones if no version of it runs. */
    public <R> R withShared(String symbolicName, BiFunction<Map<String, String>, SharedState, R> reader) {
        ControllerBundle bundle = bundles.get(symbolicName);
        return bundle == null ? reader.apply(Map.of(), new SharedState()) : reader.apply(bundle.memory, bundle.state);
    }

    public boolean serves(Origin origin, String controller, String path) {
        Invocation current = Invocation.current();
        if (current != null && current.isLentTo(origin.id(), path)) {
            return true;
        }
        Slot slot = slots.get(controller);
        if (slot != null && slot.route(path).equals(Assignment.UNDECIDED)) {
            slot.awaitScopes(path);
        }
        return slot != null
                && slot.route(path) instanceof Route.To to
                && to.version().bundleId() == origin.id();
    }

    public void serve(Origin origin, Workspaces where) {
        bundleOf(origin).serve(origin.id(), where);
        changed.raise();
    }

    /** @param onChange hears of each new status, and must not block */
    public Trial startTrial(Origin origin, Trial.Options options, Runnable onChange) {
        return new RunningTrial(bundleOf(origin), options, context, onChange);
    }

    public void uninstalled(long bundleId) {
        for (ControllerBundle bundle : bundles.values()) {
            if (bundle.bundleIds.contains(bundleId)) {
                synchronized (bundle) {
                    bundle.uninstalled(bundleId).forEach(slot -> slots.remove(slot.name()));
                    bundles.computeIfPresent(
                            bundle.symbolicName, (name, same) -> same.bundleIds.isEmpty() ? null : same);
                }
                changed.raise();
            }
        }
    }

    public Policy policy() {
        return policy;
    }

    /** Returns once all work that the policy takes away has drained. Callers take turns. */
    public void apply(Policy next) {
        if (!next.equals(policy)) {
            policy = next;
            inParallel(ControllerBundle::reassign);
        }
    }

    /** Cancels the reconciles that have run for too long. To be called about once a second. */
    public void enforceDeadlines() {
        slots.values()
                .forEach(slot -> slot.enforceDeadline(context.settings().get().reconcile()));
    }

    /** Drains every controller. */
    public void close() {
        closed = true;
        inParallel(bundle -> bundle.remove(version -> true));
        changed.raise();
    }

    /** Sorted by name. */
    public List<Slot> slots() {
        return slots.values().stream().sorted(Comparator.comparing(Slot::name)).toList();
    }

    /** What is wrong with bundles' code outside reconciles. None of it makes the host unready. */
    public List<String> codeProblems() {
        return Stream.concat(
                        slots().stream()
                                .flatMap(slot -> slot.problems().stream().map(line -> slot.name() + ": " + line)),
                        context.observers().problems().stream())
                .toList();
    }

    public List<Rejection> rejections() {
        return List.copyOf(rejections);
    }

    /** By symbolic name, for the bundles that have running code. */
    public Map<String, ServedVersions> servedVersions() {
        Map<String, ServedVersions> served = new TreeMap<>();
        for (Slot slot : slots()) {
            Assignment now = slot.assignment();
            Map<Long, Origin> origins = new HashMap<>();
            slot.versionsIn(now).forEach((id, version) -> origins.put(id, version.origin()));
            addServed(served, now.choice(), origins);
        }
        bundles.values().forEach(bundle -> addServed(served, bundle.latestChoice, bundle.withWebhooks));
        return served;
    }

    private static void addServed(Map<String, ServedVersions> served, Choice choice, Map<Long, Origin> running) {
        Origin main = running.get(choice.main());
        Origin canary = running.get(choice.canary());
        if (main != null) {
            served.putIfAbsent(
                    main.symbolicName(),
                    new ServedVersions(
                            main.version(),
                            canary == null ? "" : canary.version(),
                            choice.canaryIn().toString()));
        }
    }

    /** The kinds that the controllers of these bundles watch. */
    public Set<Source> sourcesOf(Collection<String> symbolicNames) {
        return slots.values().stream()
                .filter(slot -> symbolicNames.contains(slot.symbolicName()))
                .flatMap(slot -> slot.watched().all().stream())
                .collect(Collectors.toSet());
    }

    List<Slot> offering(Class<?> api) {
        return slots.values().stream().filter(slot -> slot.offers(api)).toList();
    }

    boolean closed() {
        return closed;
    }

    /** Another version of the same bundle does not count, so that a deploy can rename the controller. */
    private void requireAloneInStage(ControllerVersion<?> version) {
        Stage stage = Stage.of(version.source().export());
        if (stage == null) {
            return;
        }
        for (Slot slot : slots.values()) {
            boolean sameBundle = slot.symbolicName().equals(version.origin().symbolicName());
            boolean rival = slot.versions().stream()
                    .map(running -> running.code)
                    .anyMatch(other -> other.source().export().equals(stage.export())
                            && (!sameBundle
                                    || other.origin().id() == version.origin().id()));
            if (rival && !slot.name().equals(version.spec().name())) {
                throw new IllegalArgumentException("The WorkspaceType " + stage.type() + " has the "
                        + stage.phase().role
                        + " " + slot.name() + " already, and the first of two to succeed would let a workspace go on."
                        + " Give " + version.spec().name() + " a type of its own, and let " + stage.type()
                        + " extend that.");
            }
        }
    }

    private ControllerBundle bundleOf(Origin origin) {
        return bundles.compute(origin.symbolicName(), (name, known) -> {
            ControllerBundle bundle = known != null
                    ? known
                    : new ControllerBundle(name, () -> policy, all -> HandOver.run(all, context, changed::raise));
            bundle.bundleIds.add(origin.id());
            return bundle;
        });
    }

    /** One bundle's slow drain must not pause, or prolong, another's. */
    private void inParallel(Consumer<ControllerBundle> change) {
        boolean interrupted = false;
        for (Thread thread : bundles.values().stream()
                .map(bundle -> Threads.start("hand-over", () -> change.accept(bundle)))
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
