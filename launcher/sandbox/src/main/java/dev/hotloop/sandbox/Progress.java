package dev.hotloop.sandbox;

import java.io.PrintStream;

/** Receives the progress of a starting sandbox. Called on the thread that starts it. */
@FunctionalInterface
public interface Progress {
    /** One line for the user, such as which backend runs and why. */
    void say(String line);

    /**
     * A download has advanced. The last call of one that completes has {@code bytes == total}.
     *
     * @param total the size in bytes, or -1 while it is unknown
     */
    default void downloading(String what, long bytes, long total) {}

    /** Prints lines as they come, and downloads as a bar. */
    @SuppressWarnings("SystemConsoleNull") // Only JDK 22 to 24 have a console without a terminal; only the bar suffers.
    static Progress printingTo(PrintStream out) {
        return new ProgressBar(out, System.console() != null);
    }
}
