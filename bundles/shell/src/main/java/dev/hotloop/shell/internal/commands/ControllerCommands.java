package dev.hotloop.shell.internal.commands;

import static java.util.stream.Collectors.joining;

import dev.hotloop.deployer.Deployer;
import dev.hotloop.deployer.Deployment;
import dev.hotloop.runtime.Workspaces;
import dev.hotloop.runtime.admin.ControllerInfo;
import dev.hotloop.runtime.admin.State;
import dev.hotloop.runtime.admin.VersionInfo;
import dev.hotloop.shell.internal.text.JsonText;
import dev.hotloop.shell.internal.text.Table;
import dev.hotloop.shell.internal.text.Text;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;
import tools.jackson.databind.node.ObjectNode;

/** Lists controllers, and switches them off and on. */
record ControllerCommands(Services services) {
    static final String NAME = "A controller, or a bundle's short name for all its controllers.";

    @Command(
            name = "controllers",
            description = "List the controllers: version, state, work done, and what any of them waits for.",
            footer = "controllers -o json")
    Report controllers() {
        List<Deployment> deployments =
                services.findDeployer().map(Deployer::deployments).orElse(List.of());
        List<ObjectNode> data = new ArrayList<>();
        Table table =
                new Table("NAME", "BUNDLE", "VERSION", "SOURCE", "STATE", "QUEUED", "RECONCILES", "ERRORS", "NOTES");
        for (ControllerInfo controller : services.admin().controllers()) {
            Deployment deployment = deployments.stream()
                    .filter(other -> other.bundle().equals(controller.bundle()))
                    .findAny()
                    .orElseGet(() -> new Deployment(controller.bundle(), false, "", null));
            String source = deployment.deployed() ? "deployed" : "distribution";
            Instant probationEnds = deployment.probationEnds();
            data.add(JsonText.fieldsOf(controller)
                    .put("source", source)
                    .put("newerInDistribution", deployment.newerInDistribution())
                    .put("probationEnds", probationEnds == null ? null : probationEnds.toString()));
            table.add(
                    controller.name(),
                    controller.bundle(),
                    controller.version(),
                    source,
                    controller.state(),
                    controller.queued(),
                    controller.reconciles(),
                    controller.errors(),
                    String.join("; ", notes(controller, deployment)));
        }
        return new Report(data, table.lines("There are no controllers. See `features` and `help deploy`."));
    }

    @Command(
            name = "disable",
            description = "Switch a controller off. Changes stay queued for it, and it stays off across restarts.",
            footer = "disable widget --only 'root:beta:*'")
    Report disable(@Parameters(paramLabel = "NAME", description = NAME) String name, @Mixin OnlyOption only) {
        Workspaces where = only.where();
        services.admin().disable(name, where);
        return Report.of("Disabled " + name + in(where) + ". Changes are queued until it is enabled.");
    }

    @Command(
            name = "enable",
            description = "Switch a controller on again, everywhere or for patterns that were disabled.",
            footer = "enable widget")
    Report enable(@Parameters(paramLabel = "NAME", description = NAME) String name, @Mixin OnlyOption only) {
        Workspaces where = only.where();
        services.admin().enable(name, where);
        return Report.of("Enabled " + name + in(where) + ".");
    }

    private static String in(Workspaces where) {
        return where.all() ? "" : " in " + where;
    }

    private static List<String> notes(ControllerInfo controller, Deployment deployment) {
        List<String> notes = new ArrayList<>();
        if (!controller.detail().isEmpty()) {
            notes.add(controller.detail());
        }
        if (controller.state() != State.DISABLED && !controller.disabledIn().isEmpty()) {
            notes.add(controller.disabledIn().stream().collect(joining(",", "disabled in ", "")));
        }
        for (VersionInfo version : controller.versions()) {
            if (!version.serves().isEmpty() && !version.serves().equals("*")) {
                notes.add("canary " + version.version() + " serves " + version.serves());
            }
            VersionInfo.Wave wave = version.wave();
            if (wave != null) {
                notes.add("%s is in wave %d of %d, with %d of %d workspaces"
                        .formatted(version.version(), wave.number(), wave.of(), wave.reached(), wave.workspaces()));
            }
        }
        if (controller.failing() > 0) {
            notes.add(controller.failing() + " failing");
        }
        Instant probationEnds = deployment.probationEnds();
        if (probationEnds != null) {
            notes.add("on probation until " + Text.time(probationEnds));
        }
        if (!deployment.newerInDistribution().isEmpty()) {
            notes.add("the distribution has the newer " + deployment.newerInDistribution());
        }
        return notes;
    }
}
