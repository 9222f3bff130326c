package dev.hotloop.bench;

import dev.hotloop.bench.Contender.Job;
import java.io.IOException;
import java.util.List;

/** How long {@code ctl deploy} takes over quiet workspaces, in waves and at once. */
record Deploys(Stage stage, Contender.Hotloop hotloop, int rounds) {
    private static final String WAVES = "In waves";
    private static final String AT_ONCE = "--at-once";
    private static final int WARM_UP = 2;
    private static final int PAIRS_PER_ROUND = 3;

    void measure() throws IOException {
        Job job = new Job(Stage.WRITERS, "deploys");
        hotloop.install(job);
        try (Running running = hotloop.start(job);
                Figures figures = new Figures(Setup.size(stage.workspaces.size(), stage.parents()), WAVES, AT_ONCE)) {
            stage.awaitWritten(job.tag());
            int version = 0;
            for (int pair = -WARM_UP; pair < rounds * PAIRS_PER_ROUND; pair++) {
                for (String way : pair % 2 == 0 ? List.of(WAVES, AT_ONCE) : List.of(AT_ONCE, WAVES)) {
                    running.awaitQuiet();
                    String jar = hotloop.jar(version++ % Contender.VERSIONS).toString();
                    long start = System.nanoTime();
                    Contender.run(way.equals(WAVES) ? hotloop.ctl("deploy", jar) : hotloop.ctl("deploy", jar, AT_ONCE));
                    if (pair >= 0) {
                        figures.add("`ctl deploy`, ms", way, Waiting.millisSince(start));
                    }
                }
            }
        }
    }
}
