package dev.hotloop.runtime.internal.slot;

import dev.hotloop.runtime.SharedState;
import dev.hotloop.runtime.Workspaces;
import dev.hotloop.runtime.internal.slot.Assignment.Choice;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentMap;
import java.util.function.Predicate;
import java.util.function.Supplier;

/**
 * The installed versions of one bundle, and its controllers' slots. Its lock lets one hand-over run at a time, and is
 * held for the length of a drain, so nothing that only asks a question takes it.
 */
final class Family {
    final String symbolicName;
    final ConcurrentMap<String, String> memory = new ConcurrentHashMap<>();
    final SharedState state = new SharedState();
    final Map<String, Slot> slots = new ConcurrentHashMap<>();
    /** The installed bundles that the runtime has met. */
    final Set<Long> bundleIds = ConcurrentHashMap.newKeySet();

    private final Machinery machinery;
    private final Supplier<Policy> policy;
    private final List<Version<?>> versions = new ArrayList<>();
    private Choice pinned = Choice.NONE;

    Family(String symbolicName, Machinery machinery, Supplier<Policy> policy) {
        this.symbolicName = symbolicName;
        this.machinery = machinery;
        this.policy = policy;
    }

    String shortName() {
        return Origin.shortName(symbolicName);
    }

    synchronized void plugIn(Version<?> version) {
        Slot slot = version.slot;
        if (slot.assignment().versions().containsKey(version.origin.id())) {
            throw new IllegalArgumentException(
                    "The bundle " + shortName() + " has two controllers named " + slot.name + ". Rename one.");
        }
        slot.bundleIds.add(version.origin.id());
        versions.add(version);
        try {
            slot.watchFor(versionsOf(slot).values());
            version.open();
        } catch (RuntimeException e) {
            versions.remove(version);
            version.close();
            throw e;
        }
        settle();
    }

    /** Returns once their work has drained. */
    synchronized void unplug(Predicate<Version<?>> leaves) {
        List<Version<?>> leaving = versions.stream().filter(leaves).toList();
        versions.removeAll(leaving);
        leaving.forEach(version -> version.slot.unpluggedAt = System.nanoTime());
        settle();
        for (Version<?> version : leaving) {
            version.slot.unpluggedAt = System.nanoTime();
            version.close();
            version.slot.watchFor(versionsOf(version.slot).values());
        }
    }

    synchronized void serve(long bundleId, Workspaces where) {
        long main = choice().main();
        if (where.all()) {
            pinned = new Choice(bundleId, -1, Workspaces.NONE);
        } else if (bundleId == main) {
            throw new IllegalArgumentException(
                    "That version of " + shortName() + " is the main one, so it cannot be a canary too.");
        } else {
            pinned = new Choice(main, bundleId, where);
        }
        settle();
    }

    /** @return the slots that have ended with it */
    synchronized List<Slot> uninstalled(long bundleId) {
        bundleIds.remove(bundleId);
        if (pinned.canary() == bundleId) {
            pinned = new Choice(pinned.main(), -1, Workspaces.NONE);
        } else if (pinned.main() == bundleId) {
            pinned = new Choice(-1, pinned.canary(), pinned.canaryIn());
        }
        unplug(version -> version.origin.id() == bundleId);
        List<Slot> ended = new ArrayList<>();
        for (Slot slot : slots.values()) {
            slot.bundleIds.remove(bundleId);
            // A chosen version that has not started yet will want what its predecessor left.
            if (pinned.main() >= 0 && versions.stream().noneMatch(version -> version.origin.id() == pinned.main())) {
                slot.bundleIds.add(pinned.main());
            }
            if (slot.bundleIds.isEmpty()) {
                ended.add(slot);
            }
        }
        for (Slot slot : ended) {
            slots.remove(slot.name);
            slot.close();
        }
        machinery.reassigned().raise();
        return ended;
    }

    /** Hands over whatever the present versions, choice and policy assign differently. */
    synchronized void settle() {
        Policy now = policy.get();
        Choice choice = choice();
        List<HandOver> changes = new ArrayList<>();
        for (Slot slot : slots.values()) {
            Assignment target = new Assignment(
                    versionsOf(slot),
                    choice,
                    now.disabled().of(shortName(), slot.name),
                    now.served(),
                    now.shareOf(symbolicName));
            if (!target.equals(slot.assignment())) {
                changes.add(new HandOver(slot, slot.assignment(), target));
            }
        }
        if (!changes.isEmpty()) {
            HandOver.run(changes, machinery);
        }
    }

    /** Unless one was chosen, the main version is the one installed first of those that run. */
    private Choice choice() {
        long main = pinned.main() >= 0
                ? pinned.main()
                : versions.stream()
                        .mapToLong(version -> version.origin.id())
                        .filter(id -> id != pinned.canary())
                        .min()
                        .orElse(-1);
        return new Choice(main, pinned.canary(), pinned.canaryIn());
    }

    private Map<Long, Version<?>> versionsOf(Slot slot) {
        Map<Long, Version<?>> byBundle = new HashMap<>();
        versions.stream()
                .filter(version -> version.slot.equals(slot))
                .forEach(version -> byBundle.put(version.origin.id(), version));
        return Map.copyOf(byBundle);
    }
}
