package dev.hotloop.shell.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.hotloop.shell.internal.commands.Client;
import dev.hotloop.shell.internal.commands.CommandException;
import dev.hotloop.shell.internal.commands.Commands;
import dev.hotloop.shell.internal.commands.Services;
import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.apache.felix.service.command.CommandProcessor;
import org.apache.felix.service.command.CommandSession;
import org.apache.felix.service.command.Function;
import org.apache.felix.service.command.Process;
import org.osgi.framework.BundleContext;
import org.osgi.framework.FrameworkUtil;
import org.osgi.framework.ServiceRegistration;
import org.osgi.service.component.annotations.Activate;
import org.osgi.service.component.annotations.Component;
import org.osgi.service.component.annotations.Deactivate;
import org.osgi.service.component.annotations.Reference;

/** Publishes the commands to Gogo, with a {@code grep} for pipes, which Gogo has only in its own consoles. */
@Component(service = GogoCommands.class, immediate = true)
public final class GogoCommands {
    @FunctionalInterface
    private interface Printer {
        List<String> lines(CommandSession session, List<String> arguments) throws Exception;
    }

    private final BundleContext context;
    private final List<ServiceRegistration<?>> registrations = new ArrayList<>();

    @Activate
    public GogoCommands(BundleContext context, @Reference Services services) {
        this.context = context;
        Commands commands = new Commands(services);
        for (String name : Commands.names()) {
            publish("hotloop", name, (session, arguments) -> commands.run(name, arguments, clientOf(session)));
        }
        publish("gogo", "grep", (session, arguments) -> grep(arguments));
    }

    @Deactivate
    void deactivate() {
        registrations.forEach(ServiceRegistration::unregister);
    }

    @SuppressWarnings("NullAway") // A Gogo command that prints its own output returns null.
    private void publish(String scope, String name, Printer printer) {
        Function function = (session, arguments) -> {
            List<String> lines = printer.lines(
                    session, arguments.stream().map(String::valueOf).toList());
            if (!lines.isEmpty()) {
                Process.Utils.current().out().writeBytes((String.join("\n", lines) + "\n").getBytes(UTF_8));
            }
            return null;
        };
        registrations.add(context.registerService(
                Function.class,
                function,
                FrameworkUtil.asDictionary(
                        Map.of(CommandProcessor.COMMAND_SCOPE, scope, CommandProcessor.COMMAND_FUNCTION, name))));
    }

    /** A session that another console made has no client, and its changes would miss the audit log. */
    private static Client clientOf(CommandSession session) {
        if (session.get(Client.VARIABLE) instanceof Client client) {
            return client;
        }
        throw new CommandException(CommandException.FAILED, "This console is not audited. Use `hotloop ctl` or SSH.");
    }

    private static List<String> grep(List<String> arguments) {
        if (arguments.size() != 1) {
            throw new CommandException(CommandException.USAGE, "grep takes one regular expression: lb | grep widget");
        }
        return new BufferedReader(new InputStreamReader(Process.Utils.current().in(), UTF_8))
                .lines()
                .filter(Pattern.compile(arguments.get(0)).asPredicate())
                .toList();
    }
}
