package dev.hotloop.shell.internal.commands;

import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;

import dev.hotloop.deployer.Deployer;
import dev.hotloop.host.Host;
import dev.hotloop.runtime.admin.Admin;
import dev.hotloop.runtime.admin.ControllerInfo;
import dev.hotloop.runtime.admin.Diagnostics;
import dev.hotloop.runtime.admin.HostInfo;
import dev.hotloop.runtime.admin.WatchInfo;
import dev.hotloop.runtime.admin.WorkspaceInfo;
import dev.hotloop.shell.internal.text.Table;
import dev.hotloop.shell.internal.text.Text;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

/** The commands that concern the whole host. */
record HostCommands(Services services) {
    /** @param controllers how many are in each state */
    record Status(
            boolean ready,
            long pid,
            String http,
            String ssh,
            String server,
            String provider,
            String role,
            Map<String, Long> controllers,
            List<String> problems,
            List<Diagnostics.Stall> stalls,
            List<Diagnostics.SlowWorkspace> slowest,
            List<Diagnostics.LargeWorkspace> largest,
            List<Diagnostics.Leak> leaks) {}

    /** In lower case, as they are typed. */
    enum FeatureAction {
        list,
        start,
        stop
    }

    @Command(name = "status", description = "Say whether the host is ready, and what is wrong.", footer = "status")
    Report status() {
        Status status = currentStatus();
        Table table = new Table();
        table.add("Ready:", status.ready() ? "yes" : "no");
        table.add("Process:", status.pid());
        table.add("Server:", status.server());
        table.add("Provider:", status.provider());
        table.add("Role:", status.role());
        table.add(
                "Controllers:",
                status.controllers().isEmpty()
                        ? "none"
                        : status.controllers().entrySet().stream()
                                .map(state -> state.getValue() + " " + state.getKey())
                                .collect(joining(", ")));
        table.add("HTTP:", status.http().isEmpty() ? "off" : status.http());
        table.add("SSH:", status.ssh().isEmpty() ? "off" : status.ssh());
        status.slowest().forEach(slow -> table.add("Slow:", describe(slow)));
        status.largest().forEach(large -> table.add("Largest:", describe(large)));
        status.leaks().forEach(leak -> table.add("Leak:", describe(leak)));
        status.problems().forEach(problem -> table.add("Problem:", problem));
        return new Report(status, table.lines());
    }

    @Command(
            name = "workspaces",
            description = "List the workspaces that bind an export in use.",
            footer = "workspaces")
    Report workspaces() {
        List<WorkspaceInfo> workspaces = services.admin().workspaces();
        Table table = new Table("PATH", "CLUSTER", "SERVED", "EXPORTS");
        for (WorkspaceInfo workspace : workspaces) {
            table.add(
                    workspace.path(),
                    workspace.cluster(),
                    workspace.served() ? "yes" : "no",
                    String.join(",", workspace.exports()));
        }
        return new Report(workspaces, table.lines("No workspace binds an export in use. See `hotloop bind --help`."));
    }

    @Command(
            name = "watches",
            description = "List the watches that the controllers share, and how often each has listed.",
            footer = "watches")
    Report watches() {
        List<WatchInfo> watches = services.admin().watches();
        Table table = new Table("EXPORT", "KIND", "STATE", "OBJECTS", "LISTS", "ENDPOINT", "NOTES");
        for (WatchInfo watch : watches) {
            table.add(
                    watch.export(),
                    watch.kind(),
                    watch.state(),
                    watch.objects(),
                    watch.lists(),
                    watch.endpoint(),
                    watch.detail());
        }
        return new Report(watches, table.lines("Nothing is watched. See `controllers`."));
    }

    @Command(
            name = "features",
            description = "List the features, or start or stop one until the host restarts.",
            footer = "features start example")
    Report features(
            @Parameters(paramLabel = "ACTION", defaultValue = "list", description = "list, start or stop.")
                    FeatureAction action,
            @Parameters(paramLabel = "FEATURE", arity = "0..1", description = "The feature to start or stop.") @Nullable
                    String feature) {
        if (action == FeatureAction.list) {
            List<Host.Feature> features = services.host().features();
            Table table = new Table("NAME", "STATE", "DESCRIPTION");
            features.forEach(
                    each -> table.add(each.name(), each.started() ? "started" : "stopped", each.description()));
            return new Report(features, table.lines());
        }
        if (feature == null) {
            throw new CommandException(
                    CommandException.USAGE, "Name the feature to " + action + ". `features` lists them.");
        }
        if (action == FeatureAction.start) {
            services.host().startFeature(feature);
            return Report.of("Started " + feature + ".");
        }
        services.host().stopFeature(feature);
        return Report.of("Stopped " + feature + ".");
    }

    @Command(
            name = "log-level",
            description = "List the log levels, or set one until the host restarts.",
            footer = "log-level com.example.widget debug")
    Report logLevel(
            @Parameters(paramLabel = "LOGGER", arity = "0..1", description = "A package or class. Default: ROOT.")
                    @Nullable
                    String logger,
            @Parameters(
                            paramLabel = "LEVEL",
                            arity = "0..1",
                            description = "trace, debug, info, warn, error, off, or default to follow the parent.")
                    @Nullable
                    String level) {
        if (logger != null) {
            services.host().setLogLevel(level == null ? "ROOT" : logger, level == null ? logger : level);
        }
        Map<String, String> levels = new TreeMap<>(services.host().logLevels());
        Table table = new Table("LOGGER", "LEVEL");
        levels.forEach((name, itsLevel) -> table.add(name, itsLevel));
        return new Report(levels, table.lines());
    }

    private Status currentStatus() {
        HostInfo host = services.findAdmin()
                .map(Admin::host)
                .orElseGet(() -> new HostInfo(
                        false,
                        "",
                        "",
                        "",
                        List.of(String.valueOf(Services.missing("runtime").getMessage()))));
        List<ControllerInfo> controllers =
                services.findAdmin().map(Admin::controllers).orElse(List.of());
        services.findAdmin().ifPresent(Admin::collectRetiredVersions);
        Diagnostics diagnostics = services.findAdmin().map(Admin::diagnostics).orElse(Diagnostics.NONE);
        return new Status(
                host.ready() && services.hostStarted(),
                ProcessHandle.current().pid(),
                services.announced("hotloop.http.url").stream().findFirst().orElse(""),
                services.announced("hotloop.ssh.address").stream().findFirst().orElse(""),
                host.server(),
                host.provider(),
                host.role(),
                controllers.stream()
                        .collect(groupingBy(controller -> controller.state().toString(), TreeMap::new, counting())),
                Stream.of(
                                host.problems(),
                                services.host().problems(),
                                services.findDeployer().map(Deployer::problems).orElse(List.of()),
                                services.announced("hotloop.problem"))
                        .flatMap(List::stream)
                        .toList(),
                diagnostics.stalls(),
                diagnostics.slowest(),
                diagnostics.largest(),
                diagnostics.leaks());
    }

    private static String describe(Diagnostics.SlowWorkspace slow) {
        return slow.workspace() + ": " + Text.duration(slow.reconcile()) + " for a reconcile of " + slow.controller()
                + (slow.waiting().isZero() ? "" : ", and work has waited " + Text.duration(slow.waiting()));
    }

    private static String describe(Diagnostics.LargeWorkspace large) {
        return large.workspace() + ": " + Text.size(large.bytes()) + " in " + Text.count(large.objects(), "object");
    }

    private static String describe(Diagnostics.Leak leak) {
        List<String> left = new ArrayList<>();
        if (leak.threads() > 0) {
            left.add(Text.count(leak.threads(), "thread")
                    + leak.threadNames().entrySet().stream()
                            .map(name -> name.getValue() + " named " + name.getKey())
                            .collect(joining(", ", " (", ")")));
        }
        if (leak.classLoaders() > 0) {
            left.add(Text.count(leak.classLoaders(), "class loader"));
        }
        return leak.bundle() + " " + leak.version() + " is retired but left " + String.join(" and ", left)
                + ". Make it release them in @Deactivate; a restart of the host frees these.";
    }
}
