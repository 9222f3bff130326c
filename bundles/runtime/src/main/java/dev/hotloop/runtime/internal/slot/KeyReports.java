package dev.hotloop.runtime.internal.slot;

import dev.hotloop.runtime.Request;
import dev.hotloop.runtime.admin.KeyInfo;
import dev.hotloop.runtime.admin.Run;
import dev.hotloop.runtime.internal.cache.Key;
import dev.hotloop.runtime.internal.cache.Store;
import dev.hotloop.runtime.internal.queue.WorkQueue;
import dev.hotloop.runtime.internal.topology.Source;
import dev.hotloop.runtime.internal.topology.Topology;
import dev.hotloop.runtime.internal.topology.Workspace;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Explains single keys: what queued them, how they ran, and why they do not run. */
public final class KeyReports {
    private KeyReports() {}

    public static List<KeyInfo> queue(Selection selection) {
        return selection.slots.stream()
                .flatMap(slot -> slot.work.inspect(WorkQueue::all).stream().map(status -> describe(slot, status)))
                .sorted(Comparator.comparing(KeyInfo::controller)
                        .thenComparing(key -> key.object().toString()))
                .toList();
    }

    public static List<KeyInfo> why(Selection selection, Request object) {
        return selection.slots.stream().map(slot -> why(slot, object)).toList();
    }

    private static KeyInfo why(Slot slot, Request object) {
        Workspace workspace = slot.machinery.topology().directory().find(object.cluster(), object.workspace());
        Key key =
                new Key(workspace == null ? object.cluster() : workspace.cluster(), object.namespace(), object.name());
        WorkQueue.@Nullable Status<Route> status = slot.work.status(key);
        if (status != null) {
            return describe(slot, status);
        }
        List<Run> runs = slot.history.of(key);
        return new KeyInfo(
                slot.name,
                key.request(workspace == null ? object.workspace() : workspace.path()),
                "idle",
                obstacle(slot, workspace, key),
                runs.isEmpty() ? "" : runs.get(0).cause(),
                0,
                null,
                runs);
    }

    private static String obstacle(Slot slot, @Nullable Workspace workspace, Key key) {
        Topology topology = slot.machinery.topology();
        String lacks = topology.health().waitsFor(slot.interests().all());
        if (!lacks.isEmpty()) {
            return lacks;
        }
        for (Source source : slot.interests().own()) {
            Store store = topology.store(source, key.cluster());
            if (workspace == null || store == null) {
                return "The workspace does not bind the export " + source.export()
                        + ". Check its path, or run `hotloop bind`.";
            }
            String reason = reason(slot.work.route(workspace.path()));
            if (!reason.isEmpty()) {
                return reason;
            }
            if (store.get(key) == null) {
                return "There is no " + source.resource().kind() + " " + key + " in " + workspace.path() + ".";
            }
        }
        return "";
    }

    private static KeyInfo describe(Slot slot, WorkQueue.Status<Route> status) {
        Key key = status.key();
        String reason = status.running() ? "" : reason(status.route());
        String state =
                status.running() ? "running" : !status.queued() ? "scheduled" : reason.isEmpty() ? "queued" : "held";
        return new KeyInfo(
                slot.name,
                key.request(slot.work.path(key.cluster())),
                state,
                reason,
                status.cause(),
                status.failures(),
                status.dueIn() == null ? null : slot.machinery.clock().instant().plus(status.dueIn()),
                slot.history.of(key));
    }

    private static String reason(@Nullable Route route) {
        if (route instanceof Route.Held held) {
            return held.reason();
        }
        return route instanceof Route.Elsewhere elsewhere ? elsewhere.reason() : "";
    }
}
