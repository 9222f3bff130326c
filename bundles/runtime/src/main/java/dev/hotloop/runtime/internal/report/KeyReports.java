package dev.hotloop.runtime.internal.report;

import dev.hotloop.runtime.Request;
import dev.hotloop.runtime.admin.KeyInfo;
import dev.hotloop.runtime.admin.Run;
import dev.hotloop.runtime.internal.cache.Key;
import dev.hotloop.runtime.internal.cluster.ClusterConnection;
import dev.hotloop.runtime.internal.lifecycle.Selection;
import dev.hotloop.runtime.internal.lifecycle.Slot;
import dev.hotloop.runtime.internal.queue.WorkQueue;
import dev.hotloop.runtime.internal.routing.Route;
import dev.hotloop.runtime.internal.topology.ProblemMessages;
import dev.hotloop.runtime.internal.topology.Source;
import dev.hotloop.runtime.internal.topology.Workspace;
import dev.hotloop.runtime.spi.Stage;
import java.time.Clock;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Explains single keys: what queued them, how they ran, and why they do not run. */
public record KeyReports(ClusterConnection cluster, Clock clock) {
    public List<KeyInfo> queue(Selection selection) {
        return selection.slots().stream()
                .flatMap(slot -> slot.scheduler().statuses().stream().map(status -> describe(slot, status)))
                .sorted(Comparator.comparing(KeyInfo::controller)
                        .thenComparing(key -> key.object().toString()))
                .toList();
    }

    public List<KeyInfo> why(Selection selection, Request object) {
        return selection.slots().stream().map(slot -> why(slot, object)).toList();
    }

    private KeyInfo why(Slot slot, Request object) {
        Workspace workspace = cluster.workspaceOf(object);
        Key key =
                new Key(workspace == null ? object.cluster() : workspace.cluster(), object.namespace(), object.name());
        WorkQueue.@Nullable Status<Route> status = slot.scheduler().status(key);
        if (status != null) {
            return describe(slot, status);
        }
        List<Run> runs = slot.history().of(key);
        return new KeyInfo(
                slot.name(),
                key.request(workspace == null ? object.workspace() : workspace.path()),
                "idle",
                obstacle(slot, workspace, key),
                runs.isEmpty() ? "" : runs.get(0).cause(),
                0,
                null,
                runs);
    }

    private String obstacle(Slot slot, @Nullable Workspace workspace, Key key) {
        String lacks = cluster.health().waitsFor(slot.watched().all());
        if (!lacks.isEmpty()) {
            return lacks;
        }
        for (Source source : slot.watched().own()) {
            if (workspace == null || !cluster.binds(key.cluster(), source.export())) {
                Stage stage = Stage.of(source.export());
                if (stage != null) {
                    return ProblemMessages.ofNotWaiting(workspace == null ? "" : workspace.path(), stage);
                }
                return "The workspace does not bind the export " + source.export()
                        + ". Check its path, or run `hotloop bind`.";
            }
            String reason = slot.route(workspace.path()).reason();
            if (!reason.isEmpty()) {
                return reason;
            }
            if (cluster.isUncached(source, key.cluster())) {
                return "This host has just gained the workspace, and is listing it.";
            }
            if (cluster.find(source, key.request(workspace.path())).isEmpty()) {
                return "There is no " + source.resource().kind() + " " + key + " in " + workspace.path()
                        + (source.view().selective()
                                ? " that matches the controller's selector "
                                        + source.view().selector()
                                : "")
                        + ".";
            }
        }
        return "";
    }

    private KeyInfo describe(Slot slot, WorkQueue.Status<Route> status) {
        Key key = status.key();
        Route route = status.route();
        String reason = status.running() || route == null ? "" : route.reason();
        String state =
                status.running() ? "running" : !status.queued() ? "scheduled" : reason.isEmpty() ? "queued" : "held";
        if (state.equals("scheduled") && status.dueIn() == null) {
            state = "failed";
            reason = reason.isEmpty()
                    ? "Its error is terminal, so it is not tried again until something changes."
                    : reason;
        }
        return new KeyInfo(
                slot.name(),
                key.request(slot.scheduler().lastPathOf(key.cluster())),
                state,
                reason,
                status.cause(),
                status.failures(),
                status.dueIn() == null ? null : clock.instant().plus(status.dueIn()),
                slot.history().of(key));
    }
}
