package dev.hotloop.runtime;

import dev.hotloop.runtime.spi.ControllerSpec;
import dev.hotloop.runtime.spi.ControllerSpec.NamedTask;
import dev.hotloop.runtime.spi.ControllerSpec.Offer;
import dev.hotloop.runtime.spi.ControllerSpec.OwnedOn;
import dev.hotloop.runtime.spi.ControllerSpec.RequestSource;
import dev.hotloop.runtime.spi.ControllerSpec.Watch;
import dev.hotloop.runtime.spi.Reading;
import dev.hotloop.runtime.spi.References;
import dev.hotloop.runtime.spi.SpecProvider;
import dev.hotloop.runtime.spi.Stage;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BiFunction;
import java.util.function.BiPredicate;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * What a controller is called, what wakes it and how it runs. Immutable: each method returns a longer definition.
 * Watches, queues, tasks and offers add up; of any other option the last one counts.
 *
 * <p>An object of the controller's own kind is reconciled when it appears, when its generation changes and when its
 * deletion begins; also when it comes to pass {@link #only}, and when it loses the {@link #finalizer}. Kinds
 * without a generation are reconciled on every change.
 */
public final class Definition<T> extends SpecProvider<T> {
    private static final String NAME = "[A-Za-z0-9][A-Za-z0-9._-]*";

    private final String name;
    private final Kind<T> kind;
    private final List<Consumer<Options<T>>> steps;

    private Definition(String name, Kind<T> kind, List<Consumer<Options<T>>> steps) {
        this.name = name;
        this.kind = kind;
        this.steps = steps;
    }

    public static <T> Definition<T> of(String name, Class<T> kind) {
        return of(name, Kind.of(kind));
    }

    /** The name is unique in the host. Queue, timers and failure counts belong to it and outlive the code. */
    public static <T> Definition<T> of(String name, Kind<T> kind) {
        String trimmed = name.trim();
        if (!trimmed.matches(NAME)) {
            throw new IllegalArgumentException(
                    "'" + name + "' cannot name a controller. Use letters, digits, '.', '_' and '-'.");
        }
        return new Definition<>(trimmed, kind, List.of());
    }

    /**
     * Prepares each new workspace of a type. The controller is given the workspace's LogicalCluster, and a client that works
     * inside it. The workspace is not ready before a reconcile has returned {@link Result.Done}, on which the runtime
     * removes the type's initializer. The jar declares this with {@code @Uses(initializing = ...)}.
     *
     * @param workspaceType the name of a WorkspaceType in the provider workspace
     */
    public static Definition<Untyped> initializer(String name, String workspaceType) {
        return of(name, new Stage(Stage.Phase.INITIALIZING, workspaceType.trim()).kind());
    }

    /** Like {@link #initializer}, for a deleted workspace, which stays until then. See {@code @Uses(terminating = ...)}. */
    public static Definition<Untyped> terminator(String name, String workspaceType) {
        return of(name, new Stage(Stage.Phase.TERMINATING, workspaceType.trim()).kind());
    }

    /** The export that serves the controller's kind. Needed only when the kind names none, or another. */
    public Definition<T> export(String export) {
        return new Definition<>(name, kind.in(export), steps);
    }

    /** Also reconciles when only status, labels, annotations or finalizers changed. */
    public Definition<T> onEveryChange() {
        return and(options -> options.everyChange = true);
    }

    /** Also reconciles on such a change if the test, which is given the states before and after it, passes. */
    public Definition<T> onChange(BiPredicate<T, T> test) {
        return and(options -> options.onChange = test);
    }

    /** Any event on an object of that kind wakes its controlling owner. */
    public Definition<T> owns(Class<?> child) {
        return owns(Kind.of(child));
    }

    public Definition<T> owns(Kind<?> child) {
        Kind<T> own = kind;
        Mapper<Untyped> toOwner = (source, object) -> object.metadata().controller().stream()
                .filter(owner ->
                        owner.kind().equals(own.name()) && groupOf(owner).equals(own.group()))
                .map(owner -> source.sibling(own.namespaced() ? source.namespace() : "", owner.name()))
                .toList();
        return and(options -> options.watches.add(new Watch<>(child.untyped(), toOwner, true)));
    }

    /**
     * Lets the controller keep children of that kind on another cluster, through {@link Client#on}. Any event on one
     * wakes its owner. The host deletes it after its owner, its workspace or that workspace's binding, even if those
     * went while no host ran. The controller runs whether or not the cluster is there.
     *
     * @param cluster as in the host's file {@code etc/clusters/NAME.kubeconfig}
     * @throws IllegalArgumentException if the kind has no namespaces, since those keep the tenants apart
     */
    public Definition<T> ownsOn(String cluster, Class<?> child) {
        return ownsOn(cluster, Kind.of(child));
    }

    public Definition<T> ownsOn(String cluster, Kind<?> child) {
        if (!cluster.trim().matches(NAME)) {
            throw new IllegalArgumentException(
                    "'" + cluster + "' cannot name a cluster. Use letters, digits, '.', '_' and '-'.");
        }
        if (!child.namespaced()) {
            throw new IllegalArgumentException("Controller " + name + " cannot own a " + child + " on " + cluster
                    + ": the kind has no namespaces, so tenants' objects would meet. The host makes the Namespaces.");
        }
        OwnedOn owned = new OwnedOn(cluster.trim(), child.untyped().in(""));
        return and(options -> options.ownedElsewhere.add(owned));
    }

    /** Any event on that kind wakes the objects that the mapper names. Reads of the kind then come from the cache. */
    public <S> Definition<T> watches(Class<S> other, Mapper<S> mapper) {
        return watches(Kind.of(other), mapper);
    }

    public <S> Definition<T> watches(Kind<S> other, Mapper<S> mapper) {
        return and(options -> options.watches.add(new Watch<>(other, mapper, false)));
    }

    /** Like {@link #watches}, for a kind in another export. Blank means the controller's own. */
    public <S> Definition<T> watchesIn(String export, Class<S> other, Mapper<S> mapper) {
        return watchesIn(export, Kind.of(other), mapper);
    }

    public <S> Definition<T> watchesIn(String export, Kind<S> other, Mapper<S> mapper) {
        return watches(other.in(export), mapper);
    }

    /**
     * Any event on an object of that kind wakes the objects in its workspace that name it. That costs only as much as
     * there are of those. Reads of the kind then come from the cache.
     *
     * @param names each a name in the object's own namespace, or {@code NAMESPACE/NAME}. It must read only the object.
     *     One for which it throws is woken by every event.
     */
    public Definition<T> references(Class<?> other, Function<T, Collection<String>> names) {
        return references(Kind.of(other), names);
    }

    public Definition<T> references(Kind<?> other, Function<T, Collection<String>> names) {
        return watches(other.untyped(), References.of(kind, other, names));
    }

    /**
     * Watches and caches only the matching objects of a kind, which is the controller's own or one that it watches. Others
     * wake nothing, and are read from the server. Several selectors add up. A kind that the controller both {@link #owns}
     * and {@link #references} cannot be selected by label.
     *
     * <p>An object of the controller's own kind that stops matching is not {@link #gone}. If it has the
     * {@link #finalizer}, it is still cleaned up when it is deleted.
     */
    public Definition<T> selects(Class<?> watched, Selector selector) {
        return selects(Kind.of(watched), selector);
    }

    public Definition<T> selects(Kind<?> watched, Selector selector) {
        return and(options -> options.readings.add(new Reading.Selects(watched, selector)));
    }

    /**
     * Watches and caches only the metadata of a kind that the controller watches. Reads still give whole objects, from the
     * server. A mapper or {@link #wakesWhen} for the kind must take {@link Untyped}, and may find only metadata in it.
     */
    public Definition<T> metadataOnly(Class<?> watched) {
        return metadataOnly(Kind.of(watched));
    }

    public Definition<T> metadataOnly(Kind<?> watched) {
        return and(options -> options.readings.add(new Reading.MetadataOnly(watched)));
    }

    /**
     * An update of a watched kind wakes nothing unless the test, which is given the states before and after it, passes. A
     * creation or deletion always wakes, and so does an update that cannot be tested or that changes the controlling
     * owner. The test runs with the mappers. Of several, one must pass.
     */
    public <S> Definition<T> wakesWhen(Class<S> watched, BiPredicate<S, S> test) {
        return wakesWhen(Kind.of(watched), test);
    }

    public <S> Definition<T> wakesWhen(Kind<S> watched, BiPredicate<S, S> test) {
        return and(options -> options.readings.add(new Reading.WakesWhen<>(watched, test)));
    }

    /** Reconciles whatever is added to the queue. */
    public Definition<T> events(Queue queue) {
        return and(options -> options.queues.add(queue::drainTo));
    }

    /**
     * How many objects are reconciled at once, over all workspaces. Without this, each workspace has one reconcile at a
     * time and many workspaces run at once, so what the controller shares between workspaces must be thread-safe.
     *
     * <p>{@code workers(1)} is serial, so one slow workspace delays all. With more, one workspace can run several
     * objects, but a quarter of the workers (at least one) is kept for workspaces that run nothing and have not been
     * slow. A lone workspace gets all. A reconcile that has run for a second no longer keeps those workspaces out: they
     * may then start one each beyond this number. Guard what must never see more calls with a {@code Semaphore}.
     */
    public Definition<T> workers(int workers) {
        return and(options -> options.workers = Math.max(1, workers));
    }

    /** The manager of the controller's writes. The default is its name, after its kind's group and a slash. */
    public Definition<T> fieldManager(String fieldManager) {
        return and(options -> options.fieldManager = fieldManager.trim());
    }

    /**
     * Serves only the workspaces whose path passes, of those that the host serves. See {@link Workspaces}. The answer for
     * a path stands until the controller is registered again. While the test blocks or throws, that workspace's work is held.
     */
    public Definition<T> inWorkspaces(Predicate<String> paths) {
        return and(options -> options.scope = paths);
    }

    /**
     * Skips the objects that fail the test, and reconciles one as soon as any change makes it pass. One that still has
     * the finalizer is cleaned up all the same. The test is called on several threads, so it should read only the object.
     */
    public Definition<T> only(Predicate<T> test) {
        return and(options -> options.only = test);
    }

    /**
     * Adds the finalizer before the first reconcile, and again if someone strips it. Removes it when a reconcile of the
     * deleted object returns {@link Result.Done}.
     */
    public Definition<T> finalizer(String finalizer) {
        return and(options -> options.finalizer = finalizer.trim());
    }

    /** Like {@link #finalizer(String)}, but a deleted object goes to {@code cleanUp} and not to the reconciler. */
    public Definition<T> finalizer(String finalizer, Reconciler<T> cleanUp) {
        return finalizer(finalizer).and(options -> options.cleanUp = cleanUp);
    }

    /** Calls {@code gone} for each object that was deleted or whose workspace unbound. */
    public Definition<T> gone(Gone<T> gone) {
        return gone((request, last, reason, client) -> gone.gone(request, last, client));
    }

    /** Like {@link #gone(Gone)}, and says which of the two it was. */
    public Definition<T> gone(Gone.WithReason<T> gone) {
        return and(options -> options.gone = gone);
    }

    /**
     * The wait after a failure: {@code base} at first, doubling up to {@code max}, less up to a fifth for jitter. The
     * defaults are 500 ms and 5 minutes. An event ends the wait, unless the failed run itself caused it.
     */
    public Definition<T> backoff(Duration base, Duration max) {
        return and(options -> {
            options.backoffBase = base.isZero() || base.isNegative() ? Options.DEFAULT_BACKOFF : base;
            options.backoffMax = max.compareTo(options.backoffBase) < 0 ? options.backoffBase : max;
        });
    }

    /**
     * Calls the handler when a reconcile or clean-up throws, so that it can {@link Client#setCondition set a condition}
     * or record an Event. The failure stands, and the handler's writes do not shorten the back-off. If it throws for a
     * {@link TerminalException}, the object is tried again, so that the failure is not left unreported.
     */
    public Definition<T> onError(ErrorHandler<T> handler) {
        return and(options -> options.onError = handler);
    }

    /** Runs the task for as long as this version serves any workspace. */
    public Definition<T> task(String taskName, Task task) {
        return and(options -> options.tasks.add(new NamedTask(taskName, task)));
    }

    /**
     * Answers the {@link Handles} that other bundles hold on {@code api}, for the workspaces that this version serves.
     * The factory is asked on every call, so it should be cheap; its client is bound to the target's workspace and reads
     * from the server. A call counts as running work and delays a swap, so return a future instead of blocking.
     *
     * @param api an interface from a bundle other than the controller's, since it must outlive a swap
     */
    public <S> Definition<T> offers(Class<S> api, BiFunction<Target, Client, S> factory) {
        return and(options -> options.offers.add(new Offer<>(api, factory)));
    }

    /**
     * Called when this version stops serving some workspaces, for whatever reason: after its work there has drained,
     * and before another version gets any. The argument tells their paths. Let go of their files and state here.
     */
    public Definition<T> onHandOver(Consumer<Predicate<String>> release) {
        return and(options -> options.handOver = release);
    }

    /**
     * Called when this version has begun to serve some workspaces, even those without objects. The argument tells their
     * paths. Pick up here what another version left in {@link Manager#state}. Reconciles may have begun already.
     */
    public Definition<T> onTakeOver(Consumer<Predicate<String>> resume) {
        return and(options -> options.takeOver = resume);
    }

    /**
     * Lets {@code ctl plan} run this controller over the live objects, to show what it would change. In a plan, what it
     * writes through a {@link Client} is recorded and not sent, and no task, offer, mapper or hand-over runs. Hotloop
     * cannot stop anything else, such as a call to another service or a write to a file. So this is a promise that the
     * bundle skips those when {@link Request#planning} or {@link Manager#planning} is true.
     */
    public Definition<T> plannable() {
        return and(options -> options.plannable = true);
    }

    /** For the runtime. */
    @Override
    protected ControllerSpec<T> spec() {
        if (kind.export().isEmpty()) {
            throw new IllegalArgumentException("Controller " + name
                    + " has no export. Name the one that serves or claims " + kind + " with .export(\"...\").");
        }
        Options<T> options = new Options<>();
        steps.forEach(step -> step.accept(options));
        Reading.check(name, options.readings, kind, options.watches);
        Selector own = Reading.selectorOf(options.readings, kind);
        if (!own.equals(Selector.ALL) && !options.finalizer.isEmpty()) {
            // The cache then has objects outside the selector too, which are only to be cleaned up.
            Predicate<T> selected = object -> own.matches(kind.encode(object));
            options.only = options.only == null ? selected : selected.and(options.only);
        }
        String defaultManager =
                kind.group().isEmpty() || Stage.of(kind.export()) != null ? name : kind.group() + "/" + name;
        return new ControllerSpec<>(
                name,
                kind,
                options.everyChange,
                options.plannable,
                options.watches.stream()
                        .<Watch<?>>map(watch -> orIn(kind.export(), watch))
                        .toList(),
                List.copyOf(options.ownedElsewhere),
                List.copyOf(options.readings),
                options.onChange,
                List.copyOf(options.queues),
                options.workers,
                options.fieldManager.isEmpty() ? defaultManager : options.fieldManager,
                options.scope,
                options.only,
                options.finalizer,
                options.cleanUp,
                options.gone,
                options.onError,
                new ConcurrentHashMap<>(),
                options.backoffBase,
                options.backoffMax,
                List.copyOf(options.tasks),
                List.copyOf(options.offers),
                options.handOver,
                options.takeOver);
    }

    private Definition<T> and(Consumer<Options<T>> step) {
        List<Consumer<Options<T>>> longer = new ArrayList<>(steps);
        longer.add(step);
        return new Definition<>(name, kind, longer);
    }

    private static String groupOf(Owner owner) {
        return owner.apiVersion().substring(0, Math.max(0, owner.apiVersion().indexOf('/')));
    }

    private static <S> Watch<S> orIn(String export, Watch<S> watch) {
        return watch.kind().export().isEmpty()
                ? new Watch<>(watch.kind().in(export), watch.mapper(), watch.ownerOnly())
                : watch;
    }

    private static final class Options<T> {
        static final Duration DEFAULT_BACKOFF = Duration.ofMillis(500);

        final List<Watch<?>> watches = new ArrayList<>();
        final List<Reading> readings = new ArrayList<>();
        final List<OwnedOn> ownedElsewhere = new ArrayList<>();
        final List<RequestSource> queues = new ArrayList<>();
        final List<NamedTask> tasks = new ArrayList<>();
        final List<Offer<?>> offers = new ArrayList<>();
        boolean everyChange;
        boolean plannable;
        int workers;
        String fieldManager = "";
        Predicate<String> scope = Workspaces.ALL;
        String finalizer = "";

        @Nullable
        Reconciler<T> cleanUp;

        Gone.@Nullable WithReason<T> gone;
        ErrorHandler<T> onError = (object, error, client) -> {};

        @Nullable
        Predicate<T> only;

        @Nullable
        BiPredicate<T, T> onChange;

        Duration backoffBase = DEFAULT_BACKOFF;
        Duration backoffMax = Duration.ofMinutes(5);

        @Nullable
        Consumer<Predicate<String>> handOver;

        @Nullable
        Consumer<Predicate<String>> takeOver;
    }
}
