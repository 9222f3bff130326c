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
import org.apache.sshd.server.ExitCallback;
import org.apache.sshd.server.Signal;
import org.apache.sshd.server.channel.ChannelSession;
import org.apache.sshd.server.command.Command;
import org.jline.terminal.Attributes;
import org.jline.terminal.Size;
import org.jline.terminal.Terminal;
import org.jline.terminal.impl.ExternalTerminal;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One SSH channel: a single command, a prompt if the client has a terminal, or else the lines of its input. */
final class SshSession implements Command {
    private static final Logger LOG = LoggerFactory.getLogger(SshSession.class);
    private static final int DEFAULT_COLUMNS = 80;
    private static final int DEFAULT_ROWS = 24;

    private final Shell shell;
    private final Path home;
    private final Optional<String> line;

    // sshd sets these four before it calls start.
    private InputStream in = InputStream.nullInputStream();
    private OutputStream out = OutputStream.nullOutputStream();
    private OutputStream err = OutputStream.nullOutputStream();
    private ExitCallback exit = (status, message, immediately) -> {};

    SshSession(Shell shell, Path home, Optional<String> line) {
        this.shell = shell;
        this.home = home;
        this.line = line;
    }

    @Override
    public void setInputStream(InputStream in) {
        this.in = in;
    }

    @Override
    public void setOutputStream(OutputStream out) {
        this.out = out;
    }

    @Override
    public void setErrorStream(OutputStream err) {
        this.err = err;
    }

    @Override
    public void setExitCallback(ExitCallback exit) {
        this.exit = exit;
    }

    @Override
    public void start(ChannelSession channel, Environment environment) {
        Thread thread = new Thread(
                () -> {
                    int status = CommandException.FAILED;
                    try {
                        status = serve(channel, environment);
                    } catch (IOException | IOError e) {
                        LOG.debug("An SSH client left early", e);
                    } finally {
                        exit.onExit(status);
                    }
                },
                "hotloop-ssh");
        thread.setDaemon(true);
        thread.start();
    }

    @Override
    public void destroy(ChannelSession channel) {
        // The channel's input ends, and with it the prompt. A command under way goes on, as it does for ctl.
    }

    private int serve(ChannelSession channel, Environment environment) throws IOException {
        String type = environment.getEnv().get(Environment.ENV_TERM);
        if (type == null) {
            Prompt prompt = prompt(channel, printingTo(out), printingTo(err));
            return line.isPresent()
                    ? prompt.command().applyAsInt(line.get())
                    : prompt.runScript(new BufferedReader(new InputStreamReader(in, UTF_8)));
        }
        try (Terminal terminal = terminal(type, environment)) {
            Prompt prompt = prompt(channel, Prompt.printingTo(terminal), Prompt.printingTo(terminal));
            if (line.isPresent()) {
                return prompt.command().applyAsInt(line.get());
            }
            prompt.runInteractive(terminal, Optional.empty());
            return 0;
        }
    }

    private Prompt prompt(ChannelSession channel, Consumer<String> output, Consumer<String> errors) {
        Client client = new Client(
                Objects.requireNonNull(channel.getSession().getAttribute(AuthorizedKeys.WHO)),
                "ssh " + channel.getSession().getClientAddress().toString().replaceFirst("^.*/", ""),
                home,
                output,
                errors,
                words -> errors.accept("Should this connection drop, connect again; `history` tells the outcome.\n"));
        return new Prompt(typed -> shell.run(List.of(typed), client), words -> shell.complete(words, home));
    }

    private Terminal terminal(String type, Environment environment) throws IOException {
        // JLine hands the type to the infocmp program.
        String knownType = type.matches("\\w[\\w.+-]*") ? type : "ansi";
        Terminal terminal = new ExternalTerminal("ssh", knownType, in, out, UTF_8);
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
