package dev.hotloop.runtime.internal.topology;

import dev.hotloop.runtime.internal.cache.ApiResource;
import dev.hotloop.runtime.internal.cache.Bounds;
import dev.hotloop.runtime.internal.cache.ListWatch;
import dev.hotloop.runtime.internal.cache.Store;
import dev.hotloop.runtime.internal.cache.Stored;
import dev.hotloop.runtime.spi.Stage;
import java.util.List;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/**
 * The WorkspaceTypes of the provider workspace, which say where each {@link Stage} is served. They are watched from the
 * first question on, since a host without an initializer or terminator may not read them. For the topology's thread.
 */
final class WorkspaceTypes implements AutoCloseable {
    private static final ApiResource TYPES =
            new ApiResource("tenancy.kcp.io", "v1alpha1", "WorkspaceType", "workspacetypes");

    private final ServerInfo serverInfo;
    private final ListWatch watch;
    private boolean started;

    /** @param changed called with locks held, so it should only schedule work */
    WorkspaceTypes(ServerInfo serverInfo, TopologyContext context, Runnable changed) {
        this.serverInfo = serverInfo;
        Store store = new Store(cluster -> false);
        store.subscribe(change -> changed.run());
        this.watch = context.listWatch(
                serverInfo.direct(serverInfo.provider()) + TYPES.path(""), any -> Bounds.NONE, store, changed);
    }

    /** Null while that is being looked up. */
    Slices.@Nullable Slice of(Stage stage, String sliceSuffix) {
        String role = stage.phase().role;
        if (serverInfo.plain()) {
            return lacking("A workspace " + role + " needs kcp, and this server is plain Kubernetes.");
        }
        if (!sliceSuffix.isEmpty()) {
            // A WorkspaceType lists all shards, and the hosts of two suffixes do not share their Leases.
            return lacking("A workspace " + role + " serves all shards. Run it on hosts that have no sliceSuffix.");
        }
        if (!started) {
            started = true;
            watch.start(TYPES.plural());
        }
        ListWatch.Trouble trouble = watch.trouble();
        if (!watch.store().synced()) {
            return trouble == null ? null : lacking(unreadable(stage, trouble));
        }
        JsonNode type = watch.store().all().stream()
                .filter(stored -> stored.key().name().equals(stage.type()))
                .findAny()
                .map(Stored::tree)
                .orElse(null);
        String what = "The WorkspaceType " + stage.type() + " in " + serverInfo.provider();
        if (type == null) {
            return lacking(what + " does not exist. Create it, with spec." + role + ": true.");
        }
        List<String> urls = type.at("/status/virtualWorkspaces")
                .valueStream()
                .map(each -> each.path("url").asString("").replaceAll("/+$", ""))
                .filter(url -> url.contains("/" + stage.phase().word + "workspaces/"))
                .distinct()
                .toList();
        boolean declared = type.path("spec").path(role).asBoolean(false);
        return new Slices.Slice(urls, declared ? "" : what + " has no " + role + ". Set spec." + role + ": true.");
    }

    private String unreadable(Stage stage, ListWatch.Trouble trouble) {
        return switch (trouble.status()) {
            case 403 -> ProblemMessages.ofForbidden(stage);
            case 404 ->
                "The workspace " + serverInfo.provider() + " has no WorkspaceTypes. A workspace " + stage.phase().role
                        + " needs real kcp.";
            default -> ProblemMessages.ofProvider(serverInfo.provider(), trouble.status(), trouble.message());
        };
    }

    private static Slices.Slice lacking(String problem) {
        return new Slices.Slice(List.of(), problem);
    }

    @Override
    public void close() {
        watch.close();
    }
}
