package dev.hotloop.bench;

import dev.hotloop.bench.Contender.Hotloop;
import java.io.IOException;
import java.security.GeneralSecurityException;
import java.util.ArrayList;
import java.util.List;

/** The parts that run on the replay server. */
record ReplayParts(Setup setup) {
    private static final int SHARDED_HOSTS = 4;

    void besideGo(int workspaces, int objects) throws IOException, GeneralSecurityException {
        try (ReplayServer server = new ReplayServer(setup.folder(), workspaces, objects);
                Figures figures = new Figures(Setup.size(workspaces, objects), Hotloop.NAME, Contender.Go.NAME)) {
            Contender go = new Contender.Go(
                    setup.built(), Workload.COUNTER, setup.kubeconfig(server.api, ReplayObjects.PROVIDER), false);
            Hotloop hotloop = hotloop(server);
            hotloop.install(OnReplay.JOB);
            for (int round = 0; round < setup.rounds(); round++) {
                for (Contender contender : setup.inTurn(round, hotloop, go)) {
                    OnReplay.measure(server, contender, figures, null);
                }
            }
        }
    }

    void scale(int workspaces, int objects) throws IOException, GeneralSecurityException {
        makeClassArchive();
        try (ReplayServer server = new ReplayServer(setup.folder(), workspaces, objects);
                Figures figures = new Figures(Setup.size(workspaces, objects), Hotloop.NAME)) {
            for (int round = 0; round < setup.rounds(); round++) {
                Hotloop hotloop = hotloop(server);
                OnReplay.measure(server, hotloop, figures, hotloop.home().resolve("safepoints.log"));
            }
        }
    }

    /** The objects' memory is a host's live heap, less that of a host with one object in each workspace. */
    void sharded(int workspaces, int objects) throws IOException, GeneralSecurityException {
        String each = "Each of " + SHARDED_HOSTS + " hosts";
        String largest = "The largest of " + SHARDED_HOSTS + " hosts";
        String alone = "One host alone";
        String measure = "The objects' memory, MiB";
        makeClassArchive();
        try (Figures figures = new Figures(Setup.size(workspaces, objects), largest, alone)) {
            double empty = liveHeapsInMib(workspaces, workspaces, 1).get(0);
            figures.add(measure, alone, liveHeapsInMib(workspaces, objects, 1).get(0) - empty);
            List<Double> heaps = liveHeapsInMib(workspaces, objects, SHARDED_HOSTS);
            heaps.forEach(heap -> figures.add(measure, each, heap - empty));
            figures.add(measure, largest, Figures.percentile(heaps, 100) - empty);
        }
    }

    void plan(int workspaces, int objects) throws IOException, GeneralSecurityException {
        try (ReplayServer server = new ReplayServer(setup.folder(), workspaces, objects)) {
            new OnPlan(server, hotloop(server), setup.folder())
                    .measure(Setup.size(workspaces, objects), setup.rounds());
        }
    }

    /** Has the launcher make it, with a host that starts quickly. */
    void makeClassArchive() throws IOException, GeneralSecurityException {
        try (ReplayServer server = new ReplayServer(setup.folder(), 1, 1)) {
            hotloop(server).install(OnReplay.JOB);
        }
    }

    private List<Double> liveHeapsInMib(int workspaces, int objects, int count)
            throws IOException, GeneralSecurityException {
        try (ReplayServer server = new ReplayServer(setup.folder(), workspaces, objects)) {
            List<Hotloop> hosts = new ArrayList<>();
            while (hosts.size() < count) {
                hosts.add(hotloop(server).with(Hotloop.NAME, "hosts = sharded"));
            }
            return OnSharded.liveHeaps(server, hosts).stream()
                    .map(bytes -> bytes / (1 << 20))
                    .toList();
        }
    }

    private Hotloop hotloop(ReplayServer server) throws IOException {
        return setup.hotloop(Workload.COUNTER, server.api, ReplayObjects.PROVIDER);
    }
}
