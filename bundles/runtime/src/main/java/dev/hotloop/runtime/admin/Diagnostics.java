package dev.hotloop.runtime.admin;

import java.time.Duration;
import java.util.List;
import java.util.Map;

/**
 * What holds the host up, and what fills it. Tenants and bundles chose some of its texts: escape them before showing
 * them.
 *
 * @param stalls one for each controller that is stalled in some workspace, sorted by name
 * @param slowest at most {@link #TOP}, slowest first
 * @param largest at most {@link #TOP}, largest first
 * @param leaks at most {@link #TOP}, those with the most threads first
 */
public record Diagnostics(
        List<Stall> stalls, List<SlowWorkspace> slowest, List<LargeWorkspace> largest, List<Leak> leaks) {
    public static final int TOP = 5;
    public static final Diagnostics NONE = new Diagnostics(List.of(), List.of(), List.of(), List.of());

    /**
     * @param everywhere whether the controller as a whole makes no progress, which makes the host unready
     * @param workspaces in how many it is stalled
     * @param examples the first {@link #TOP} of their paths
     */
    public record Stall(String controller, boolean everywhere, int workspaces, List<String> examples) {}

    /**
     * A workspace where a reconcile or a wait takes a second or more, with the controller that is slowest there.
     *
     * @param reconcile the age of the oldest running reconcile or the length of the last, whichever is more
     * @param waiting how long the oldest queued object has waited for a worker
     */
    public record SlowWorkspace(String workspace, String controller, Duration reconcile, Duration waiting) {}

    /** @param bytes an estimate of the heap that its cached objects take */
    public record LargeWorkspace(String workspace, int objects, long bytes) {}

    /**
     * What is left of a version that was replaced or uninstalled.
     *
     * @param threadNames the {@link #TOP} commonest names with their counts. {@code N} stands for any number in a name.
     * @param classLoaders how many have outlived garbage collections: one for each time that the jar was deployed
     */
    public record Leak(
            String bundle, String version, int threads, Map<String, Integer> threadNames, int classLoaders) {}
}
