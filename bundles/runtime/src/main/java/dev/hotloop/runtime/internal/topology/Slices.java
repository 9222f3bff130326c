package dev.hotloop.runtime.internal.topology;

import dev.hotloop.runtime.internal.cache.ApiResource;
import dev.hotloop.runtime.internal.cache.Bounds;
import dev.hotloop.runtime.internal.cache.ListWatch;
import dev.hotloop.runtime.internal.cache.Store;
import dev.hotloop.runtime.internal.cache.Stored;
import java.util.List;
import tools.jackson.databind.JsonNode;

/** The endpoint slices of the provider workspace, which say where each export is served. */
final class Slices implements AutoCloseable {
    private static final ApiResource SLICES =
            new ApiResource("apis.kcp.io", "v1alpha1", "APIExportEndpointSlice", "apiexportendpointslices");

    /** @param problem empty for a healthy slice, which has no URL while nobody binds the export */
    record Slice(List<String> urls, String problem) {}

    private final ServerInfo serverInfo;
    private final ListWatch watch;

    /** @param changed called with locks held, so it should only schedule work */
    Slices(ServerInfo serverInfo, TopologyContext context, Runnable changed) {
        this.serverInfo = serverInfo;
        Store store = new Store(cluster -> false);
        store.subscribe(change -> changed.run());
        this.watch = context.listWatch(
                serverInfo.direct(serverInfo.provider()) + SLICES.path(""), any -> Bounds.NONE, store, changed);
    }

    void start() {
        watch.start("slices");
    }

    boolean synced() {
        return watch.store().synced();
    }

    /** Empty while the provider workspace answers. One failure is routine: watches end for many reasons. */
    String problem() {
        ListWatch.Trouble trouble = watch.trouble();
        if (trouble != null && (trouble.failures() > 1 || !synced())) {
            return ProblemMessages.ofProvider(serverInfo.provider(), trouble.status(), trouble.message());
        }
        return synced() ? "" : "The endpoint slices of " + serverInfo.provider() + " are being listed.";
    }

    Slice of(String export, String suffix) {
        JsonNode slice = watch.store().all().stream()
                .filter(stored -> stored.key().name().equals(export + suffix))
                .findAny()
                .map(Stored::tree)
                .orElse(null);
        String missing = "The export " + export + " does not exist in " + serverInfo.provider()
                + ". Check its name, or run `hotloop install` with the controller's jar.";
        if (slice == null) {
            return new Slice(
                    List.of(),
                    suffix.isEmpty()
                            ? missing
                            : "The endpoint slice " + export + suffix + " does not exist in " + serverInfo.provider()
                                    + ". Create it, or correct the setting sliceSuffix.");
        }
        List<String> urls = slice.at("/status/endpoints")
                .valueStream()
                .map(endpoint -> endpoint.path("url").asString("").replaceAll("/+$", ""))
                .distinct()
                .toList();
        if (fails(slice, "APIExportValid")) {
            return new Slice(urls, missing);
        }
        return new Slice(
                urls,
                fails(slice, "PartitionValid")
                        ? "The Partition of the endpoint slice " + export + suffix + " does not exist. Create it."
                        : "");
    }

    private static boolean fails(JsonNode slice, String type) {
        return slice.at("/status/conditions")
                .valueStream()
                .anyMatch(condition -> condition.path("type").asString("").equals(type)
                        && condition.path("status").asString("").equals("False"));
    }

    @Override
    public void close() {
        watch.close();
    }
}
