package dev.hotloop.bench;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/**
 * What all parts share: the options of {@link Bench}, and the making of contenders.
 *
 * @param folder holds the logs and homes
 */
record Setup(Built built, Path folder, int rounds, int shrink, boolean alone) {
    /** With a new home, and default settings. */
    Contender.Hotloop hotloop(Workload workload, Api api, String provider) throws IOException {
        Path home = Files.createTempDirectory(folder, "home");
        return new Contender.Hotloop(
                Contender.Hotloop.NAME, built, workload, home, kubeconfig(api, provider), provider, "");
    }

    Path kubeconfig(Api api, String workspace) throws IOException {
        return api.writeKubeconfig(Files.createTempFile(folder, "kubeconfig", ""), workspace);
    }

    /** They swap places at each turn. */
    List<Contender> inTurn(int turn, Contender hotloop, Contender peer) {
        return alone ? List.of(hotloop) : turn % 2 == 0 ? List.of(hotloop, peer) : List.of(peer, hotloop);
    }

    static String size(int workspaces, int objects) {
        return "%,d objects in %,d workspace%s".formatted(objects, workspaces, workspaces == 1 ? "" : "s");
    }
}
