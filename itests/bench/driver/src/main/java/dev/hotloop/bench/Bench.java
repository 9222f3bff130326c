package dev.hotloop.bench;

import dev.hotloop.install.ControlPlane;
import dev.hotloop.sandbox.Backend;
import dev.hotloop.sandbox.Sandbox;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "itests/bench/run",
        mixinStandardHelpOptions = true,
        showDefaultValues = true,
        description =
                "Measures Hotloop beside its peers. Tables go to standard output, single samples to standard error.")
public final class Bench implements Callable<Integer> {
    private static final String HOTLOOP = "Hotloop";

    enum Part {
        KCP,
        SINGLE,
        HANGING,
        DEPLOYS,
        REPLAY,
        DENSE,
        SCALE,
        PLAN,
        CONTROLLERS
    }

    @Parameters(
            description =
                    "Any of kcp, single (one workspace), hanging (beside tenants that hang),"
                            + " deploys (in waves and at once), replay,"
                            + " dense (replay's objects in ten workspaces),"
                            + " scale (ten times replay's size), plan (ctl plan on replay's objects) and controllers (the four, at two sizes).")
    List<Part> parts = List.of(Part.values());

    @Option(names = "--rounds", description = "How often each contender runs.")
    int rounds = 3;

    @Option(names = "--shrink", description = "Divides every size, for a quick try.")
    int shrink = 1;

    @Option(names = "--alone", description = "Leaves the peers out, for tuning.")
    boolean alone;

    @Option(names = "--backend", description = "The server of the part controllers: kube or kcp.")
    Backend backend = Backend.KUBE;

    private final Built built;
    private final Path folder;

    private Bench(Path bench) throws IOException {
        built = new Built(bench);
        folder = Files.createTempDirectory(bench.resolve("target"), "run");
    }

    public static void main(String[] args) throws IOException {
        Runtime.getRuntime()
                .addShutdownHook(
                        new Thread(() -> ProcessHandle.current().children().forEach(ProcessHandle::destroy)));
        // Otherwise the replay server holds a small message back until the last is acknowledged.
        System.setProperty("sun.net.httpserver.nodelay", "true");
        Bench bench = new Bench(Path.of(System.getProperty("bench.folder")));
        System.exit(
                new CommandLine(bench).setCaseInsensitiveEnumValuesAllowed(true).execute(args));
    }

    @Override
    public Integer call() throws IOException, GeneralSecurityException, InterruptedException {
        System.err.println("Logs and homes are in " + folder);
        for (Part part : parts) {
            switch (part) {
                case KCP, SINGLE, HANGING, DEPLOYS -> onKcp(part);
                case REPLAY -> onReplay(1_000 / shrink, 100_000 / shrink, true);
                case DENSE -> onReplay(10, 100_000 / shrink, true);
                case SCALE -> onReplay(10_000 / shrink, 1_000_000 / shrink, false);
                case PLAN -> onPlan(1_000 / shrink, 100_000 / shrink);
                case CONTROLLERS -> onControllers();
            }
        }
        return 0;
    }

    private void onKcp(Part part) throws IOException, GeneralSecurityException {
        Path directory = Files.createTempDirectory(folder, "sandbox");
        try (Sandbox sandbox = Sandbox.in(directory).backend(Backend.KCP).start();
                ControlPlane plane = ControlPlane.connect(sandbox.kubeconfig(), null)) {
            Api api = Api.of(sandbox.kubeconfig());
            if (part == Part.KCP) {
                try (Stage stage = new Stage(api, plane, built, "bench", Math.max(2, 100 / shrink), 100)) {
                    manyWorkspaces(api, stage);
                }
            } else if (part == Part.DEPLOYS) {
                try (Stage stage = new Stage(api, plane, built, "bench", Math.max(2, 100 / shrink), 5)) {
                    Contender.Hotloop hotloop =
                            hotloop(HOTLOOP, kubeconfig(api, stage.provider), stage.provider, "virtual");
                    new Deploys(stage, hotloop, rounds).measure().print();
                }
            } else if (part == Part.HANGING) {
                try (Stage stage = new Stage(api, plane, built, "bench", 1 + BesideHanging.TENANTS, 1)) {
                    Contender.Hotloop hotloop =
                            hotloop(HOTLOOP, kubeconfig(api, stage.provider), stage.provider, "virtual");
                    new BesideHanging(stage, hotloop, rounds, shrink).measure().print();
                }
                new ControllersBesideHanging(api, built, folder, rounds, shrink)
                        .measure(plane)
                        .print();
            } else {
                try (Stage stage = new Stage(api, plane, built, "bench", 1, 4_000 / shrink)) {
                    oneWorkspace(api, stage);
                }
            }
        }
    }

    private void manyWorkspaces(Api api, Stage stage) throws IOException {
        Path kubeconfig = kubeconfig(api, stage.provider);
        Contender go = new Contender.Go(built, kubeconfig);
        Contender hotloop = hotloop(HOTLOOP, kubeconfig, stage.provider, "virtual");
        Contender direct = hotloop("Hotloop, direct", kubeconfig, stage.provider, "direct");
        Figures figures = new Figures("kcp, " + size(stage.workspaces.size(), stage.objects), HOTLOOP, go.name());
        OnKcp measures = new OnKcp(stage, figures);
        measures.install(List.of(hotloop, go, direct));
        for (int round = 0; round < rounds; round++) {
            for (Contender contender : inTurn(round, hotloop, go)) {
                measures.measure(contender, 3_000 / shrink);
            }
            measures.bareClient();
            measures.convergeOnly(direct);
        }
        figures.print();
    }

    private void oneWorkspace(Api api, Stage stage) throws IOException {
        Contender josdk = new Contender.Josdk(built, kubeconfig(api, stage.workspaces.get(0)));
        Contender hotloop = hotloop(HOTLOOP, kubeconfig(api, stage.provider), stage.provider, "direct");
        Figures figures = new Figures("kcp, " + size(1, stage.objects), HOTLOOP, josdk.name());
        OnKcp measures = new OnKcp(stage, figures);
        measures.install(List.of(hotloop, josdk));
        for (int round = 0; round < rounds; round++) {
            for (Contender contender : inTurn(round, hotloop, josdk)) {
                measures.measure(contender, 0);
            }
        }
        figures.print();
    }

    private void onControllers() throws IOException, GeneralSecurityException, InterruptedException {
        int few = Math.max(1, 100 / shrink);
        int many = 10 * few;
        Figures figures = new Figures(
                "The four controllers, on " + backend, OnControllers.column(many), OnControllers.column(few));
        try (Sandbox small = sandbox();
                Sandbox large = sandbox()) {
            List<Population> sizes =
                    List.of(new Population(built, folder, small, few), new Population(built, folder, large, many));
            new OnControllers(sizes, figures, rounds, shrink).measure();
            figures.print();
        }
    }

    private Sandbox sandbox() throws IOException {
        return Sandbox.in(Files.createTempDirectory(folder, "sandbox"))
                .backend(backend)
                .start();
    }

    private void onReplay(int workspaces, int objects, boolean withPeer) throws IOException, GeneralSecurityException {
        try (ReplayServer server = new ReplayServer(folder, workspaces, objects)) {
            Path kubeconfig = kubeconfig(server.api, ReplayObjects.PROVIDER);
            Contender go = new Contender.Go(built, kubeconfig);
            Contender.Hotloop hotloop = hotloop(HOTLOOP, kubeconfig, ReplayObjects.PROVIDER, "virtual");
            Figures figures = new Figures("Replay server, " + size(workspaces, objects), HOTLOOP, go.name());
            hotloop.install(OnReplay.JOB);
            for (int round = 0; round < rounds; round++) {
                for (Contender contender : withPeer ? inTurn(round, hotloop, go) : List.<Contender>of(hotloop)) {
                    OnReplay.measure(server, contender, figures);
                }
            }
            figures.print();
        }
    }

    private void onPlan(int workspaces, int objects) throws IOException, GeneralSecurityException {
        try (ReplayServer server = new ReplayServer(folder, workspaces, objects)) {
            Path kubeconfig = kubeconfig(server.api, ReplayObjects.PROVIDER);
            new OnPlan(server, hotloop(HOTLOOP, kubeconfig, ReplayObjects.PROVIDER, "virtual"), folder)
                    .measure("A plan on the replay server, " + size(workspaces, objects), rounds)
                    .print();
        }
    }

    private Contender.Hotloop hotloop(String name, Path kubeconfig, String provider, String route) throws IOException {
        return new Contender.Hotloop(
                name, built, Files.createTempDirectory(folder, "home"), kubeconfig, provider, route);
    }

    private Path kubeconfig(Api api, String workspace) throws IOException {
        return api.writeKubeconfig(Files.createTempFile(folder, "kubeconfig", ""), workspace);
    }

    private List<Contender> inTurn(int round, Contender hotloop, Contender peer) {
        return alone ? List.of(hotloop) : round % 2 == 0 ? List.of(hotloop, peer) : List.of(peer, hotloop);
    }

    private static String size(int workspaces, int objects) {
        return "%,d objects in %,d workspace%s".formatted(objects, workspaces, workspaces == 1 ? "" : "s");
    }
}
