package dev.hotloop.runtime.internal.slot;

import dev.hotloop.runtime.Request;
import dev.hotloop.runtime.Workspaces;
import dev.hotloop.runtime.internal.queue.Wake;
import dev.hotloop.runtime.internal.topology.Source;
import dev.hotloop.runtime.internal.topology.Workspace;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The controllers that an operator means by a name: all of a bundle's, or else one. */
public final class Selection {
    private final Registry registry;
    private final String name;
    private final boolean bundle;
    final List<Slot> slots;

    private Selection(Registry registry, String name, boolean bundle, List<Slot> slots) {
        this.registry = registry;
        this.name = name;
        this.bundle = bundle;
        this.slots = slots;
    }

    /** @throws IllegalArgumentException if nothing has that name */
    public static Selection of(Registry registry, String given) {
        String name = given.trim();
        List<Slot> all = registry.slots();
        List<Slot> ofBundle = all.stream()
                .filter(slot -> slot.family.shortName().equals(name))
                .toList();
        List<Slot> named = all.stream().filter(slot -> slot.name.equals(name)).toList();
        Disabled disabled = registry.policy().disabled();
        if (!ofBundle.isEmpty() || (named.isEmpty() && disabled.bundles().containsKey(name))) {
            return new Selection(registry, name, true, ofBundle);
        }
        if (!named.isEmpty() || disabled.controllers().containsKey(name)) {
            return new Selection(registry, name, false, named);
        }
        String known = all.stream()
                .flatMap(slot -> Stream.of(slot.family.shortName(), slot.name))
                .distinct()
                .sorted()
                .collect(Collectors.joining(", "));
        throw new IllegalArgumentException("There is no controller or bundle named '" + name + "'. "
                + (known.isEmpty() ? "None is running; deploy one first." : "Use one of: " + known + "."));
    }

    public Disabled disable(Disabled before, Workspaces where) {
        return bundle ? before.withBundle(name, where) : before.withController(name, where);
    }

    public Disabled enable(Disabled before, Workspaces where) {
        if (bundle) {
            List<String> all = slots.stream().map(slot -> slot.name).toList();
            return before.without(name, all, all, where);
        }
        if (slots.isEmpty()) {
            return before.without("", List.of(name), List.of(name), where);
        }
        Family family = slots.get(0).family;
        return before.without(family.shortName(), family.slots.keySet(), List.of(name), where);
    }

    /** @param object a name, {@code namespace/name}, or {@link Request#ALL} */
    public int reconcile(Workspaces where, String object) {
        int slash = object.indexOf('/');
        int count = 0;
        for (Workspace workspace : registry.machinery.topology().directory().all()) {
            Request request = new Request(
                    workspace.cluster(),
                    workspace.path(),
                    object.substring(0, Math.max(0, slash)),
                    object.substring(slash + 1));
            for (Slot slot : where.test(workspace.path()) ? slots : List.<Slot>of()) {
                for (Source source : slot.interests().own()) {
                    boolean ours = !(slot.work.route(workspace.path()) instanceof Route.Elsewhere);
                    count += ours ? slot.request(source, request, Wake.fresh("asked for by an operator")) : 0;
                }
            }
        }
        return count;
    }
}
