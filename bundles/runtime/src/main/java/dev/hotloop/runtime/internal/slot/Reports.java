package dev.hotloop.runtime.internal.slot;

import dev.hotloop.runtime.admin.ControllerInfo;
import dev.hotloop.runtime.admin.Readiness;
import dev.hotloop.runtime.admin.State;
import dev.hotloop.runtime.admin.VersionInfo;
import dev.hotloop.runtime.admin.WorkspaceInfo;
import dev.hotloop.runtime.internal.queue.WorkQueue;
import dev.hotloop.runtime.internal.topology.Health;
import dev.hotloop.runtime.internal.topology.Source;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Snapshots of the controllers and workspaces. They never wait for a hand-over. */
public final class Reports {
    private static final String NO_CODE = "No running version of its bundle serves it. Start or deploy one.";

    /**
     * The jars with which this host would serve a bundle, by their shown versions.
     *
     * @param canary empty for none, like {@code canaryIn}
     */
    public record Build(String main, String canary, String canaryIn) {}

    private final Registry registry;

    public Reports(Registry registry) {
        this.registry = registry;
    }

    public List<ControllerInfo> controllers() {
        Health health = registry.machinery.topology().health();
        List<ControllerInfo> all = new ArrayList<>();
        registry.slots().forEach(slot -> all.add(describe(slot, health)));
        registry.rejections().forEach(rejection -> all.add(describe(rejection)));
        all.sort(Comparator.comparing(ControllerInfo::name));
        return List.copyOf(all);
    }

    public List<Readiness> readiness() {
        Health health = registry.machinery.topology().health();
        List<Readiness> all = new ArrayList<>();
        for (Slot slot : registry.slots()) {
            Collection<Version<?>> versions = slot.assignment().versions().values();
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

    private static Readiness readiness(Version<?> version, Collection<Version<?>> versions, Health health) {
        Readiness.Phase phase = Readiness.Phase.READY;
        String detail = "";
        for (Source source : version.sources) {
            detail = health.waitsFor(List.of(source));
            if (!detail.isEmpty()) {
                boolean shared =
                        versions.stream().anyMatch(other -> !other.equals(version) && other.sources.contains(source));
                phase = shared ? Readiness.Phase.WAITING_WITH_OTHERS : Readiness.Phase.WAITING;
                break;
            }
        }
        return new Readiness(version.plan.name(), version.origin.symbolicName(), version.origin.id(), phase, detail);
    }

    /** Why controllers wait or have failed. One whose bundle was stopped is left out: somebody meant that. */
    public List<String> problems() {
        Map<String, List<String>> names = new TreeMap<>();
        for (ControllerInfo controller : controllers()) {
            if ((controller.state() == State.WAITING && !controller.detail().equals(NO_CODE))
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
        return registry.machinery.topology().directory().all().stream()
                .map(workspace -> new WorkspaceInfo(
                        workspace.path(),
                        workspace.cluster(),
                        workspace.endpoints().keySet().stream().sorted().toList(),
                        registry.policy().hosts(workspace.path())))
                .sorted(Comparator.comparing(WorkspaceInfo::path))
                .toList();
    }

    /** By symbolic name, for the bundles that have running code. */
    public Map<String, Build> builds() {
        Map<String, Build> builds = new TreeMap<>();
        for (Slot slot : registry.slots()) {
            Assignment now = slot.assignment();
            Version<?> main = now.versions().get(now.choice().main());
            Version<?> canary = now.versions().get(now.choice().canary());
            if (main != null) {
                builds.putIfAbsent(
                        slot.family.symbolicName,
                        new Build(
                                main.origin.version(),
                                shown(canary),
                                now.choice().canaryIn().toString()));
            }
        }
        return builds;
    }

    private static ControllerInfo describe(Slot slot, Health health) {
        Assignment now = slot.assignment();
        Version<?> serving = now.versions()
                .getOrDefault(
                        now.choice().main(), now.versions().get(now.choice().canary()));
        String lacks = serving == null ? NO_CODE : health.waitsFor(serving.sources);
        State state = now.disabledIn().all() ? State.DISABLED : lacks.isEmpty() ? State.RUNNING : State.WAITING;
        Source source = serving != null
                ? serving.source
                : slot.interests().own().stream().findAny().orElse(null);
        List<Duration> running = slot.work.runningFor();
        return new ControllerInfo(
                slot.name,
                slot.family.shortName(),
                shown(serving),
                state,
                state == State.WAITING ? lacks : "",
                source == null ? "" : source.export(),
                source == null ? "" : source.resource().kind(),
                now.disabledIn().patterns(),
                serving == null ? 0 : serving.plan.workers(),
                slot.work.inspect(WorkQueue::queued),
                running.size(),
                running,
                slot.work.inspect(WorkQueue::failing),
                slot.history.reconciles.sum(),
                slot.history.errors.sum(),
                now.versions().values().stream()
                        .map(version -> describe(version, now.choice(), health))
                        .sorted(Comparator.comparing(VersionInfo::bundleId))
                        .toList());
    }

    private static VersionInfo describe(Version<?> version, Assignment.Choice choice, Health health) {
        long id = version.origin.id();
        String lacks = health.waitsFor(version.sources);
        String serves = id == choice.main()
                ? "*"
                : id == choice.canary() ? choice.canaryIn().toString() : "";
        return new VersionInfo(
                id, version.origin.version(), serves, lacks.isEmpty() ? State.RUNNING : State.WAITING, lacks);
    }

    private static ControllerInfo describe(Registry.Rejection rejection) {
        Origin origin = rejection.origin();
        VersionInfo version = new VersionInfo(origin.id(), origin.version(), "", State.FAILED, rejection.reason());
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

    private static String shown(@Nullable Version<?> version) {
        return version == null ? "" : version.origin.version();
    }
}
