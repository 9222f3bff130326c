package dev.hotloop.bench;

import dev.hotloop.sandbox.Backend;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "itests/bench/run",
        mixinStandardHelpOptions = true,
        showDefaultValues = true,
        description =
                "Measures Hotloop beside its peers; docs/performance.md describes the parts. Tables go to standard"
                        + " output and to itests/bench/target/figures.md, and single samples to standard error. A part that fails"
                        + " does not stop the others.")
public final class Bench implements Callable<Integer> {
    enum Part {
        KCP(true),
        REALISTIC(true),
        FLOOD(true),
        SINGLE(true),
        DEPLOYS(true),
        HANGING(true),
        COMMANDS(false),
        WAITS(false),
        CONTROLLERS(false),
        REPLAY(false),
        DENSE(false),
        SCALE(false),
        SHARDED(false),
        PLAN(false);

        /** Such parts share one kcp when they follow one another. */
        final boolean sharesKcp;

        Part(boolean sharesKcp) {
            this.sharesKcp = sharesKcp;
        }
    }

    @Parameters(description = "In upper or lower case. Default: all.")
    List<Part> parts = List.of(Part.values());

    @Option(
            names = "--sizes",
            split = ",",
            defaultValue = "1000,5000,10000",
            description = "The numbers of objects in the parts kcp and realistic. A workspace has 100.")
    List<Integer> sizes = List.of();

    @Option(names = "--rounds", description = "How often each contender runs.")
    int rounds = 1;

    @Option(names = "--shrink", description = "Divides every size, for a quick try.")
    int shrink = 1;

    @Option(names = "--alone", description = "Leaves the peers and the bare client out, for tuning.")
    boolean alone;

    @Option(names = "--backend", description = "The server of the part controllers: kube or kcp.")
    Backend backend = Backend.KUBE;

    private @Nullable Server shared;

    public static void main(String[] args) {
        Runtime.getRuntime().addShutdownHook(new Thread(Bench::endChildren));
        // Otherwise the replay server holds a small message back until the last is acknowledged.
        System.setProperty("sun.net.httpserver.nodelay", "true");
        System.exit(new CommandLine(new Bench())
                .setCaseInsensitiveEnumValuesAllowed(true)
                .execute(args));
    }

    @Override
    public Integer call() throws IOException, InterruptedException {
        Path bench = Path.of(System.getProperty("bench.folder"));
        Path folder = Files.createTempDirectory(bench.resolve("target"), "run");
        Setup setup = new Setup(new Built(bench), folder, rounds, shrink, alone);
        System.err.println("Logs and homes are in " + folder);
        Figures.publish("%n%s, Java %s, %d round(s)%s"
                .formatted(LocalDate.now(ZoneOffset.UTC), Runtime.version(), rounds, shrink > 1 ? ", shrunk" : ""));
        int status = 0;
        for (Part part : parts) {
            String name = part.name().toLowerCase(Locale.ROOT);
            long start = System.nanoTime();
            try {
                run(part, setup);
                Figures.publish("%n`%s` took %.0f s.".formatted(name, Waiting.millisSince(start) / 1000));
            } catch (IOException | GeneralSecurityException | RuntimeException e) {
                e.printStackTrace(System.err);
                Figures.publish("%n`%s` FAILED, so its last table is incomplete: %s".formatted(name, e));
                status = 1;
                closeShared();
                endChildren();
            }
        }
        closeShared();
        return status;
    }

    private void run(Part part, Setup setup) throws IOException, GeneralSecurityException, InterruptedException {
        if (!part.sharesKcp) {
            closeShared();
        }
        ReplayParts replay = new ReplayParts(setup);
        ProductParts product = new ProductParts(setup);
        switch (part) {
            case KCP -> onKcp(setup).besideGo(Workload.COUNTER, sizes);
            case REALISTIC -> onKcp(setup).besideGo(Workload.SITE, sizes);
            case FLOOD -> onKcp(setup).flood();
            case SINGLE -> onKcp(setup).single();
            case DEPLOYS -> onKcp(setup).deploys();
            case HANGING -> onKcp(setup).hanging();
            case COMMANDS -> product.commands();
            case WAITS -> product.waits();
            case CONTROLLERS -> product.controllers(backend);
            case REPLAY -> replay.besideGo(1_000 / shrink, 100_000 / shrink);
            case DENSE -> replay.besideGo(10, 100_000 / shrink);
            case SCALE -> replay.scale(10_000 / shrink, 1_000_000 / shrink);
            case SHARDED -> replay.sharded(1_000 / shrink, 100_000 / shrink);
            case PLAN -> replay.plan(1_000 / shrink, 100_000 / shrink);
        }
    }

    private KcpParts onKcp(Setup setup) throws IOException, GeneralSecurityException {
        if (shared == null) {
            shared = Server.start(setup.folder(), Backend.KCP);
        }
        return new KcpParts(setup, shared);
    }

    private void closeShared() {
        if (shared != null) {
            shared.close();
            shared = null;
        }
    }

    private static void endChildren() {
        ProcessHandle.current().children().forEach(ProcessHandle::destroy);
    }
}
