package dev.hotloop.shell.internal.commands;

import static dev.hotloop.shell.internal.commands.ControllerCommands.NAME;

import dev.hotloop.runtime.Request;
import dev.hotloop.runtime.Workspaces;
import dev.hotloop.runtime.admin.KeyInfo;
import dev.hotloop.runtime.admin.Run;
import dev.hotloop.shell.internal.text.Table;
import dev.hotloop.shell.internal.text.Text;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

/** The commands that show and queue single objects. */
record ObjectCommands(Services services, Clock clock) {
    private static final String OBJECT = "The object's name, or namespace/name.";

    @Command(
            name = "queue",
            description = "List the objects that are running, queued, held or waiting for a timer.",
            footer = "queue widget")
    Report queue(@Parameters(paramLabel = "NAME", description = NAME) String name) {
        List<KeyInfo> keys = services.admin().queue(name);
        Table table = new Table("CONTROLLER", "WORKSPACE", "OBJECT", "STATE", "FAILURES", "NEXT", "CAUSE", "NOTES");
        for (KeyInfo key : keys) {
            String lastMessage = key.runs().isEmpty() ? "" : key.runs().get(0).message();
            table.add(
                    key.controller(),
                    key.object().workspace(),
                    Text.name(key.object().namespace(), key.object().name()),
                    key.state(),
                    key.failures(),
                    nextRun(key),
                    key.cause(),
                    key.detail().isEmpty() ? lastMessage : key.detail());
        }
        return new Report(keys, table.lines("Nothing is queued for " + name + "."));
    }

    @Command(
            name = "why",
            description =
                    "Explain one object: what queued it, its last runs, and when it runs next or why it does not.",
            footer = "why widget root:shop my-widget")
    Report why(
            @Parameters(paramLabel = "NAME", description = NAME) String name,
            @Parameters(paramLabel = "WORKSPACE", description = "The workspace's path.") String workspace,
            @Parameters(paramLabel = "OBJECT", description = OBJECT) String object) {
        int slash = object.indexOf('/');
        Request request =
                new Request("", workspace, object.substring(0, Math.max(0, slash)), object.substring(slash + 1));
        List<KeyInfo> keys = services.admin().why(name, request);
        // Of a bundle's controllers, usually only one has objects of that name.
        List<KeyInfo> involved = keys.stream().filter(ObjectCommands::isKnown).toList();
        List<String> lines = new ArrayList<>();
        for (KeyInfo key : involved.isEmpty() ? keys : involved) {
            if (!lines.isEmpty()) {
                lines.add("");
            }
            lines.addAll(explain(key));
        }
        return new Report(keys, lines);
    }

    @Command(
            name = "reconcile",
            description = "Queue objects now, ending any back-off.",
            footer = "reconcile widget root:shop my-widget")
    Report reconcile(
            @Parameters(paramLabel = "NAME", description = NAME) String name,
            @Parameters(
                            paramLabel = "WORKSPACE",
                            defaultValue = "*",
                            description = "A workspace's path, or a pattern. Default: all.")
                    String workspace,
            @Parameters(paramLabel = "OBJECT", defaultValue = Request.ALL, description = OBJECT + " Default: all.")
                    String object) {
        int queued = services.admin().reconcile(name, Workspaces.matching(workspace), object);
        if (queued == 0 && !object.equals(Request.ALL)) {
            throw new CommandException(
                    CommandException.FAILED,
                    "%s has no object %s in %s. `why %1$s %3$s %2$s` tells more.".formatted(name, object, workspace));
        }
        String message = "Queued " + Text.count(queued, "object") + ".";
        return new Report(Map.of("queued", queued, "message", message), List.of(message));
    }

    private static boolean isKnown(KeyInfo key) {
        return !key.runs().isEmpty() || !key.state().equals("idle");
    }

    private List<String> explain(KeyInfo key) {
        Table facts = new Table();
        facts.add("Controller:", key.controller());
        facts.add("Object:", key.object());
        facts.add("State:", key.state() + (key.detail().isEmpty() ? "" : ": " + key.detail()));
        if (!key.cause().isEmpty()) {
            facts.add("Queued by:", key.cause());
        }
        if (key.failures() > 0) {
            facts.add("Failures:", key.failures() + " in a row");
        }
        if (key.nextRun() != null) {
            facts.add("Next run:", nextRun(key));
        } else if (key.state().equals("idle") && key.detail().isEmpty()) {
            facts.add("Next run:", "when something changes");
        }
        Table runs = new Table("STARTED", "TOOK", "VERSION", "CAUSE", "RESULT", "MESSAGE");
        for (Run run : key.runs()) {
            runs.add(
                    Text.time(run.started()),
                    Text.duration(run.took()),
                    run.version(),
                    run.cause(),
                    run.outcome().name().toLowerCase(Locale.ROOT),
                    run.message());
        }
        List<String> lines = new ArrayList<>(facts.lines());
        runs.lines("No run is remembered.").forEach(line -> lines.add("  " + line));
        return lines;
    }

    private String nextRun(KeyInfo key) {
        Instant next = key.nextRun();
        return next == null ? "" : "in " + Text.duration(Duration.between(clock.instant(), next));
    }
}
