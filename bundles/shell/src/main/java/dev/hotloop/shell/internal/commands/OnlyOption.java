package dev.hotloop.shell.internal.commands;

import dev.hotloop.runtime.Workspaces;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The option that narrows a command to some workspaces. */
final class OnlyOption {
    @Option(
            names = "--only",
            paramLabel = "PATTERN",
            description = "Only in these workspaces. * stands for any text; separate patterns with commas.")
    @Nullable
    List<String> patterns;

    Workspaces where() {
        if (patterns == null) {
            return Workspaces.ALL;
        }
        Workspaces where = Workspaces.matching(String.join(",", patterns));
        if (where.patterns().isEmpty()) {
            throw new CommandException(CommandException.USAGE, "--only needs a pattern, such as 'root:beta:*'.");
        }
        return where;
    }
}
