package dev.hotloop.shell.internal.commands;

import dev.hotloop.shell.internal.text.Table;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.UsageMessageSpec;
import picocli.CommandLine.Parameters;

/** Lists and explains the other commands. */
final class HelpCommand {
    record Summary(String name, String description, String example) {}

    @Command(name = "help", description = "List the commands, or explain one.", footer = "help deploy")
    Report help(
            @Parameters(paramLabel = "COMMAND", arity = "0..1", description = "The command to explain.") @Nullable
                    String name) {
        if (name != null) {
            CommandLine command = Commands.describe(name)
                    .orElseThrow(() -> new CommandException(
                            CommandException.USAGE,
                            name + " is not one of Hotloop's commands. `help` lists those; for others, try `felix:help "
                                    + name + "`."));
            return new Report(summaryOf(command), Commands.usage(command));
        }
        List<Summary> all = Commands.names().stream()
                .flatMap(each -> Commands.describe(each).stream())
                .map(HelpCommand::summaryOf)
                .toList();
        Table table = new Table();
        for (Summary summary : all) {
            table.add(summary.name(), summary.description());
            if (!summary.example().equals(summary.name())) {
                table.add("", "  e.g. " + summary.example());
            }
        }
        List<String> lines = new ArrayList<>(table.lines());
        lines.add("");
        lines.add(
                "Each takes -o json. Felix's commands work too (lb, start, stop, scr:list); `felix:help` lists them.");
        return new Report(all, lines);
    }

    private static Summary summaryOf(CommandLine command) {
        UsageMessageSpec usage = command.getCommandSpec().usageMessage();
        return new Summary(command.getCommandName(), usage.description()[0], usage.footer()[0]);
    }
}
