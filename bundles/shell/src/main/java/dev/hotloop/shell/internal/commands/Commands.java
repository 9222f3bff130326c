package dev.hotloop.shell.internal.commands;

import dev.hotloop.deployer.DeployException;
import dev.hotloop.host.Escapes;
import dev.hotloop.shell.internal.text.JsonText;
import java.lang.reflect.Method;
import java.time.Clock;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.ParseResult;

/** Finds a command by its name, parses its arguments, and renders its report. Thread-safe. */
public final class Commands {
    /** In lower case, as they are typed. */
    enum Format {
        table,
        json
    }

    /** Gives picocli the objects whose methods are the commands. */
    private record Groups(List<Object> objects) implements CommandLine.IFactory {
        @Override
        public <K> K create(Class<K> type) throws Exception {
            Optional<K> group =
                    objects.stream().filter(type::isInstance).map(type::cast).findAny();
            return group.isPresent()
                    ? group.get()
                    : CommandLine.defaultFactory().create(type);
        }
    }

    private static final int HELP_WIDTH = 100;
    private static final SortedMap<String, Method> METHODS = methodsOf(List.of(
            ControllerCommands.class,
            ObjectCommands.class,
            DeployCommands.class,
            PlanCommand.class,
            HostCommands.class,
            HelpCommand.class));

    private final Services services;

    public Commands(Services services) {
        this.services = services;
    }

    public static List<String> names() {
        return List.copyOf(METHODS.keySet());
    }

    /**
     * @return the lines to print
     * @throws CommandException if the command is misused or fails for a reason that the user can act on
     */
    public List<String> run(String name, List<String> arguments, Client client) throws Exception {
        try {
            return execute(name, arguments, client);
        } catch (CommandException e) {
            boolean passesForChanges = name.equals(PlanCommand.NAME) && !e.isPrinted();
            throw passesForChanges ? new CommandException(CommandException.FAILED, String.valueOf(e.getMessage())) : e;
        }
    }

    private List<String> execute(String name, List<String> arguments, Client client) throws Exception {
        List<Object> groups = new ArrayList<>();
        CommandLine command = commandLine(Objects.requireNonNull(METHODS.get(name)), new Groups(groups));
        try {
            ParseResult parsed = command.parseArgs(arguments.toArray(String[]::new));
            if (parsed.isUsageHelpRequested()) {
                return usage(command);
            }
            Format format = parsed.matchedOptionValue("-o", Format.table);
            groups.add(new ControllerCommands(services));
            groups.add(new ObjectCommands(services, Clock.systemUTC()));
            groups.add(new DeployCommands(services, client, format));
            groups.add(new PlanCommand(services, client, format));
            groups.add(new HostCommands(services));
            new CommandLine.RunLast().execute(parsed);
            Report report = command.getExecutionResult();
            return format == Format.json && !report.isPrinted()
                    ? JsonText.indented(report.data()).lines().toList()
                    : report.lines().stream().map(Escapes::line).toList();
        } catch (CommandLine.ParameterException e) {
            String reason = String.valueOf(e.getMessage()).replaceFirst("\\.$", "");
            throw new CommandException(CommandException.USAGE, reason + ". See `help " + name + "`.");
        } catch (CommandLine.ExecutionException e) {
            Throwable cause = e.getCause();
            if (cause instanceof DeployException || cause instanceof IllegalArgumentException) {
                throw new CommandException(CommandException.FAILED, String.valueOf(cause.getMessage()));
            }
            throw cause instanceof Exception plain ? plain : e;
        }
    }

    /** The command as picocli sees it, for help and completion. */
    static Optional<CommandLine> describe(String name) {
        return Optional.ofNullable(METHODS.get(name)).map(method -> commandLine(method, new Groups(List.of())));
    }

    static List<String> usage(CommandLine command) {
        return command.getUsageMessage(CommandLine.Help.Ansi.OFF).lines().toList();
    }

    private static CommandLine commandLine(Method method, Groups groups) {
        CommandLine command = new CommandLine(method, groups).setExpandAtFiles(false);
        CommandSpec spec = command.getCommandSpec().interpolateVariables(false);
        spec.addOption(OptionSpec.builder("-o", "--output")
                .type(Format.class)
                .paramLabel("FORMAT")
                .description("table or json.")
                .build());
        spec.addOption(
                OptionSpec.builder("-h", "--help").usageHelp(true).hidden(true).build());
        spec.usageMessage().width(HELP_WIDTH).footerHeading("Example: ");
        return command;
    }

    private static SortedMap<String, Method> methodsOf(List<Class<?>> groups) {
        SortedMap<String, Method> methods = new TreeMap<>();
        for (Class<?> group : groups) {
            for (Method method : CommandLine.getCommandMethods(group, null)) {
                methods.put(method.getAnnotation(Command.class).name(), method);
            }
        }
        return methods;
    }
}
