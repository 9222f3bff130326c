package dev.hotloop.suite.controllers;

import static org.assertj.core.api.Assertions.assertThat;

import dev.hotloop.contracts.cluster.Ref;
import dev.hotloop.contracts.compose.Recipe;
import dev.hotloop.contracts.kinds.Cluster;
import dev.hotloop.contracts.kinds.Gateway;
import dev.hotloop.contracts.kinds.HostProcess;
import dev.hotloop.contracts.kinds.Labels;
import dev.hotloop.contracts.kinds.MarketBidder;
import dev.hotloop.runtime.Meta;
import dev.hotloop.runtime.Request;
import dev.hotloop.runtime.Workspaces;
import dev.hotloop.testkit.Host;
import dev.hotloop.testkit.Hotloop;
import dev.hotloop.testkit.Workspace;
import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Collectors;
import org.awaitility.Awaitility;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

/**
 * Prints the CPU that a settled pass of compose and of cluster takes, and the idle CPU, with 100 and with 1,000 objects in
 * one workspace. CPU is that of all Java threads but the measuring one. It runs only when named with {@code -Dtest}.
 */
class PassCostBenchmark {
    private static final String HOSTS =
            "root:hosts-" + UUID.randomUUID().toString().substring(0, 8);
    private static final int CLUSTERS = 8;
    private static final int PASSES = 1000;
    private static final int ROUNDS = 5;
    /** Longer than the default timer of a waiting object. */
    private static final Duration IDLE = Duration.ofSeconds(35);

    private static final Duration PATIENCE = Duration.ofMinutes(5);
    private static final ThreadMXBean THREADS = ManagementFactory.getThreadMXBean();

    @RegisterExtension
    static final Hotloop hotloop =
            Hotloop.with("compose", "cluster", "simulator").setting("hotloop.cluster", "hostWorkspace", HOSTS);

    @Test
    void measure(Host host, Workspace gateways, Workspace bidders, @TempDir Path folder) throws Exception {
        Workspace hosts = hotloop.workspaceAt(HOSTS);
        startClusters();
        host.stop("simulator");
        host.register(Recipe.class, (Recipe<?>)
                Examples.instance("GatewayRecipe", Examples.code("compose.md", "class GatewayRecipe"), folder));
        MarketBidder bidder = Examples.sample("shop", MarketBidder.class);

        int made = 0;
        for (int objects : List.of(100, 1000)) {
            for (; made < objects; made++) {
                Meta meta = Meta.named("n" + made);
                gateways.create(Gateway.of(meta, Gateway.Spec.of("dev")));
                bidders.create(bidder.withMetadata(meta));
                hosts.create(HostProcess.of(
                        meta.withLabel(Labels.CLUSTER, "other-" + made), HostProcess.Spec.of("unit", "supervisor")));
            }
            gateways.within(PATIENCE)
                    .awaitList(Gateway.class, all -> assertThat(all).allMatch(root -> root.status() != null));
            bidders.within(PATIENCE)
                    .awaitList(MarketBidder.class, all -> assertThat(all).allMatch(root -> root.status() != null));

            for (String controller : List.of("gateway", "marketbidder", "clusterprovider")) {
                System.out.printf(
                        "%d objects: %s takes %d us a pass%n", objects, controller, perPass(host, controller));
            }
            Map<Long, Long> before = cpuByThread();
            host.forgetRuns();
            Thread.sleep(IDLE.toMillis());
            System.out.printf(
                    "%d objects: idle takes %d us a second, with %d passes%n",
                    objects, microsSince(before) / IDLE.toSeconds(), host.runs().size());
        }
    }

    private static void startClusters() {
        String did = "did:web:" + hotloop.unique("owner") + ".example";
        for (int i = 0; i < CLUSTERS; i++) {
            Workspace home =
                    hotloop.workspaceAt(Ref.accountOf(did) + ":lab" + i).within(PATIENCE);
            home.await(
                    home.create(Cluster.of(Meta.named("lab"), new Cluster.Spec(did, true, 0))),
                    cluster -> assertThat(cluster.statusOrEmpty().phase()).isEqualTo("Ready"));
        }
    }

    /** The best round, since the first ones include the warm-up. */
    private static long perPass(Host host, String controller) {
        List<Long> rounds = new ArrayList<>();
        for (int round = 0; round < ROUNDS; round++) {
            Map<Long, Long> before = cpuByThread();
            long start = host.controller(controller).reconciles();
            long done = 0;
            while (done < PASSES) {
                done += host.admin().reconcile(controller, Workspaces.ALL, Request.ALL);
                long expected = start + done;
                Awaitility.await()
                        .pollInSameThread()
                        .pollDelay(Duration.ZERO)
                        .pollInterval(Duration.ofMillis(10))
                        .atMost(PATIENCE)
                        .until(() -> host.controller(controller).reconciles() >= expected);
            }
            rounds.add(microsSince(before) / done);
            host.forgetRuns();
        }
        return rounds.stream().min(Long::compare).orElseThrow();
    }

    private static Map<Long, Long> cpuByThread() {
        return Arrays.stream(THREADS.getAllThreadIds())
                .filter(id -> id != Thread.currentThread().getId())
                .boxed()
                .collect(Collectors.toMap(id -> id, THREADS::getThreadCpuTime));
    }

    private static long microsSince(Map<Long, Long> before) {
        return cpuByThread().entrySet().stream()
                        .mapToLong(now -> Math.max(0, now.getValue() - before.getOrDefault(now.getKey(), 0L)))
                        .sum()
                / 1000;
    }
}
