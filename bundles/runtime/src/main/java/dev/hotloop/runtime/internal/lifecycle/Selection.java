package dev.hotloop.runtime.internal.lifecycle;

import dev.hotloop.runtime.Request;
import dev.hotloop.runtime.Workspaces;
import dev.hotloop.runtime.internal.cluster.ClusterView;
import dev.hotloop.runtime.internal.queue.Wake;
import dev.hotloop.runtime.internal.routing.Disabled;
import dev.hotloop.runtime.internal.routing.Route;
import dev.hotloop.runtime.internal.topology.Source;
import dev.hotloop.runtime.internal.topology.Workspace;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The controllers that an operator means by a name: all of a bundle's, or else one. */
public record Selection(Registry registry, String name, boolean bundle, List<Slot> slots) {

    /** @throws IllegalArgumentException if nothing has that name */
    public static Selection of(Registry registry, String given) {
        String name = given.trim();
        List<Slot> all = registry.slots();
        List<Slot> ofBundle =
                all.stream().filter(slot -> slot.shortName().equals(name)).toList();
        List<Slot> named = all.stream().filter(slot -> slot.name().equals(name)).toList();
        Disabled disabled = registry.policy().disabled();
        if (!ofBundle.isEmpty() || (named.isEmpty() && disabled.bundles().containsKey(name))) {
            return new Selection(registry, name, true, ofBundle);
        }
        if (!named.isEmpty() || disabled.controllers().containsKey(name)) {
            return new Selection(registry, name, false, named);
        }
        String known = all.stream()
                .flatMap(slot -> Stream.of(slot.shortName(), slot.name()))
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
            List<String> all = slots.stream().map(Slot::name).toList();
            return before.without(name, all, all, where);
        }
        if (slots.isEmpty()) {
            return before.without("", List.of(name), List.of(name), where);
        }
        Slot chosen = slots.get(0);
        List<String> siblings = registry.slots().stream()
                .filter(slot -> slot.symbolicName().equals(chosen.symbolicName()))
                .map(Slot::name)
                .toList();
        return before.without(chosen.shortName(), siblings, List.of(name), where);
    }

    /** @param object a name, {@code namespace/name}, or {@link Request#ALL} */
    public int reconcile(ClusterView cluster, Workspaces where, String object) {
        int slash = object.indexOf('/');
        String namespace = object.substring(0, Math.max(0, slash));
        int count = 0;
        for (Workspace workspace : cluster.workspaces()) {
            Request request =
                    new Request(workspace.cluster(), workspace.path(), namespace, object.substring(slash + 1));
            for (Slot slot : slots) {
                if (where.test(workspace.path()) && !(slot.route(workspace.path()) instanceof Route.Elsewhere)) {
                    for (Source source : slot.watched().own()) {
                        count += slot.scheduler().enqueue(source, request, Wake.fresh("asked for by an operator"));
                    }
                }
            }
        }
        return count;
    }
}
