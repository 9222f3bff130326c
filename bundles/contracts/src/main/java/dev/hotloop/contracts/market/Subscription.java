package dev.hotloop.contracts.market;

import dev.hotloop.contracts.kinds.Bid;
import dev.hotloop.contracts.kinds.ComputeContract;
import dev.hotloop.contracts.kinds.ComputeVM;
import dev.hotloop.contracts.kinds.Exposure;
import dev.hotloop.contracts.kinds.MarketIdentity;
import dev.hotloop.contracts.kinds.StateSync;
import dev.hotloop.runtime.Resource;
import dev.hotloop.runtime.Task;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What a {@link Subscriber} wants to hear of. Immutable: each method returns a longer subscription. */
public final class Subscription {
    /** The kinds that are delivered. */
    public static final List<Class<? extends Resource>> KINDS = List.of(
            Bid.class, ComputeVM.class, StateSync.class, ComputeContract.class, Exposure.class, MarketIdentity.class);

    private final List<String> workspaces;
    private final Map<Class<? extends Resource>, Observer<Resource>> observers;
    private final boolean responsible;
    private final @Nullable Task synced;

    private Subscription(
            List<String> workspaces,
            Map<Class<? extends Resource>, Observer<Resource>> observers,
            boolean responsible,
            @Nullable Task synced) {
        this.workspaces = workspaces;
        this.observers = Map.copyOf(observers);
        this.responsible = responsible;
        this.synced = synced;
    }

    /** Covers the workspaces with these paths and no others. Blank ones among {@code more} are dropped. */
    public static Subscription in(String workspace, String... more) {
        if (workspace.isBlank()) {
            throw new IllegalArgumentException("A subscription needs a workspace. Give a path such as root:shop.");
        }
        List<String> paths = Stream.concat(Stream.of(workspace), Arrays.stream(more))
                .map(String::trim)
                .filter(path -> !path.isEmpty())
                .distinct()
                .toList();
        for (String path : paths) {
            if (!path.matches("[a-z0-9-]+(:[a-z0-9-]+)*")) {
                throw new IllegalArgumentException(
                        "'" + path + "' is not a workspace path. Name each workspace in full, such as root:shop.");
            }
        }
        return new Subscription(paths, Map.of(), false, null);
    }

    /** Sends the kind to this observer, in place of an earlier one. A kind outside {@link #KINDS} is never delivered. */
    public <T extends Resource> Subscription on(Class<T> kind, Observer<T> observer) {
        Map<Class<? extends Resource>, Observer<Resource>> all = new HashMap<>(observers);
        all.put(
                kind,
                change ->
                        observer.changed(new Change<>(change.workspace(), kind.cast(change.object()), change.gone())));
        return new Subscription(workspaces, all, responsible, synced);
    }

    /** Sends each of the {@link #KINDS} that has no observer yet to this one. */
    public Subscription onEveryKind(Observer<Resource> observer) {
        Map<Class<? extends Resource>, Observer<Resource>> all = new HashMap<>(observers);
        KINDS.forEach(kind -> all.putIfAbsent(kind, observer));
        return new Subscription(workspaces, all, responsible, synced);
    }

    /**
     * Observes contracts as the party that releases their guests. A deleted contract then stays until this observer
     * has answered {@code done} for its latest state. While no such subscriber is present, a deleted contract that
     * {@linkplain ComputeContract#holdsGuest holds a guest} stays too. Other subscribers have no say.
     */
    public Subscription responsibleForContracts(Observer<ComputeContract> observer) {
        return new Subscription(workspaces, on(ComputeContract.class, observer).observers, true, synced);
    }

    /**
     * Runs the task once, when the observers have returned normally for every object that the server listed at the
     * start. Then every object is delivered again, so a role can index on the first pass and act on the second. Answers
     * from the first pass let no contract go. A task that throws is run again with back-off.
     *
     * <p>Once one workspace is complete, the task does not wait for another in which the observers keep failing or hang.
     * That one stays unsynced: until they have accepted its missing objects, they get only those and deletions.
     */
    public Subscription whenSynced(Task task) {
        return new Subscription(workspaces, observers, responsible, task);
    }

    public List<String> workspaces() {
        return workspaces;
    }

    /** Each observer accepts only objects of its own kind. */
    public Map<Class<? extends Resource>, Observer<Resource>> observers() {
        return observers;
    }

    public boolean responsible() {
        return responsible;
    }

    public Optional<Task> synced() {
        return Optional.ofNullable(synced);
    }
}
