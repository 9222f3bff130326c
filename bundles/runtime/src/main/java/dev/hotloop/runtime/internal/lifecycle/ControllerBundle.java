package dev.hotloop.runtime.internal.lifecycle;

import dev.hotloop.runtime.SharedState;
import dev.hotloop.runtime.Workspaces;
import dev.hotloop.runtime.internal.dispatch.ControllerVersion;
import dev.hotloop.runtime.internal.dispatch.Origin;
import dev.hotloop.runtime.internal.routing.Assignment;
import dev.hotloop.runtime.internal.routing.Choice;
import dev.hotloop.runtime.internal.routing.Policy;
import dev.hotloop.runtime.internal.routing.Transition;
import dev.hotloop.runtime.internal.routing.VersionId;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentMap;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The installed versions of one bundle, and its controllers' slots. Its lock lets one hand-over run at a time and is held
 * for the length of a drain, so nothing that only reads takes it.
 */
final class ControllerBundle {
    final String symbolicName;
    final ConcurrentMap<String, String> memory = new ConcurrentHashMap<>();
    final SharedState state = new SharedState();
    /** The installed versions that have used the runtime. */
    final Set<Long> bundleIds = ConcurrentHashMap.newKeySet();

    /** By id, the versions whose webhooks all run. */
    final Map<Long, Origin> withWebhooks = new ConcurrentHashMap<>();
    /** Set as a hand-over begins, since webhooks have nothing to drain. */
    volatile Choice latestChoice = Choice.NONE;
    /** Set while a new version is on trial. */
    volatile @Nullable WebhookTrial webhookTrial;

    private final Set<Slot> slots = new LinkedHashSet<>();
    private final Supplier<Policy> policy;
    private final Consumer<List<HandOver>> handOver;
    /** What {@link #choose} has chosen. */
    private Choice pinned = Choice.NONE;

    ControllerBundle(String symbolicName, Supplier<Policy> policy, Consumer<List<HandOver>> handOver) {
        this.symbolicName = symbolicName;
        this.policy = policy;
        this.handOver = handOver;
    }

    synchronized void add(Slot slot, ControllerVersion<?> version) {
        slots.add(slot);
        slot.add(version);
        reassign();
    }

    synchronized void webhooksChanged(Origin origin, BooleanSupplier running) {
        if (running.getAsBoolean()) {
            withWebhooks.put(origin.id(), origin);
        } else {
            withWebhooks.remove(origin.id());
        }
        reassign();
    }

    /** Returns once their work has drained. */
    synchronized void remove(Predicate<VersionId> leaves) {
        slots.forEach(slot -> slot.markLeaving(leaves));
        reassign();
        slots.forEach(Slot::removeLeaving);
    }

    synchronized void serve(long bundleId, Workspaces where) {
        long main = choice().main();
        if (!where.all() && bundleId == main) {
            throw new IllegalArgumentException("That version of " + Origin.shortName(symbolicName)
                    + " is the main one, so it cannot be a canary too.");
        }
        choose(where.all() ? Choice.only(bundleId) : new Choice(main, bundleId, where));
    }

    /** Leaves out the versions that have been uninstalled meanwhile. */
    synchronized void choose(Choice choice) {
        pinned = choice;
        for (long id : List.of(choice.canary(), choice.main())) {
            if (id != Choice.NOBODY && !bundleIds.contains(id)) {
                pinned = pinned.without(id);
            }
        }
        reassign();
    }

    synchronized List<Slot> slots() {
        return List.copyOf(slots);
    }

    /** @return the slots that have ended with it */
    synchronized List<Slot> uninstalled(long bundleId) {
        bundleIds.remove(bundleId);
        pinned = pinned.without(bundleId);
        remove(version -> version.bundleId() == bundleId);
        // A chosen version that has not started yet takes over its predecessor's slots.
        boolean successorAwaited = pinned.main() != Choice.NOBODY && running().noneMatch(id -> id == pinned.main());
        for (Slot slot : slots) {
            slot.bundleIds.remove(bundleId);
            if (successorAwaited) {
                slot.bundleIds.add(pinned.main());
            }
        }
        List<Slot> ended =
                slots.stream().filter(slot -> slot.bundleIds.isEmpty()).toList();
        ended.forEach(slots::remove);
        ended.forEach(Slot::close);
        return ended;
    }

    /** Hands over whatever the present versions, choice and policy route differently. */
    synchronized void reassign() {
        Policy now = policy.get();
        Choice choice = choice();
        latestChoice = choice;
        List<HandOver> changes = new ArrayList<>();
        for (Slot slot : slots) {
            Assignment next = new Assignment(
                    slot.candidates(),
                    choice,
                    now.disabled().of(slot.shortName(), slot.name()),
                    now.served(),
                    now.shareOf(symbolicName));
            if (!next.equals(slot.assignment())) {
                changes.add(new HandOver(slot, new Transition(slot.assignment(), next)));
            }
        }
        if (!changes.isEmpty()) {
            handOver.accept(changes);
        }
    }

    /** Unless one was chosen, the main version is the one installed first of those that run. */
    synchronized Choice choice() {
        return pinned.main() != Choice.NOBODY
                ? pinned
                : pinned.withMain(
                        running().filter(id -> id != pinned.canary()).min().orElse(Choice.NOBODY));
    }

    private LongStream running() {
        return Stream.concat(
                        slots.stream().flatMap(slot -> slot.candidates().keySet().stream()),
                        withWebhooks.keySet().stream())
                .mapToLong(Long::longValue);
    }
}
