package dev.hotloop.cli;

import dev.hotloop.framework.Catalog;
import dev.hotloop.framework.logs.LogFormat;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Option;

/** The options that {@code run} and {@code demo} share. */
final class HostOptions {
    @Option(
            names = "--feature",
            paramLabel = "NAME",
            split = ",",
            description = "A named set of bundles to start. Can be repeated. 'hotloop ctl features' lists them.")
    List<String> features = new ArrayList<>();

    @Option(names = "--no-shell", description = "Do not open the shell on this terminal. 'hotloop ctl' still works.")
    boolean noShell;

    @Option(
            names = "--log-format",
            paramLabel = "text|json",
            description = "For standard error and log/hotloop.log. Default: text.")
    LogFormat logFormat = LogFormat.TEXT;

    /** The base feature, then the given ones, then the chosen ones. */
    List<String> featuresAfter(List<String> given) {
        List<String> all = new ArrayList<>(List.of(Catalog.BASE));
        all.addAll(given);
        all.addAll(features);
        return all;
    }

    @SuppressWarnings("SystemConsoleNull") // True of Java 22 to 24 only, where the shell then reads standard input.
    boolean shell() {
        return !noShell && System.console() != null;
    }
}
