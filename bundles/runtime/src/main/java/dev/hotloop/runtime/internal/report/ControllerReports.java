package dev.hotloop.runtime.internal.report;

import dev.hotloop.runtime.admin.ControllerInfo;
import dev.hotloop.runtime.admin.Readiness;
import dev.hotloop.runtime.admin.State;
import dev.hotloop.runtime.admin.VersionInfo;
import dev.hotloop.runtime.admin.WorkspaceInfo;
import dev.hotloop.runtime.internal.cluster.ClusterConnection;
import dev.hotloop.runtime.internal.dispatch.ControllerVersion;
import dev.hotloop.runtime.internal.dispatch.Origin;
import dev.hotloop.runtime.internal.dispatch.Scheduler;
import dev.hotloop.runtime.internal.lifecycle.Registry;
import dev.hotloop.runtime.internal.lifecycle.Slot;
import dev.hotloop.runtime.internal.routing.Assignment;
import dev.hotloop.runtime.internal.routing.Choice;
import dev.hotloop.runtime.internal.topology.Health;
import dev.hotloop.runtime.internal.topology.Source;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Snapshots of the controllers and workspaces. */
public record ControllerReports(Registry registry, ClusterConnection cluster) {
    private static final String NO_CODE = "No running version of its bundle serves it. Start or deploy one.";

    public List<ControllerInfo> controllers() {
        Health health = cluster.health();
        List<ControllerInfo> all = new ArrayList<>();
        registry.slots().forEach(slot -> all.add(describe(slot, health)));
        registry.rejections().forEach(rejection -> all.add(describe(rejection)));
        all.sort(Comparator.comparing(ControllerInfo::name));
        return List.copyOf(all);
    }

    public List<Readiness> readiness() {
        Health health = cluster.health();
        List<Readiness> all = new ArrayList<>();
        for (Slot slot : registry.slots()) {
            Collection<ControllerVersion<?>> versions =
                    slot.versionsIn(slot.assignment()).values();
            versions.forEach(version -> all.add(readiness(version, versions, health)));
        }
        for (Registry.Rejection rejection : registry.rejections()) {
            Origin origin = rejection.origin();
            all.add(new Readiness(
                    rejection.name(),
                    origin.symbolicName(),
                    origin.id(),
                    Readiness.Phase.REJECTED,
                    rejection.reason()));
        }
        return List.copyOf(all);
    }

    private static Readiness readiness(
            ControllerVersion<?> version, Collection<ControllerVersion<?>> versions, Health health) {
        Readiness.Phase phase = Readiness.Phase.READY;
        String detail = "";
        for (Source source : version.sources()) {
            detail = health.waitsFor(List.of(source));
            if (!detail.isEmpty()) {
                boolean shared = versions.stream()
                        .anyMatch(other ->
                                !other.equals(version) && other.sources().contains(source));
                phase = shared ? Readiness.Phase.WAITING_WITH_OTHERS : Readiness.Phase.WAITING;
                break;
            }
        }
        return new Readiness(
                version.spec().name(),
                version.origin().symbolicName(),
                version.origin().id(),
                phase,
                detail);
    }

    /** Why controllers wait or have failed. One whose bundle was stopped is left out: that was deliberate. */
    public List<String> problems() {
        Map<String, List<String>> names = new TreeMap<>();
        for (ControllerInfo controller : controllers()) {
            if ((controller.state() == State.WAITING && !controller.version().isEmpty())
                    || controller.state() == State.FAILED) {
                names.computeIfAbsent(controller.detail(), detail -> new ArrayList<>())
                        .add(controller.name());
            }
        }
        return names.entrySet().stream()
                .map(entry -> String.join(", ", entry.getValue()) + ": " + entry.getKey())
                .toList();
    }

    public List<WorkspaceInfo> workspaces() {
        return cluster.workspaces().stream()
                .map(workspace -> new WorkspaceInfo(
                        workspace.path(),
                        workspace.cluster(),
                        workspace.endpoints().keySet().stream().sorted().toList(),
                        registry.policy().hosts(workspace.path())))
                .sorted(Comparator.comparing(WorkspaceInfo::path))
                .toList();
    }

    private static ControllerInfo describe(Slot slot, Health health) {
        Assignment now = slot.assignment();
        Map<Long, ControllerVersion<?>> versions = slot.versionsIn(now);
        ControllerVersion<?> serving = versions.getOrDefault(
                now.choice().main(), versions.get(now.choice().canary()));
        String lacks = serving == null ? NO_CODE : health.waitsFor(serving.sources());
        State state = now.disabledIn().all() ? State.DISABLED : lacks.isEmpty() ? State.RUNNING : State.WAITING;
        Source source = serving != null
                ? serving.source()
                : slot.watched().own().stream().findAny().orElse(null);
        Scheduler.Load load = slot.scheduler().load();
        return new ControllerInfo(
                slot.name(),
                slot.shortName(),
                serving == null ? "" : serving.origin().version(),
                state,
                state == State.WAITING ? lacks : "",
                source == null ? "" : source.export(),
                source == null ? "" : source.resource().kind(),
                now.disabledIn().patterns(),
                serving == null ? 0 : serving.spec().mostWorkers(),
                load.queued(),
                load.runningFor().size(),
                load.runningFor(),
                load.failing(),
                slot.history().reconciles(),
                slot.history().errors(),
                versions.values().stream()
                        .map(version -> describe(version, slot, now.choice(), health))
                        .toList());
    }

    private static VersionInfo describe(ControllerVersion<?> version, Slot slot, Choice choice, Health health) {
        long id = version.origin().id();
        String lacks = health.waitsFor(version.sources());
        String serves = id == choice.main()
                ? "*"
                : id == choice.canary() ? choice.canaryIn().toString() : "";
        return new VersionInfo(
                id,
                version.origin().version(),
                serves,
                lacks.isEmpty() ? State.RUNNING : State.WAITING,
                lacks,
                slot.waveOf(id));
    }

    private static ControllerInfo describe(Registry.Rejection rejection) {
        Origin origin = rejection.origin();
        VersionInfo version =
                new VersionInfo(origin.id(), origin.version(), "", State.FAILED, rejection.reason(), null);
        return new ControllerInfo(
                rejection.name(),
                origin.shortName(),
                origin.version(),
                State.FAILED,
                rejection.reason(),
                "",
                "",
                List.of(),
                0,
                0,
                0,
                List.of(),
                0,
                0,
                0,
                List.of(version));
    }
}
