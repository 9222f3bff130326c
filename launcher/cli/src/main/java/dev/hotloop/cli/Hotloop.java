package dev.hotloop.cli;

import dev.hotloop.authoring.AuthoringException;
import dev.hotloop.framework.Catalog;
import dev.hotloop.framework.HostException;
import dev.hotloop.framework.logs.Logs;
import dev.hotloop.host.Escapes;
import dev.hotloop.install.InstallException;
import dev.hotloop.manifests.ManifestException;
import dev.hotloop.sandbox.SandboxException;
import java.nio.file.Path;
import java.util.List;
import java.util.ListResourceBundle;
import java.util.Optional;
import java.util.ResourceBundle;
import java.util.stream.Stream;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.HelpCommand;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ParseResult;
import picocli.CommandLine.UnmatchedArgumentException;

/** The root of the command line, and the one place where a failure becomes a line and an exit status. */
@Command(
        name = "hotloop",
        description = "Runs kcp controllers in one host, where each can be replaced while the others keep running.",
        synopsisSubcommandLabel = "COMMAND",
        subcommands = {
            DemoCommand.class,
            SandboxCommand.class,
            InstallCommand.class,
            BindCommand.class,
            MigrateCommand.class,
            RunCommand.class,
            CtlCommand.class,
            NewCommand.class,
            DevCommand.class,
            GenerateCommand.class,
            HelpCommand.class
        },
        footer = {
            "  Try it, with nothing to set up:",
            "    hotloop demo",
            "  On a kcp of your own:",
            "    hotloop install --kubeconfig admin.kubeconfig --output host.kubeconfig",
            "    hotloop bind --kubeconfig admin.kubeconfig root:shop",
            "    hotloop run --kubeconfig host.kubeconfig",
            "  A controller of your own, in the running demo:",
            "    hotloop new greeting",
            "    hotloop dev greeting",
            "%n'hotloop COMMAND --help' explains a command."
        })
final class Hotloop {
    private Hotloop() {}

    static int run(String... arguments) {
        CommandLine line = parser(arguments.length == 0 ? "" : arguments[0]);
        try {
            line.setResourceBundle(defaults(Catalog.find()));
        } catch (HostException e) {
            printError(line, String.valueOf(e.getMessage()));
            return ExitCode.SOFTWARE;
        }
        if (arguments.length == 0) {
            line.usage(line.getOut());
            return ExitCode.USAGE;
        }
        return line.execute(arguments);
    }

    /** What the features' files say, for the variables <code>${bundle:NAME}</code> in the commands' annotations. */
    private static ResourceBundle defaults(Catalog catalog) {
        Object[][] variables = {
            {"defaultFeature", catalog.defaultFeature()},
            {"defaultProvider", catalog.defaultProvider()},
            {"firstSample", Samples.first(catalog).orElse("none")},
            {"demoHelp", String.join("%n", catalog.text(DemoCommand.FEATURE, "help"))}
        };
        return new ListResourceBundle() {
            @Override
            protected Object[][] getContents() {
                return variables;
            }
        };
    }

    /** Reading the options of all commands would take a tenth of a host's start, so it knows only the one that is named. */
    private static CommandLine parser(String first) {
        CommandLine line = Stream.of(Hotloop.class.getAnnotation(Command.class).subcommands())
                .filter(type -> !type.equals(HelpCommand.class)
                        && type.getAnnotation(Command.class).name().equals(first))
                .findAny()
                .map(type -> new CommandLine(CommandSpec.create().name("hotloop")).addSubcommand(type))
                .orElseGet(() -> new CommandLine(new Hotloop()));
        formatHelp(line.getCommandSpec());
        line.getSubcommands().values().forEach(subcommand -> formatHelp(subcommand.getCommandSpec()));
        Optional.ofNullable(line.getSubcommands().get("ctl")).ifPresent(ctl -> ctl.setStopAtPositional(true));
        return line.registerConverter(Path.class, HomeOption::expand)
                .setExpandAtFiles(false)
                .setCaseInsensitiveEnumValuesAllowed(true)
                .setExecutionStrategy(Hotloop::execute)
                .setParameterExceptionHandler((misuse, arguments) -> misused(misuse))
                .setExecutionExceptionHandler((failure, command, parsed) -> failed(failure, command));
    }

    private static void formatHelp(CommandSpec command) {
        if (!command.helpCommand()) {
            command.mixinStandardHelpOptions(true);
        }
        command.version("hotloop " + Hotloop.class.getPackage().getImplementationVersion());
        command.usageMessage()
                .sortOptions(false)
                .sortSynopsis(false)
                .width(100)
                .longOptionsMaxWidth(24)
                .synopsisHeading(command.usageMessage().header().length > 0 ? "%nUsage: " : "Usage: ")
                .descriptionHeading("%n")
                .parameterListHeading("%n")
                .optionListHeading("%nOptions:%n")
                .commandListHeading("%nCommands:%n");
        if (command.usageMessage().footer().length > 0) {
            command.usageMessage().footerHeading("%nExamples:%n");
        }
    }

    private static int execute(ParseResult parsed) {
        Integer helped = CommandLine.executeHelpRequest(parsed);
        if (helped != null) {
            return helped;
        }
        Logs.silence();
        return new CommandLine.RunLast().execute(parsed);
    }

    private static int misused(ParameterException misuse) {
        CommandLine command = misuse.getCommandLine();
        String cause = String.valueOf(misuse.getMessage());
        if (misuse instanceof UnmatchedArgumentException unmatched) {
            List<String> meant = unmatched.getSuggestions();
            if (!unmatched.isUnknownOption() && command.getParent() == null) {
                cause = "there is no command '" + unmatched.getUnmatched().get(0) + "'";
            }
            cause += meant.isEmpty() ? "" : " (did you mean " + meant.get(0) + "?)";
        }
        printError(command, cause + "; see '" + command.getCommandSpec().qualifiedName() + " --help'");
        return ExitCode.USAGE;
    }

    /** Any other exception is a bug, and keeps its stack trace. */
    private static int failed(Exception failure, CommandLine command) throws Exception {
        if (Foreground.processIsEnding()) {
            return ExitCode.SOFTWARE;
        }
        if (failure instanceof AuthoringException
                || failure instanceof HostException
                || failure instanceof InstallException
                || failure instanceof ManifestException
                || failure instanceof SandboxException) {
            printError(command, String.valueOf(failure.getMessage()));
            return ExitCode.SOFTWARE;
        }
        throw failure;
    }

    private static void printError(CommandLine command, String line) {
        command.getErr().println("hotloop: " + Escapes.line(line));
        command.getErr().flush();
    }
}
