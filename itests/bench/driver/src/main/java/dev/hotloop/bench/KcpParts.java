package dev.hotloop.bench;

import dev.hotloop.bench.Contender.Hotloop;
import java.io.IOException;
import java.util.List;

/** The parts that run the benchmark's own controllers on kcp. Each has workspaces of its own, so they can share a server. */
record KcpParts(Setup setup, Server server) {
    private static final int OBJECTS_PER_WORKSPACE = 100;
    /** Up to this size, converging is quick enough for three samples in a round. */
    private static final int SMALL = 1_000;

    /** One population grows through the sizes. The two workloads share its workspaces. */
    void besideGo(Workload workload, List<Integer> sizes) throws IOException {
        try (Stage stage = stage(workload, "tenant", OBJECTS_PER_WORKSPACE)) {
            Hotloop hotloop = hotloop(stage);
            Contender go = go(stage);
            OnKcp.install(stage, setup.inTurn(0, hotloop, go));
            int turn = 0;
            for (int size : sizes.stream().sorted().toList()) {
                int workspaces = Math.max(2, size / setup.shrink() / OBJECTS_PER_WORKSPACE);
                stage.growTo(workspaces);
                OnKcp.settle(stage);
                String title = workload.kind + "s: " + Setup.size(workspaces, workspaces * OBJECTS_PER_WORKSPACE);
                try (Figures figures =
                        new Figures(title, hotloop.name(), go.name(), OnKcp.STOP_AND_START, BareClient.NAME)) {
                    OnKcp measures = new OnKcp(stage, figures, setup.shrink());
                    for (int round = 0; round < setup.rounds(); round++) {
                        round(measures, setup.inTurn(turn++, hotloop, go), size <= SMALL ? 2 : 0);
                    }
                    if (size <= SMALL && workload == Workload.COUNTER) {
                        measures.convergeOnly(hotloop.with("`writeRoute = direct`", "writeRoute = direct"));
                    }
                }
            }
        }
    }

    void flood() throws IOException {
        int flood = 3_000 / setup.shrink();
        try (Stage stage = stage(Workload.COUNTER, "flood", 1)) {
            stage.growTo(2);
            Hotloop hotloop = hotloop(stage);
            Contender go = go(stage);
            OnKcp.install(stage, List.of(hotloop));
            try (Figures figures = new Figures("A flood of %,d objects".formatted(flood), hotloop.name(), go.name())) {
                for (int round = 0; round < setup.rounds(); round++) {
                    for (Contender contender : setup.inTurn(round, hotloop, go)) {
                        new OnKcp(stage, figures, setup.shrink()).behindFlood(contender, flood);
                    }
                }
            }
        }
    }

    void single() throws IOException {
        try (Stage stage = stage(Workload.COUNTER, "single", 4_000 / setup.shrink())) {
            Contender josdk =
                    new Contender.Josdk(setup.built(), setup.kubeconfig(server.api(), stage.workspaces.get(0)));
            Hotloop hotloop = hotloop(stage).with(Hotloop.NAME, "writeRoute = direct");
            hotloop.install(new Contender.Job(Stage.WRITERS, "install"));
            try (Figures figures = new Figures(Setup.size(1, stage.parents()), hotloop.name(), josdk.name())) {
                for (int round = 0; round < setup.rounds(); round++) {
                    for (Contender contender : setup.inTurn(round, hotloop, josdk)) {
                        new OnKcp(stage, figures, setup.shrink()).measure(contender);
                    }
                }
            }
        }
    }

    void deploys() throws IOException {
        try (Stage stage = stage(Workload.COUNTER, "deploys", 5)) {
            stage.growTo(Math.max(2, 100 / setup.shrink()));
            new Deploys(stage, hotloop(stage), setup.rounds()).measure();
        }
    }

    void hanging() throws IOException {
        try (Stage stage = stage(Workload.COUNTER, "hanging", 1)) {
            stage.growTo(1 + BesideHanging.TENANTS);
            new BesideHanging(stage, hotloop(stage), setup.rounds(), setup.shrink()).measure();
        }
        try (Figures figures = new Figures("The four controllers", BesideHanging.HANGING, BesideHanging.IDLE)) {
            new ControllersBesideHanging(server.api(), setup, figures).measure(server.plane());
        }
    }

    private void round(OnKcp measures, List<Contender> contenders, int moreConverging) throws IOException {
        for (int left = moreConverging; left >= 0; left--) {
            if (!setup.alone()) {
                measures.bareClient(left == 0);
            }
            for (Contender contender : contenders) {
                if (left == 0) {
                    measures.measure(contender);
                } else {
                    measures.convergeOnly(contender);
                }
            }
        }
    }

    private Stage stage(Workload workload, String name, int each) {
        return new Stage(server.api(), server.plane(), setup.built(), workload, name, each);
    }

    private Hotloop hotloop(Stage stage) throws IOException {
        return setup.hotloop(stage.workload, server.api(), stage.provider);
    }

    private Contender go(Stage stage) throws IOException {
        return new Contender.Go(setup.built(), stage.workload, setup.kubeconfig(server.api(), stage.provider), true);
    }
}
