package dev.hotloop.shell.internal.ssh;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.hotloop.console.Prompt;
import dev.hotloop.shell.internal.Shell;
import dev.hotloop.shell.internal.commands.Client;
import dev.hotloop.shell.internal.commands.CommandException;
import java.io.BufferedReader;
import java.io.IOError;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.OutputStream;
import java.io.PrintStream;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Consumer;
import org.apache.sshd.server.Environment;
import org.apache.sshd.server.Signal;
import org.apache.sshd.server.channel.ChannelSession;
import org.apache.sshd.server.command.AbstractCommandSupport;
import org.jline.terminal.Attributes;
import org.jline.terminal.Size;
import org.jline.terminal.Terminal;
import org.jline.terminal.impl.ExternalTerminal;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One SSH channel: a single command, a prompt if the client has a terminal, or else the lines of its input. */
final class SshSession extends AbstractCommandSupport {
    private static final Logger LOG = LoggerFactory.getLogger(SshSession.class);
    private static final int DEFAULT_COLUMNS = 80;
    private static final int DEFAULT_ROWS = 24;

    private final Shell shell;
    private final Path home;

    /** @param line null for a prompt */
    SshSession(Shell shell, Path home, @Nullable String line) {
        super(line, null);
        this.shell = shell;
        this.home = home;
    }

    @Override
    public void run() {
        int status = CommandException.FAILED;
        try {
            status = serve(getEnvironment(), getInputStream(), getOutputStream());
        } catch (IOException | IOError e) {
            LOG.debug("An SSH client left early", e);
        } finally {
            onExit(status);
        }
    }

    /** The channel's input ends, and with it the prompt. A running command is not interrupted, as for ctl. */
    @Override
    public void destroy(ChannelSession channel) {
        getExecutorService().shutdown();
    }

    private int serve(Environment environment, InputStream in, OutputStream out) throws IOException {
        String line = getCommand();
        String type = environment.getEnv().get(Environment.ENV_TERM);
        if (type == null) {
            Prompt prompt = prompt(printingTo(out), printingTo(getErrorStream()), false);
            return line != null
                    ? prompt.command().applyAsInt(line)
                    : prompt.runScript(new BufferedReader(new InputStreamReader(in, UTF_8)));
        }
        try (Terminal terminal = terminal(type, environment)) {
            Prompt prompt = prompt(Prompt.printingTo(terminal), Prompt.printingTo(terminal), !type.equals("dumb"));
            if (line != null) {
                return prompt.command().applyAsInt(line);
            }
            prompt.runInteractive(terminal, Optional.empty());
            return 0;
        }
    }

    private Prompt prompt(Consumer<String> output, Consumer<String> errors, boolean colours) {
        Client client = new Client(
                Objects.requireNonNull(getServerSession().getAttribute(AuthorizedKeys.WHO)),
                "ssh " + getServerSession().getClientAddress().toString().replaceFirst("^.*/", ""),
                home,
                output,
                errors,
                words -> errors.accept("Should this connection drop, connect again; `history` tells the outcome.\n"),
                colours,
                () -> !getExecutorService().isShutdown());
        return new Prompt(typed -> shell.run(List.of(typed), client), words -> shell.complete(words, home));
    }

    private Terminal terminal(String type, Environment environment) throws IOException {
        // JLine hands the type to the infocmp program.
        String knownType = type.matches("\\w[\\w.+-]*") ? type : "ansi";
        Terminal terminal = new ExternalTerminal("ssh", knownType, getInputStream(), getOutputStream(), UTF_8);
        Attributes modes = terminal.getAttributes();
        modes.setOutputFlag(Attributes.OutputFlag.OPOST, true);
        modes.setOutputFlag(Attributes.OutputFlag.ONLCR, true);
        terminal.setAttributes(modes);
        terminal.setSize(sizeOf(environment));
        environment.addSignalListener(
                (channel, signal) -> {
                    terminal.setSize(sizeOf(environment));
                    terminal.raise(Terminal.Signal.WINCH);
                },
                Signal.WINCH);
        return terminal;
    }

    private static Size sizeOf(Environment environment) {
        return new Size(
                dimension(environment, Environment.ENV_COLUMNS, DEFAULT_COLUMNS),
                dimension(environment, Environment.ENV_LINES, DEFAULT_ROWS));
    }

    private static int dimension(Environment environment, String name, int otherwise) {
        String value = environment.getEnv().getOrDefault(name, "");
        return value.matches("[1-9]\\d{0,3}") ? Integer.parseInt(value) : otherwise;
    }

    private static Consumer<String> printingTo(OutputStream stream) {
        return new PrintStream(stream, true, UTF_8)::print;
    }
}
