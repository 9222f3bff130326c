package dev.hotloop.suite.runtime;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.sun.management.HotSpotDiagnosticMXBean;
import dev.hotloop.suite.runtime.Witness.Call;
import dev.hotloop.suite.runtime.gadgets.Gadget;
import dev.hotloop.testkit.Hotloop;
import dev.hotloop.testkit.Workspace;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiConsumer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.awaitility.core.ConditionTimeoutException;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** What a swap promises, for a real bundle under Pax Exam. Every test also shows that nothing overlapped or relisted. */
class HotSwapTest {
    private static final String SWAPPED = "swapped";
    private static final String BYSTANDER = "bystander";

    @RegisterExtension
    static final Hotloop hotloop = Hotloop.withoutHost().exports("gadgets");

    @TempDir
    static Path folder;

    private static final Witness witness = new Witness();
    private static Path jar;
    private static ExamHost host;
    private static Workspace standing;
    private static Map<String, Long> listsAtFirst;

    enum Swap {
        DEPLOY,
        STOCK_UPDATE,
        STOCK_STOP_AND_START,
        DISABLE_AND_ENABLE;

        void run() {
            switch (this) {
                case DEPLOY -> host.ctl("deploy", jar.toString());
                case STOCK_UPDATE ->
                    host.ctl("update", host.id(SWAPPED), jar.toUri().toString());
                case STOCK_STOP_AND_START -> {
                    host.ctl("stop", host.id(SWAPPED));
                    host.ctl("start", host.id(SWAPPED));
                }
                case DISABLE_AND_ENABLE -> {
                    host.ctl("disable", SWAPPED);
                    host.ctl("enable", SWAPPED);
                }
            }
        }
    }

    @BeforeAll
    static void start() throws Exception {
        jar = GadgetJars.build(folder, SWAPPED);
        hotloop.install(jar);
        standing = hotloop.workspace();
        host = new ExamHost(
                folder.resolve("home"),
                Map.of(
                        "hotloop.kubeconfig", hotloop.hostKubeconfig().toString(),
                        "hotloop.provider", hotloop.provider().path(),
                        "hotloop.runtime.drainSeconds", "2"));
        host.context.registerService(BiConsumer.class, witness, null);
        host.ctl("deploy", jar.toString());
        host.ctl("deploy", GadgetJars.build(folder, BYSTANDER).toString());
        awaitSeen(standing, standing.create(Gadget.of("standing", 1)), SWAPPED);
        listsAtFirst = lists();
    }

    @AfterEach
    void nothingOverlappedOrWasListedAgain() {
        assertThat(witness.overlaps).isEmpty();
        assertThat(lists()).isNotEmpty().isEqualTo(listsAtFirst);
    }

    @AfterAll
    static void stop() {
        if (host != null) {
            host.close();
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"STOCK_STOP_AND_START", "DISABLE_AND_ENABLE"})
    void whatHappensWhileNoCodeRunsReachesTheNext(Swap how, Workspace workspace) {
        boolean stock = how == Swap.STOCK_STOP_AND_START;
        Gadget changed = awaitSeen(workspace, workspace.create(Gadget.of("changed", 1)), SWAPPED);
        Gadget deleted = awaitSeen(workspace, workspace.create(Gadget.of("deleted", 2)), SWAPPED);
        Gadget replaced = awaitSeen(workspace, workspace.create(Gadget.of("replaced", 3)), SWAPPED);

        host.ctl(stock ? "stop" : "disable", stock ? host.id(SWAPPED) : SWAPPED);
        int before = calls(workspace).size();
        changed = workspace.edit(changed, gadget -> gadget.sized(11));
        workspace.delete(deleted);
        workspace.delete(replaced);
        Gadget successor = workspace.create(Gadget.of("replaced", 33));
        awaitSeen(workspace, successor, BYSTANDER);
        assertThat(calls(workspace)).hasSize(before);
        host.ctl(stock ? "start" : "enable", stock ? host.id(SWAPPED) : SWAPPED);

        awaitSeen(workspace, changed, SWAPPED);
        awaitSeen(workspace, successor, SWAPPED);
        await().atMost(Witness.PATIENCE)
                .untilAsserted(() -> assertThat(calls(workspace))
                        .extracting(call -> call.what() + " " + call.name() + " " + call.size())
                        .containsOnlyOnce("gone deleted 2", "gone replaced 3")
                        .containsSubsequence("gone replaced 3", "reconcile replaced 33"));
    }

    @Test
    void noChangeOrDeletionIsLostInAStreamOfSwaps(Workspace workspace) {
        List<Gadget> kept = IntStream.range(0, 5)
                .mapToObj(i -> awaitSeen(workspace, workspace.create(Gadget.of("kept" + i, 0)), SWAPPED))
                .toList();
        Random swaps = new Random(3);
        CompletableFuture<Void> swapping = CompletableFuture.runAsync(
                () -> swaps.ints(24, 0, Swap.values().length).forEach(choice -> Swap.values()[choice].run()));
        Random changes = new Random(5);
        int rounds = 0;
        while (!swapping.isDone() || rounds < 10) {
            int round = ++rounds;
            workspace.patch(kept.get(changes.nextInt(kept.size())), "{\"spec\": {\"size\": " + round + "}}");
            workspace.delete(workspace.create(Gadget.of("brief" + round, round)));
        }
        swapping.join();

        workspace.list(Gadget.class).forEach(gadget -> awaitSeen(workspace, gadget, SWAPPED));
        List<Integer> all = IntStream.rangeClosed(1, rounds).boxed().toList();
        await().atMost(Witness.PATIENCE)
                .untilAsserted(() -> assertThat(calls(workspace))
                        .filteredOn(call -> call.what().equals("gone"))
                        .extracting(Call::size)
                        .containsExactlyInAnyOrderElementsOf(all));
    }

    @ParameterizedTest
    @EnumSource(names = {"DEPLOY", "STOCK_UPDATE"})
    void aReconcileThatOutlastsTheDrainKeepsOnlyItsKeyAndCannotWrite(Swap how, Workspace workspace) {
        Witness.Hold hold = witness.hold(SWAPPED, workspace.path(), "stuck");
        Gadget stuck = workspace.create(Gadget.of("stuck", 1));
        Call held = hold.awaitHeld();

        CompletableFuture<Void> swapping = CompletableFuture.runAsync(how::run);
        stuck = workspace.edit(stuck, gadget -> gadget.sized(2));
        awaitSeen(workspace, stuck, BYSTANDER);
        swapping.join();
        awaitSeen(workspace, workspace.create(Gadget.of("free", 1)), SWAPPED);
        assertThat(calls(workspace))
                .filteredOn(call -> call.name().equals("stuck"))
                .containsExactly(held);
        hold.release();

        assertThat(hold.awaitRefusal()).isEqualTo("Fenced");
        awaitSeen(workspace, stuck, SWAPPED);
        assertThat(calls(workspace))
                .filteredOn(call -> !call.equals(held))
                .noneMatch(call -> call.instance().equals(held.instance()));
        assertThat(witness.started.stream()
                        .filter(call -> call.controller().equals(BYSTANDER))
                        .map(Call::instance)
                        .distinct())
                .as("activations of the other controller")
                .hasSize(1);
    }

    @ParameterizedTest
    @EnumSource(names = {"DEPLOY", "STOCK_UPDATE"})
    void fiftyRedeploysLeaveNoOldClassLoaderOrThread(Swap how) throws IOException {
        long threadsAtFirst = threads();
        for (int i = 0; i < 50; i++) {
            List<String> earlier = calls(standing).stream().map(Call::instance).toList();
            how.run();
            witness.awaitCall(call -> call.controller().equals(SWAPPED) && !earlier.contains(call.instance()));
        }

        try {
            await().atMost(Duration.ofSeconds(20))
                    .pollInterval(Duration.ofSeconds(1))
                    .untilAsserted(() -> {
                        System.gc();
                        assertThat(Map.copyOf(witness.loaders).values()).containsExactlyInAnyOrder(SWAPPED, BYSTANDER);
                        assertThat(threads()).isPositive().isLessThanOrEqualTo(threadsAtFirst);
                    });
        } catch (ConditionTimeoutException leak) {
            Path dump = Path.of("target", "leak-" + how + ".hprof");
            Files.deleteIfExists(dump);
            ManagementFactory.getPlatformMXBean(HotSpotDiagnosticMXBean.class).dumpHeap(dump.toString(), true);
            throw new AssertionError("Something is left; " + dump + " shows what holds it.", leak);
        }
    }

    private static Gadget awaitSeen(Workspace workspace, Gadget gadget, String controller) {
        return workspace.await(
                gadget,
                now -> assertThat(now.seen())
                        .containsEntry(controller, gadget.spec().size()));
    }

    private static List<Call> calls(Workspace workspace) {
        return witness.started.stream()
                .filter(call ->
                        call.controller().equals(SWAPPED) && call.workspace().equals(workspace.path()))
                .toList();
    }

    private static Map<String, Long> lists() {
        return host.json("watches")
                .valueStream()
                .collect(Collectors.toMap(
                        watch -> watch.path("kind").asString() + " "
                                + watch.path("endpoint").asString(),
                        watch -> watch.path("lists").asLong()));
    }

    private static long threads() {
        return Thread.getAllStackTraces().keySet().stream()
                .filter(thread -> thread.getName().contains(SWAPPED))
                .count();
    }
}
