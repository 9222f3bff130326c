package dev.hotloop.console;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import org.jline.terminal.Terminal;
import org.jline.terminal.TerminalBuilder;

/**
 * The prompt of this process's terminal. It reaches the shell through the socket even when the host runs in the same
 * process, and so it stays open while the shell's bundle restarts.
 */
public final class Console {
    private Console() {}

    /** Returns when the user leaves. Without a terminal it runs the lines of the standard input. */
    public static int run(Path home) {
        int reachable = Ctl.exchange(home, Connection.COMPLETE, List.of(""), text -> {}, System.err::print);
        if (reachable != 0) {
            return reachable;
        }
        try {
            Optional<Terminal> terminal = openTerminal();
            return terminal.isPresent() ? runInteractive(home, terminal.get()) : runScript(home);
        } catch (IOException e) {
            System.err.println("Cannot read commands: " + e.getMessage() + ". Give one to `hotloop ctl` instead.");
            return 1;
        }
    }

    private static int runInteractive(Path home, Terminal terminal) throws IOException {
        try (terminal) {
            Consumer<String> screen = Prompt.printingTo(terminal);
            new Prompt(
                            line -> Ctl.exchange(home, Ctl.runOnTerminal(), List.of(line), screen, screen),
                            words -> Ctl.complete(home, words))
                    .runInteractive(terminal, Optional.of(home.resolve("data/shell-history")));
            return 0;
        }
    }

    private static int runScript(Path home) throws IOException {
        return new Prompt(line -> Ctl.run(home, List.of(line)), words -> List.of())
                .runScript(new BufferedReader(new InputStreamReader(System.in, UTF_8)));
    }

    private static Optional<Terminal> openTerminal() throws IOException {
        try {
            return Optional.of(TerminalBuilder.builder()
                    .system(true)
                    .provider("exec")
                    .dumb(false)
                    .encoding(UTF_8)
                    .nativeSignals(false)
                    .build());
        } catch (IllegalStateException noTerminal) {
            return Optional.empty();
        }
    }
}
