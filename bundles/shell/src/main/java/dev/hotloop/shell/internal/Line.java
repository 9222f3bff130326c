package dev.hotloop.shell.internal;

import static java.util.stream.Collectors.joining;

import dev.hotloop.shell.internal.commands.CommandException;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import org.jline.reader.Parser.ParseContext;
import org.jline.reader.SyntaxError;
import org.jline.reader.impl.DefaultParser;

/** What a client asks to run. */
sealed interface Line {
    /** Whether it is certain to change nothing. Everything else is audited. */
    boolean onlyReads();

    /** As it could be typed. */
    String text();

    /** Several words are one command, whatever they hold. A single word is a line as typed at a prompt. */
    static Line of(List<String> words) {
        if (words.size() > 1) {
            return new Words(words);
        }
        String typed = words.get(0);
        return Script.hasSyntax(typed) ? new Script(typed) : Words.split(typed);
    }

    /** One command. Gogo gets its arguments as they are, so that it takes no {@code *} for a pattern of file names. */
    record Words(List<String> words) implements Line {
        private static final Set<String> READERS = Set.of(
                "controllers",
                "status",
                "workspaces",
                "watches",
                "queue",
                "why",
                "history",
                "help",
                "grep",
                "lb",
                "headers",
                "inspect",
                "which",
                "log",
                "ls",
                "scr:list",
                "scr:info",
                "scr:config");
        private static final Set<String> READERS_WITHOUT_ARGUMENTS = Set.of("features", "log-level");
        private static final Set<String> NO_ARGUMENTS = Set.of("list", "-o", "--output", "json", "table");

        static Words split(String typed) {
            try {
                List<String> words = new DefaultParser()
                        .eofOnUnclosedQuote(true)
                        .parse(typed.strip(), typed.strip().length(), ParseContext.ACCEPT_LINE)
                        .words();
                return new Words(words.isEmpty() ? List.of("") : List.copyOf(words));
            } catch (SyntaxError e) {
                throw new CommandException(
                        CommandException.USAGE, "A quote is not closed. Close it, or put \\ before it.");
            }
        }

        String command() {
            return words.get(0);
        }

        /** Without a scope that need not be typed. */
        String shortCommand() {
            return command().replaceFirst("^(hotloop|felix|gogo):", "");
        }

        List<String> arguments() {
            return words.subList(1, words.size());
        }

        @Override
        public boolean onlyReads() {
            String name = shortCommand();
            return READERS.contains(name)
                    || (READERS_WITHOUT_ARGUMENTS.contains(name) && NO_ARGUMENTS.containsAll(arguments()));
        }

        @Override
        public String text() {
            return words.stream()
                    .map(word -> word.matches("[\\w:/.,=+@-]+") ? word : "'" + word.replace("'", "'\\''") + "'")
                    .collect(joining(" "));
        }
    }

    /** A line in Gogo's own language, with pipes, variables or closures. */
    record Script(String text) implements Line {
        private static final Pattern QUOTED = Pattern.compile("\\\\.|'[^']*'|\"[^\"]*\"");
        private static final Pattern SYNTAX = Pattern.compile("[|;&$(){}<>\\n]");
        private static final Pattern BEYOND_PIPES = Pattern.compile("[;&$(){}<>=\\[\\n'\"\\\\]");

        static boolean hasSyntax(String typed) {
            return SYNTAX.matcher(QUOTED.matcher(typed).replaceAll("")).find();
        }

        @Override
        public boolean onlyReads() {
            return !BEYOND_PIPES.matcher(text).find()
                    && Arrays.stream(text.split("\\|", -1)).map(Words::split).allMatch(Words::onlyReads);
        }
    }
}
