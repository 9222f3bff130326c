package dev.hotloop.cli;

import java.nio.file.Path;

/** Parts of the commands that are suggested to the user, in a form that can be pasted into a shell. */
final class ShellWords {
    private ShellWords() {}

    /** This program, as the user called it. */
    static String hotloop() {
        return word(System.getProperty("hotloop.command", "hotloop"));
    }

    static String ctl(Path home) {
        return hotloop() + " ctl" + (home.equals(HomeOption.resolve(null)) ? "" : " --home " + path(home));
    }

    /** Relative if it lies under the working directory. */
    static String path(Path path) {
        Path here = Path.of("").toAbsolutePath();
        boolean below = path.startsWith(here) && !path.equals(here) && here.getParent() != null;
        return word((below ? here.relativize(path) : path).toString());
    }

    static String word(String text) {
        return text.matches("[\\w./:@+=,-]+") ? text : "'" + text.replace("'", "'\\''") + "'";
    }
}
