package dev.hotloop.cli;

import dev.hotloop.console.Console;
import dev.hotloop.console.Ctl;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(
        name = "ctl",
        header = "Run one shell command on a running host, or open its shell.",
        description = {
            "Talks to the host through a socket in its home, which only the home's owner can open. 'hotloop ctl help'"
                    + " lists the commands. With no command it opens the shell, or runs the lines of standard input.",
            "%nThe exit status is 0 on success, 1 if the command failed, 2 if it was misused and 3 if no host runs."
        },
        footer = {
            "  hotloop ctl controllers -o json",
            "  hotloop ctl disable widget",
            "  hotloop ctl deploy target/widget.jar",
            "  hotloop ctl why widget root:shop my-widget"
        })
final class CtlCommand implements Callable<Integer> {
    private static final String HOME = "--home";

    @Mixin
    HomeOption home = new HomeOption();

    @Parameters(paramLabel = "COMMAND", description = "A shell command and its arguments.")
    List<String> words = new ArrayList<>();

    @Override
    public Integer call() {
        return run(home.path(), words);
    }

    /** False for a request for help and for a mistake in the options. */
    static boolean needsNoParser(List<String> arguments) {
        List<String> words = new ArrayList<>(arguments);
        takeHome(words);
        return !words.contains(HOME) && (words.isEmpty() || !words.get(0).startsWith("-"));
    }

    static int run(List<String> arguments) {
        nameSocketProvider();
        List<String> words = new ArrayList<>(arguments);
        return run(takeHome(words), words);
    }

    /** Unless it is told, Java opens every jar on the class path to look for another, which is a third of this command. */
    private static void nameSocketProvider() {
        try {
            Class<?> usual = Class.forName("sun.nio.ch.EPollSelectorProvider");
            System.getProperties().putIfAbsent("java.nio.channels.spi.SelectorProvider", usual.getName());
        } catch (ClassNotFoundException notLinux) {
            // Java finds its own.
        }
    }

    private static int run(Path home, List<String> words) {
        return words.isEmpty() ? Console.run(home) : Ctl.run(home, words);
    }

    /** No shell command has this option, so it may stand anywhere. */
    private static Path takeHome(List<String> words) {
        for (int i = 0; i < words.size(); i++) {
            if (words.get(i).startsWith(HOME + "=")) {
                return HomeOption.resolve(words.remove(i).substring(HOME.length() + 1));
            }
            if (words.get(i).equals(HOME) && i + 1 < words.size()) {
                words.remove(i);
                return HomeOption.resolve(words.remove(i));
            }
        }
        return HomeOption.resolve(null);
    }
}
