package dev.hotloop.runtime.internal.lifecycle;

import dev.hotloop.runtime.admin.VersionInfo;
import dev.hotloop.runtime.internal.dispatch.Comparison;
import dev.hotloop.runtime.internal.dispatch.ControllerVersion;
import dev.hotloop.runtime.internal.dispatch.DispatchContext;
import dev.hotloop.runtime.internal.dispatch.EventHandler;
import dev.hotloop.runtime.internal.dispatch.Origin;
import dev.hotloop.runtime.internal.dispatch.RunHistory;
import dev.hotloop.runtime.internal.dispatch.Scheduler;
import dev.hotloop.runtime.internal.queue.WorkQueue;
import dev.hotloop.runtime.internal.routing.Assignment;
import dev.hotloop.runtime.internal.routing.Route;
import dev.hotloop.runtime.internal.routing.VersionId;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * What belongs to a controller's name and outlives its versions: queue, run history and watches. With no version
 * registered it keeps no object of any bundle, and collects changes for the next. Changed under its bundle's lock; any
 * thread may read.
 */
public final class Slot {
    /** The installed bundles that have registered this controller. The slot ends with the last. */
    final Set<Long> bundleIds = ConcurrentHashMap.newKeySet();

    /** Set while a new version is on trial. */
    volatile @Nullable Comparison comparison;
    /** By bundle id, the version that is in its waves, if one is. */
    volatile Map<Long, VersionInfo.Wave> waves = Map.of();

    private final String name;
    private final String symbolicName;
    private final DispatchContext context;
    private final Scheduler scheduler;
    private final RunHistory history;
    private final EventHandler events;
    private final Map<VersionId, RunningVersion> versions = new ConcurrentHashMap<>();
    /** The names of the interfaces that the versions offer, or that the last one did. */
    private volatile Set<String> offers = Set.of();

    private volatile long versionLeftAt = System.nanoTime();

    Slot(String name, String symbolicName, DispatchContext context) {
        this.name = name;
        this.symbolicName = symbolicName;
        this.context = context;
        this.scheduler = new Scheduler(name, context);
        this.history = new RunHistory(context);
        this.events = new EventHandler(context.cluster(), scheduler);
    }

    public String name() {
        return name;
    }

    public String symbolicName() {
        return symbolicName;
    }

    public String shortName() {
        return Origin.shortName(symbolicName);
    }

    public Scheduler scheduler() {
        return scheduler;
    }

    public RunHistory history() {
        return history;
    }

    public EventHandler.Watched watched() {
        return events.watched();
    }

    /** During a hand-over, the one that is being replaced. */
    public Assignment assignment() {
        return scheduler.routing().from();
    }

    /** Where the workspace's keys go at this moment. Takes no lock. */
    public Route route(String path) {
        return scheduler.routing().route(path);
    }

    /** Null unless that version is in its waves. */
    public VersionInfo.@Nullable Wave waveOf(long bundleId) {
        return waves.get(bundleId);
    }

    /** What is wrong with its versions' code outside reconciles, such as a mapper that hangs. */
    public List<String> problems() {
        return versions.values().stream()
                .flatMap(RunningVersion::problems)
                .distinct()
                .toList();
    }

    /** Whether no event waits for a mapper, and no key runs or is about to. It asks in the order in which work moves. */
    public boolean isIdle() {
        if (!versions.values().stream().allMatch(version -> version.mappers.isIdle())) {
            return false;
        }
        return scheduler.statuses().stream().noneMatch(key -> key.running() || (key.queued() && willRun(key)));
    }

    /** Not so if it is held until a version is registered, or its workspace binds. */
    private boolean willRun(WorkQueue.Status<Route> key) {
        return !(key.route() instanceof Route.Held)
                || (!versions.isEmpty() && context.cluster().pathOf(key.key().cluster()) != null);
    }

    /** Gives the {@code inWorkspaces} tests a short while to answer for a path that is new to them. */
    void awaitScopes(String path) {
        versions.values().forEach(version -> version.scope.await(List.of(path)));
    }

    /** The versions that the assignment names, by bundle id. */
    public SortedMap<Long, ControllerVersion<?>> versionsIn(Assignment assignment) {
        SortedMap<Long, ControllerVersion<?>> named = new TreeMap<>();
        versions.values().stream()
                .filter(version -> assignment.contains(version.id()))
                .forEach(version -> named.put(version.id().bundleId(), version.code));
        return named;
    }

    @Nullable
    ControllerVersion<?> version(VersionId id) {
        RunningVersion version = versions.get(id);
        return version == null ? null : version.code;
    }

    @Nullable
    ControllerVersion<?> versionOf(long bundleId) {
        return versionsIn(assignment()).get(bundleId);
    }

    /** Includes those that are leaving. */
    Collection<RunningVersion> versions() {
        return versions.values();
    }

    /** The versions that are not leaving, by bundle id. */
    Map<Long, Assignment.Candidate> candidates() {
        return versions.values().stream()
                .filter(version -> !version.leaving)
                .collect(
                        Collectors.toUnmodifiableMap(version -> version.id().bundleId(), version -> version.candidate));
    }

    boolean offers(Class<?> api) {
        return offers.contains(api.getName());
    }

    boolean lostAVersionWithin(Duration time) {
        return System.nanoTime() - versionLeftAt < time.toNanos();
    }

    /** Starts the version. It gets no work before a hand-over. */
    void add(ControllerVersion<?> code) {
        if (candidates().containsKey(code.id().bundleId())) {
            throw new IllegalArgumentException(
                    "The bundle " + shortName() + " has two controllers named " + name + ". Rename one.");
        }
        RunningVersion version = new RunningVersion(code, scheduler, history, context);
        bundleIds.add(code.id().bundleId());
        versions.put(code.id(), version);
        try {
            followVersions();
            version.start(() -> comparison);
        } catch (RuntimeException e) {
            versions.remove(code.id());
            version.stop();
            throw e;
        }
    }

    /** Leaves these versions out of the next assignment. */
    void markLeaving(Predicate<VersionId> leaves) {
        for (RunningVersion version : versions.values()) {
            if (leaves.test(version.id())) {
                version.leaving = true;
                versionLeftAt = System.nanoTime();
            }
        }
    }

    /** Stops the leaving versions, which must have been drained. */
    void removeLeaving() {
        for (RunningVersion version : List.copyOf(versions.values())) {
            if (version.leaving) {
                versionLeftAt = System.nanoTime();
                versions.remove(version.id());
                version.stop();
                followVersions();
            }
        }
    }

    void enforceDeadline(Duration limit) {
        scheduler.enforceDeadline(limit);
        versions.values().forEach(version -> version.mappers.enforceDeadline());
    }

    void close() {
        events.close();
    }

    /** With no version left, the last one's watches and offers stay for its successor. */
    private void followVersions() {
        List<ControllerVersion<?>> staying = versions.values().stream()
                .filter(version -> !version.leaving)
                .<ControllerVersion<?>>map(version -> version.code)
                .toList();
        if (!staying.isEmpty()) {
            offers = staying.stream()
                    .flatMap(version -> version.spec().offers().stream())
                    .map(offer -> offer.api().getName())
                    .collect(Collectors.toUnmodifiableSet());
            events.watchFor(staying);
        }
    }
}
