package dev.hotloop.sandbox;

import java.io.PrintStream;

/** Redraws a download's bar in place on a terminal; elsewhere prints one line for each tenth. */
final class ProgressBar implements Progress {
    private static final int WIDTH = 30;

    private final PrintStream out;
    private final boolean terminal;
    private long shownStep = -1;
    private boolean lineOpen;

    ProgressBar(PrintStream out, boolean terminal) {
        this.out = out;
        this.terminal = terminal;
    }

    @Override
    public void say(String line) {
        endLine();
        out.println(line);
    }

    @Override
    public void downloading(String what, long bytes, long total) {
        long mebibytes = bytes >> 20;
        long percent = total > 0 ? bytes * 100 / total : -1;
        long step = (percent < 0 ? mebibytes : percent) / (terminal ? 1 : 10);
        if (step == shownStep && bytes != total) {
            return;
        }
        shownStep = step;
        String line = what + " " + (percent < 0 ? "" : bar(percent)) + mebibytes + " MiB";
        if (terminal) {
            out.print("\r" + line);
            out.flush();
            lineOpen = true;
        } else {
            out.println(line);
        }
        if (bytes == total) {
            endLine();
        }
    }

    private static String bar(long percent) {
        int filled = (int) (Math.min(percent, 100) * WIDTH / 100);
        return "[" + "#".repeat(filled) + " ".repeat(WIDTH - filled) + "] " + percent + "% ";
    }

    private void endLine() {
        if (lineOpen) {
            out.println();
            lineOpen = false;
        }
    }
}
