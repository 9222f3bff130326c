package dev.hotloop.cli;

import java.util.List;

/** Scripts call {@code ctl} in loops, so it runs without loading the parser or anything else that it does not need. */
public final class Main {
    private Main() {}

    public static void main(String[] arguments) {
        boolean ctl = arguments.length > 0 && arguments[0].equals("ctl");
        List<String> rest = List.of(arguments).subList(ctl ? 1 : 0, arguments.length);
        System.exit(ctl && CtlCommand.needsNoParser(rest) ? CtlCommand.run(rest) : Hotloop.run(arguments));
    }
}
