package dev.hotloop.shell.internal.commands;

import dev.hotloop.deployer.Caller;
import dev.hotloop.deployer.Change;
import dev.hotloop.deployer.LocalJar;
import dev.hotloop.deployer.Preview;
import dev.hotloop.runtime.Workspaces;
import dev.hotloop.shell.internal.text.Table;
import dev.hotloop.shell.internal.text.Text;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The deployer's commands. */
record DeployCommands(Services services, Client client, Commands.Format format) {
    private static final String NAME = "A bundle's short name, or one of its controllers.";
    private static final Duration DEPLOYER_RESTART = Duration.ofMinutes(2);

    @Command(
            name = "deploy",
            description =
                    "Hand a bundle's workspaces to a new version in waves, or with --only to a canary. Exits with 1 if it is rolled back.",
            footer = "deploy target/widget.jar --only 'root:beta:*'")
    Report deploy(
            @Parameters(
                            paramLabel = "JAR",
                            description = "A file on the host's machine, or an oci:// or https:// address.")
                    String source,
            @Mixin OnlyOption only,
            @Mixin WaveOptions waves,
            @Option(names = "--dry-run", description = "Check the jar and say what would happen.") boolean dryRun)
            throws InterruptedException {
        Workspaces where = only.where();
        try (LocalJar jar = services.deployer().fetch(source, client.directory())) {
            return dryRun
                    ? report(services.deployer().preview(jar.file(), where, caller()), where)
                    : report(services.deployer().deploy(jar.file(), where, waves.options(), caller()));
        }
    }

    @Command(name = "promote", description = "Give every workspace to the canary, in waves.", footer = "promote widget")
    Report promote(@Parameters(paramLabel = "NAME", description = NAME) String name, @Mixin WaveOptions waves)
            throws InterruptedException {
        return report(services.deployer().promote(name, waves.options(), caller()));
    }

    @Command(
            name = "rollback",
            description = "End the waves or the canary, or else go back one version.",
            footer = "rollback widget")
    Report rollback(@Parameters(paramLabel = "NAME", description = NAME) String name) throws InterruptedException {
        return report(services.deployer().rollback(name, caller()));
    }

    @Command(
            name = "undeploy",
            description = "Return to the distribution's version of a bundle, or uninstall it if there is none.",
            footer = "undeploy widget")
    Report undeploy(@Parameters(paramLabel = "NAME", description = NAME) String name) throws InterruptedException {
        return report(services.deployer().undeploy(name, caller()));
    }

    @Command(
            name = "history",
            description = "List the deploys and rollbacks, failed ones too, oldest first.",
            footer = "history widget")
    Report history(
            @Parameters(paramLabel = "NAME", arity = "0..1", description = NAME + " Default: all.") @Nullable
                    String name,
            @Option(names = "--await", paramLabel = "ID", hidden = true) @Nullable String id)
            throws InterruptedException {
        if (id != null) {
            return report(services.deployerWithin(DEPLOYER_RESTART).await(id));
        }
        List<Change> changes = name == null
                ? services.deployer().history()
                : services.deployer().history(name);
        Table table = new Table("TIME", "WHO", "BUNDLE", "ACTION", "OUTCOME", "MESSAGE");
        for (Change change : changes) {
            table.add(
                    Text.time(change.time()),
                    change.who(),
                    change.bundle(),
                    change.action(),
                    change.outcome(),
                    change.message());
        }
        return new Report(
                changes, table.lines("Nothing has been deployed" + (name == null ? "." : " for " + name + ".")));
    }

    private Caller caller() {
        return new ClientCaller(client, format);
    }

    private static Report report(Change change) {
        return new Report(change, List.of(change.message()));
    }

    private static Report report(Preview preview, Workspaces where) {
        String jar = preview.bundle() + " " + preview.to();
        List<String> lines = new ArrayList<>();
        lines.add(
                switch (preview.method()) {
                    case "install" -> "Would install " + jar + ", which is new to this host.";
                    case "canary" ->
                        "Would give " + where + " to " + jar + " and leave the rest to " + preview.from() + ".";
                    case "swap" -> "Would start " + jar + " beside " + preview.from() + " and hand the work over.";
                    default -> "Would stop " + preview.from() + " and then start " + jar + ".";
                });
        if (!preview.controllers().isEmpty()) {
            lines.add("Its controllers now: " + String.join(", ", preview.controllers()) + ".");
        }
        lines.add(
                preview.restarts().isEmpty()
                        ? "Nothing else would restart."
                        : "These would restart too: " + String.join(", ", preview.restarts()) + ".");
        return new Report(preview, lines);
    }
}
