package dev.hotloop.shell.internal.plan;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Counts equal findings. Those with the same title and shape, such as the same fields, are told apart by their details
 * only up to a limit, and so are shapes. So the memory does not grow with the number of findings.
 */
final class Groups {
    private static final int MOST_SHAPES = 50;
    private static final int MOST_VARIANTS = 10;
    /** Up to this many variants of a shape are each shown, even those of a single object. */
    private static final int FEW_VARIANTS = 3;

    private static final int EXAMPLES = 3;

    static final class Group {
        final String title;
        /** Those of its first object. */
        final List<String> details;

        final List<String> examples = new ArrayList<>();
        final Set<String> workspaces = new HashSet<>();
        int objects;
        boolean mixed;

        Group(String title, List<String> details) {
            this.title = title;
            this.details = details;
        }

        private Group absorb(Group other) {
            mixed |= other.mixed || !details.equals(other.details);
            objects += other.objects;
            workspaces.addAll(other.workspaces);
            other.examples.stream().limit(EXAMPLES - examples.size()).forEach(examples::add);
            return this;
        }
    }

    private record Shape(String title, Object outline) {}

    /** The key of what is past a limit. */
    private static final List<String> REST = List.of("");

    private final Map<Shape, Map<List<String>, Group>> shapes = new LinkedHashMap<>();
    private int total;

    /** @param outline equal for findings that differ only in their values */
    void add(String title, Object outline, List<String> details, String workspace, String object) {
        Group one = new Group(title, details);
        one.objects = 1;
        one.workspaces.add(workspace);
        one.examples.add(workspace + " " + object);
        Shape shape = new Shape(title, outline);
        boolean shapeFits = shapes.size() < MOST_SHAPES || shapes.containsKey(shape);
        Map<List<String>, Group> variants =
                shapes.computeIfAbsent(shapeFits ? shape : new Shape(title, REST), same -> new LinkedHashMap<>());
        boolean fits = variants.size() < MOST_VARIANTS || variants.containsKey(details);
        variants.merge(fits ? details : REST, one, Group::absorb);
        total++;
    }

    int total() {
        return total;
    }

    /** Largest first. To be called once. */
    List<Group> take() {
        List<Group> groups = new ArrayList<>();
        for (Map<List<String>, Group> variants : shapes.values()) {
            List<Group> rest = new ArrayList<>();
            variants.forEach((details, group) -> {
                boolean apart = variants.size() <= FEW_VARIANTS || (group.objects > 1 && !group.mixed);
                (apart ? groups : rest).add(group);
            });
            rest.stream().reduce(Group::absorb).ifPresent(groups::add);
        }
        groups.sort(Comparator.comparingInt(group -> -group.objects));
        return groups;
    }
}
