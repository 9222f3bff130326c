package dev.hotloop.console;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.hotloop.console.Connection.Frame;
import java.io.IOException;
import java.io.PrintStream;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.SocketChannel;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;

/** Runs one command on the host of a home. It uses only the JDK, so that it starts quickly. */
public final class Ctl {
    /** The exit status when the host cannot be reached. A command's own are 0, 1 for failure and 2 for wrong usage. */
    public static final int NO_HOST = 3;

    private static final Duration RETRY = Duration.ofMillis(100);
    private static final Duration SHELL_RESTART = Duration.ofSeconds(3);
    private static final Duration ANNOUNCED_RESTART = Duration.ofMinutes(2);

    private Ctl() {}

    public static int run(Path home, List<String> words) {
        char type = isTerminal() ? runOnTerminal() : Connection.RUN;
        return exchange(home, type, words, text -> print(System.out, text), text -> print(System.err, text));
    }

    /** Prints UTF-8 whatever the locale, as JSON requires. */
    public static int run(Path home, List<String> words, PrintStream out, PrintStream err) {
        return exchange(home, Connection.RUN, words, text -> print(out, text), text -> print(err, text));
    }

    /** What the last word could become. Empty if the host cannot be asked. */
    public static List<String> complete(Path home, List<String> words) {
        List<String> candidates = new ArrayList<>();
        exchange(home, Connection.COMPLETE, words, candidates::add, text -> {});
        return candidates;
    }

    /** The type of a request whose output goes to a terminal. */
    static char runOnTerminal() {
        boolean plain = !System.getenv().getOrDefault("NO_COLOR", "").isEmpty() || "dumb".equals(System.getenv("TERM"));
        return plain ? Connection.RUN : Connection.RUN_IN_COLOUR;
    }

    /** Java 22 to 24 have a console even for a pipe, and a method that tells. */
    @SuppressWarnings("SystemConsoleNull") // Java 17 gives null.
    private static boolean isTerminal() {
        java.io.Console console = System.console();
        try {
            return console != null
                    && (Boolean) java.io.Console.class.getMethod("isTerminal").invoke(console);
        } catch (ReflectiveOperationException beforeJava22) {
            return true;
        }
    }

    static int exchange(Path home, char type, List<String> words, Consumer<String> out, Consumer<String> err) {
        List<String> resume = List.of();
        while (true) {
            Connection connection;
            try {
                connection = connect(home, resume.isEmpty() ? SHELL_RESTART : ANNOUNCED_RESTART);
            } catch (AccessDeniedException e) {
                err.accept("Only the owner of " + home + " can use its shell. Run this as that user.\n");
                return NO_HOST;
            } catch (IOException e) {
                err.accept("No host is running in " + home
                        + ". Start one with `hotloop run` or `hotloop demo`, or name its home with --home.\n");
                return NO_HOST;
            }
            try (connection) {
                connection.send(Connection.HELLO, Connection.VERSION);
                connection.send(
                        Connection.DIRECTORY, Path.of("").toAbsolutePath().toString());
                connection.send(type, resume.isEmpty() ? words : resume);
                while (true) {
                    Frame frame = connection.receive();
                    switch (frame.type()) {
                        case Connection.OUT -> out.accept(frame.text());
                        case Connection.ERR -> err.accept(frame.text());
                        case Connection.RESUME -> resume = frame.words();
                        case Connection.EXIT -> {
                            return Integer.parseInt(frame.text());
                        }
                        default -> {}
                    }
                }
            } catch (IOException e) {
                if (resume.isEmpty() || !pause()) {
                    err.accept("The host closed the connection before the command had ended. See the log in " + home
                            + ".\n");
                    return NO_HOST;
                }
            }
        }
    }

    /** A host that stops deletes the socket's directory. While it exists, the shell may only be restarting, so retry. */
    private static Connection connect(Path home, Duration timeout) throws IOException {
        Path socket = Connection.socketIn(home);
        long start = System.nanoTime();
        while (true) {
            try {
                Path target = Files.isSymbolicLink(socket) ? Files.readSymbolicLink(socket) : socket;
                return new Connection(SocketChannel.open(UnixDomainSocketAddress.of(target.toRealPath())));
            } catch (AccessDeniedException e) {
                throw e;
            } catch (IOException e) {
                boolean mayRestart = Files.isDirectory(Objects.requireNonNull(socket.getParent()))
                        && System.nanoTime() - start < timeout.toNanos();
                if (!mayRestart || !pause()) {
                    throw e;
                }
            }
        }
    }

    private static boolean pause() {
        try {
            Thread.sleep(RETRY.toMillis());
            return true;
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            return false;
        }
    }

    private static void print(PrintStream stream, String text) {
        stream.writeBytes(text.getBytes(UTF_8));
        stream.flush();
    }
}
