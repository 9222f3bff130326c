package dev.hotloop.runtime.internal.routing;

import dev.hotloop.runtime.Workspaces;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * What is switched off, and where.
 *
 * @param bundles by short name. An entry also covers the controllers that a later version adds.
 */
public record Disabled(Map<String, Workspaces> bundles, Map<String, Workspaces> controllers) {
    public static final Disabled NOTHING = new Disabled(Map.of(), Map.of());

    public Disabled {
        bundles = Map.copyOf(bundles);
        controllers = Map.copyOf(controllers);
    }

    public Workspaces of(String bundle, String controller) {
        return union(
                bundles.getOrDefault(bundle, Workspaces.NONE), controllers.getOrDefault(controller, Workspaces.NONE));
    }

    public Disabled withBundle(String bundle, Workspaces where) {
        return new Disabled(plus(bundles, bundle, where), controllers);
    }

    public Disabled withController(String controller, Workspaces where) {
        return new Disabled(bundles, plus(controllers, controller, where));
    }

    /**
     * Switches some of a bundle's controllers on. If that is not all of them, the others inherit the bundle's entry.
     *
     * @param where {@link Workspaces#ALL}, or the very patterns that were disabled
     */
    public Disabled without(String bundle, Collection<String> all, Collection<String> chosen, Workspaces where) {
        for (String pattern : where.all() ? List.<String>of() : where.patterns()) {
            List<String> known = new ArrayList<>(
                    bundles.getOrDefault(bundle, Workspaces.NONE).patterns());
            chosen.forEach(controller -> known.addAll(of(bundle, controller).patterns()));
            if (!known.contains(pattern)) {
                throw new IllegalArgumentException("'" + pattern + "' is not one of the patterns that were disabled"
                        + (known.isEmpty()
                                ? "; there are none."
                                : ". Enable one of " + new Workspaces(known) + ", or all."));
            }
        }
        Workspaces inherited = bundles.getOrDefault(bundle, Workspaces.NONE);
        Map<String, Workspaces> left = controllers;
        for (String controller : all) {
            left = chosen.contains(controller)
                    ? minus(left, controller, where)
                    : plus(left, controller, where.all() ? inherited : both(inherited, where));
        }
        return new Disabled(minus(bundles, bundle, where), left);
    }

    private static Map<String, Workspaces> plus(Map<String, Workspaces> entries, String name, Workspaces where) {
        return with(entries, name, union(entries.getOrDefault(name, Workspaces.NONE), where));
    }

    private static Map<String, Workspaces> minus(Map<String, Workspaces> entries, String name, Workspaces where) {
        return with(
                entries,
                name,
                new Workspaces(entries.getOrDefault(name, Workspaces.NONE).patterns().stream()
                        .filter(pattern -> !where.all() && !where.patterns().contains(pattern))
                        .toList()));
    }

    private static Map<String, Workspaces> with(Map<String, Workspaces> entries, String name, Workspaces where) {
        Map<String, Workspaces> changed = new TreeMap<>(entries);
        changed.put(name, where);
        changed.values().removeIf(Workspaces.NONE::equals);
        return changed;
    }

    private static Workspaces both(Workspaces one, Workspaces other) {
        return new Workspaces(
                one.patterns().stream().filter(other.patterns()::contains).toList());
    }

    private static Workspaces union(Workspaces one, Workspaces other) {
        List<String> patterns = new ArrayList<>(one.patterns());
        patterns.addAll(other.patterns());
        return new Workspaces(patterns);
    }
}
