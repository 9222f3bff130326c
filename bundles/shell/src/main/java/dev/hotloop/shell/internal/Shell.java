package dev.hotloop.shell.internal;

import static dev.hotloop.shell.internal.commands.CommandException.FAILED;
import static dev.hotloop.shell.internal.commands.CommandException.USAGE;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.hotloop.host.Escapes;
import dev.hotloop.shell.internal.commands.Client;
import dev.hotloop.shell.internal.commands.CommandException;
import dev.hotloop.shell.internal.commands.Completion;
import dev.hotloop.shell.internal.commands.Services;
import dev.hotloop.shell.internal.text.SafeOutput;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Path;
import java.time.Clock;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import org.apache.felix.service.command.CommandProcessor;
import org.apache.felix.service.command.CommandSession;
import org.apache.felix.service.command.Converter;
import org.jspecify.annotations.Nullable;
import org.osgi.framework.BundleContext;
import org.osgi.service.component.annotations.Activate;
import org.osgi.service.component.annotations.Component;
import org.osgi.service.component.annotations.Reference;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Runs a client's line in a Gogo session of its own. All clients come through here, so every change is audited. Thread-safe. */
@Component(service = Shell.class)
public final class Shell {
    private static final Logger LOG = LoggerFactory.getLogger(Shell.class);

    private final CommandProcessor gogo;
    private final FelixCommands felix;
    private final Completion completion;
    private final AuditLog audit;

    /** @param registered is unused, but delays this component until the commands are registered */
    @Activate
    public Shell(
            BundleContext context,
            @Reference CommandProcessor gogo,
            @Reference Services services,
            @Reference FelixCommands felix,
            @Reference GogoCommands registered) {
        this.gogo = gogo;
        this.felix = felix;
        this.completion = new Completion(services);
        this.audit = new AuditLog(homeOf(context).resolve("log/audit.log"), Clock.systemUTC());
    }

    public static Path homeOf(BundleContext context) {
        return Path.of(context.getProperty("hotloop.home")).toAbsolutePath();
    }

    /**
     * @param words one command, or as a single word a whole line
     * @return the exit status
     */
    public int run(List<String> words, Client client) {
        try {
            Line line = Line.of(words);
            if (line.onlyReads()) {
                execute(line, client);
            } else {
                executeAudited(line, client);
            }
            return 0;
        } catch (CommandException e) {
            if (!e.isPrinted()) {
                client.err().accept(Escapes.line(String.valueOf(e.getMessage())) + "\n");
            }
            return e.status();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            return FAILED;
        }
    }

    /** What the last of the words could become. */
    public List<String> complete(List<String> words, Path directory) {
        OutputStream nowhere = OutputStream.nullOutputStream();
        try (CommandSession session = gogo.createSession(InputStream.nullInputStream(), nowhere, nowhere)) {
            return completion.of(words, commandsOf(session), directory);
        }
    }

    private void executeAudited(Line line, Client client) throws InterruptedException {
        try {
            audit.write(client, line, "started", "");
        } catch (IOException e) {
            throw new CommandException(
                    FAILED,
                    "Nothing was done, because the audit log " + audit.file() + " cannot be written (" + e
                            + "). Check the disk's space and permissions.");
        }
        try {
            execute(line, client);
            auditEnd(client, line, "succeeded", "");
        } catch (CommandException e) {
            boolean foundChanges = e.isPrinted() && e.status() == CommandException.CHANGES;
            auditEnd(client, line, foundChanges ? "succeeded" : "failed", String.valueOf(e.getMessage()));
            throw e;
        } catch (InterruptedException e) {
            auditEnd(client, line, "interrupted", "The shell stopped before the command had ended.");
            throw e;
        }
    }

    private void auditEnd(Client client, Line line, String event, String message) {
        try {
            audit.write(client, line, event, message);
        } catch (IOException e) {
            LOG.warn("Cannot write to {} that a command has {}: {}", audit.file(), event, e.toString());
        }
    }

    private void execute(Line line, Client client) throws InterruptedException {
        try (SafeOutput out = new SafeOutput(client.out());
                SafeOutput err = new SafeOutput(client.err());
                CommandSession session = gogo.createSession(InputStream.nullInputStream(), out, err)) {
            session.put("SCOPE", "hotloop:felix:*");
            // In a script, output may go to a pipe or a file.
            session.put(Client.VARIABLE, line instanceof Line.Words ? client : client.withoutColours());
            session.currentDir(client.directory());
            Object result = line instanceof Line.Words words ? call(words, session) : session.execute(line.text());
            if (result != null) {
                out.write(session.format(result, Converter.INSPECT).toString().getBytes(UTF_8));
            }
        } catch (CommandException | InterruptedException e) {
            throw e;
        } catch (Exception e) {
            LOG.debug("A command failed", e);
            throw new CommandException(FAILED, e.getMessage() == null ? e.toString() : e.getMessage());
        }
    }

    private @Nullable Object call(Line.Words words, CommandSession session) throws Exception {
        String name = words.command();
        boolean known = commandsOf(session).stream().anyMatch(full -> full.equals(name) || full.endsWith(":" + name));
        if (!known) {
            throw new CommandException(USAGE, "There is no command '" + name + "'. `help` lists the commands.");
        }
        session.put("args", new ArrayList<>(felix.argumentsOf(words)));
        Object result = session.execute(name + " $args");
        felix.requireSuccess(words, result);
        return result;
    }

    private static List<String> commandsOf(CommandSession session) {
        return ((Collection<?>) session.get(".commands"))
                .stream().map(Object::toString).toList();
    }
}
