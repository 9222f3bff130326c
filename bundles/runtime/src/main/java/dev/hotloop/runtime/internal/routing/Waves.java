package dev.hotloop.runtime.internal.routing;

import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;

/**
 * The order in which a new version gets workspaces. It depends only on their paths, so it is the same on every host.
 *
 * @param sizes for each wave, how many of the paths the version has after it. There is at least one wave.
 */
public record Waves(List<String> paths, List<Integer> sizes) {
    private static final int GROWTH = 5;

    /** The first wave has 1% of the paths or a single one, and each later wave five times as many. */
    public static Waves over(Collection<String> paths, boolean atOnce) {
        List<Integer> sizes = new ArrayList<>();
        for (int size = Math.max(1, paths.size() / 100); !atOnce && size < paths.size(); size *= GROWTH) {
            sizes.add(size);
        }
        sizes.add(paths.size());
        Comparator<String> order = Comparator.comparingLong(Waves::rank).thenComparing(Comparator.naturalOrder());
        return new Waves(paths.stream().sorted(order).toList(), List.copyOf(sizes));
    }

    /** Spreads paths that differ only in their ends, so that a wave is not one organisation. */
    private static long rank(String path) {
        return path.hashCode() * 0x9e3779b97f4a7c15L;
    }
}
