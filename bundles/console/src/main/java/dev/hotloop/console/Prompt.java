package dev.hotloop.console;

import java.io.BufferedReader;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.ToIntFunction;
import java.util.function.UnaryOperator;
import org.jline.keymap.KeyMap;
import org.jline.reader.Candidate;
import org.jline.reader.EndOfFileException;
import org.jline.reader.LineReader;
import org.jline.reader.LineReaderBuilder;
import org.jline.reader.UserInterruptException;
import org.jline.reader.Widget;
import org.jline.terminal.Attributes;
import org.jline.terminal.Terminal;

/**
 * Reads command lines until the user leaves. The console and SSH sessions share it.
 *
 * @param command runs a line and gives its exit status
 * @param completion gives what the last of some words could become
 */
public record Prompt(ToIntFunction<String> command, UnaryOperator<List<String>> completion) {
    private static final Set<String> LEAVE = Set.of("exit", "quit");

    /** Prints text that the shell has made safe for a terminal. */
    public static Consumer<String> printingTo(Terminal terminal) {
        return text -> {
            terminal.writer().print(text);
            terminal.flush();
        };
    }

    /** Edits lines in a terminal. Ctrl-C drops a line; on an empty one it leaves, as Ctrl-D and {@code exit} do. */
    public void runInteractive(Terminal terminal, Optional<Path> historyFile) {
        LineReaderBuilder builder = LineReaderBuilder.builder()
                .terminal(terminal)
                .option(LineReader.Option.DISABLE_EVENT_EXPANSION, true)
                .option(LineReader.Option.INSERT_TAB, false)
                .completer((reader, line, candidates) -> completion
                        .apply(line.words().subList(0, line.wordIndex() + 1))
                        .forEach(word -> candidates.add(
                                new Candidate(word, word, null, null, null, null, !word.endsWith("/")))));
        historyFile.ifPresent(file -> builder.variable(LineReader.HISTORY_FILE, file));
        LineReader reader = builder.build();
        Widget interrupt = () -> {
            throw new UserInterruptException(reader.getBuffer().toString());
        };
        reader.getKeyMaps().values().forEach(keys -> keys.bind(interrupt, KeyMap.ctrl('C')));
        while (true) {
            try {
                String line = read(reader, terminal).strip();
                if (LEAVE.contains(line)) {
                    return;
                }
                run(line);
            } catch (UserInterruptException e) {
                if (e.getPartialLine().isEmpty()) {
                    return;
                }
            } catch (EndOfFileException e) {
                return;
            }
        }
    }

    /** Runs lines that come from no terminal, up to the first that fails, and gives the last exit status. */
    public int runScript(BufferedReader script) throws IOException {
        for (String line = script.readLine(); line != null && !LEAVE.contains(line.strip()); line = script.readLine()) {
            int status = run(line.strip());
            if (status != 0) {
                return status;
            }
        }
        return 0;
    }

    /** While a line is typed, Ctrl-C is a key. As a signal it would end the process, and with it a host in there. */
    private static String read(LineReader reader, Terminal terminal) {
        Attributes usual = terminal.getAttributes();
        Attributes withoutSignals = new Attributes(usual);
        withoutSignals.setLocalFlag(Attributes.LocalFlag.ISIG, false);
        terminal.setAttributes(withoutSignals);
        try {
            return reader.readLine("hotloop> ");
        } finally {
            terminal.setAttributes(usual);
        }
    }

    private int run(String line) {
        return line.isEmpty() || line.startsWith("#") ? 0 : command.applyAsInt(line);
    }
}
