package dev.hotloop.suite.cluster;

import static dev.hotloop.suite.cluster.Lab.FRONT;
import static dev.hotloop.suite.cluster.Lab.STORE;
import static dev.hotloop.suite.cluster.Lab.eventually;
import static dev.hotloop.suite.cluster.Lab.freshDid;
import static dev.hotloop.suite.cluster.Lab.freshHostWorkspace;
import static dev.hotloop.suite.cluster.Lab.host;
import static dev.hotloop.suite.cluster.Lab.running;
import static org.assertj.core.api.Assertions.assertThat;

import dev.hotloop.contracts.cluster.Clusters;
import dev.hotloop.contracts.cluster.Demand;
import dev.hotloop.contracts.cluster.Pass;
import dev.hotloop.contracts.cluster.Probe;
import dev.hotloop.contracts.cluster.Ref;
import dev.hotloop.contracts.kinds.Cluster;
import dev.hotloop.runtime.Client;
import dev.hotloop.runtime.Registration;
import dev.hotloop.runtime.Result;
import dev.hotloop.suite.controllers.Examples;
import dev.hotloop.testkit.Host;
import dev.hotloop.testkit.Hotloop;
import dev.hotloop.testkit.Workspace;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

/** A Pass, a Demand or a Probe that another bundle publishes while the host runs. */
@Tag("full")
class OtherBundlesTest {
    private static final String HOSTS = freshHostWorkspace();

    @RegisterExtension
    static final Hotloop hotloop = host(HOSTS);

    private static Workspace hosts;
    private static String did;
    private static Workspace home;

    @BeforeAll
    static void makeTheWorkspaces() {
        hosts = hotloop.workspaceAt(HOSTS);
        did = freshDid(hotloop);
        home = hotloop.workspaceAt(Ref.accountOf(did) + ":lab");
    }

    @Test
    void thePassOfTheManualReplacesTheDefaultUntilTheOperatorGoesBack(Host host, @TempDir Path folder)
            throws Exception {
        Pass shared = (Pass) Examples.instance("SharedPlane", Examples.code("cluster.md", "class SharedPlane"), folder);
        Lab lab = Lab.of(hosts, home, running(did, 0));
        String url = lab.awaitReady().status().url();

        Registration published = host.register(Pass.class, shared);
        home.await(
                lab.cluster(),
                latest -> assertThat(latest.status().url()).isEqualTo("https://shared.example/" + lab.key()));
        published.close();
        awaitCondition(lab, "PassAvailable", "Absent");

        host.configure("hotloop.cluster", Map.of("pass", "default"));
        try {
            Cluster back = home.await(
                    lab.cluster(), latest -> assertThat(latest.status().url()).isEqualTo(url));
            assertThat(back.status().conditions()).noneMatch(each -> each.type().equals("PassAvailable"));
            assertThat(back.metadata().annotations()).doesNotContainKey("hotloop.dev/other-pass");
            lab.deleteAndExpectNothingLeft();
        } finally {
            host.configure("hotloop.cluster", Map.of("pass", ""));
        }
    }

    @Test
    void aClusterThatIsRemovedWhileTheBundleIsDisabledStillGetsItsGone(Host host) {
        List<String> passed = new CopyOnWriteArrayList<>();
        List<String> gone = new CopyOnWriteArrayList<>();
        host.register(Pass.class, new Pass() {
            @Override
            public Result pass(Ref ref, Cluster cluster, Client client) {
                passed.add(cluster.metadata().uid());
                return Result.done();
            }

            @Override
            public void gone(Ref ref, Cluster last, Client client) {
                gone.add(ref.home() + " " + last.metadata().uid());
            }
        });
        Cluster first = home.create(running(did, 0));
        eventually(() -> assertThat(passed).contains(first.metadata().uid()));

        host.disable("cluster");
        home.delete(first);
        Cluster second = home.create(running(did, 0));
        host.redeploy("cluster");
        assertThat(gone).isEmpty();
        host.enable("cluster");
        eventually(() -> assertThat(passed).contains(second.metadata().uid()));

        host.stop("cluster");
        home.delete(second);
        host.start("cluster");
        eventually(() -> assertThat(gone).hasSizeGreaterThan(1));
        host.awaitIdle();
        assertThat(gone)
                .containsExactly(
                        home + " " + first.metadata().uid(),
                        home + " " + second.metadata().uid());
    }

    @Test
    void aProbeHoldsAMemberBackAndADemandSetsTheNodes(Host host) {
        AtomicBoolean serving = new AtomicBoolean();
        AtomicInteger wanted = new AtomicInteger(1);
        AtomicReference<Clusters> attached = new AtomicReference<>();
        AtomicInteger probes = new AtomicInteger();
        host.register(Probe.class, (ref, member) -> {
            probes.incrementAndGet();
            return serving.get();
        });
        host.register(Demand.class, new Demand() {
            @Override
            public int nodes(Ref ref, Cluster cluster) {
                return wanted.get();
            }

            @Override
            public Registration attach(Clusters clusters) {
                attached.set(clusters);
                return () -> {};
            }
        });
        Lab lab = Lab.of(hosts, home, running(did, 5));

        eventually(() -> assertThat(probes).hasValueGreaterThan(1));
        assertThat(lab.parts()).containsOnlyKeys(STORE, FRONT);
        serving.set(true);
        lab.awaitReady(1);

        host.redeploy("cluster");
        host.awaitIdle();
        wanted.set(2);
        attached.get().changed(lab.key());
        lab.awaitReady(1, 2);

        lab.deleteAndExpectNothingLeft();
    }

    @Test
    void whileItsDemandIsAwayAClusterKeepsItsNodes(Host host) {
        Registration published = host.register(Demand.class, (ref, cluster) -> 1);
        Lab lab = Lab.of(hosts, home, running(did, 0));
        lab.awaitReady(1);

        published.close();

        Cluster held = awaitCondition(lab, "DemandAvailable", "Absent");
        assertThat(held.status().scaling()).as("no node is on its way out").isNull();
        lab.awaitReady(1);

        host.register(Demand.class, (ref, cluster) -> 0);
        lab.awaitReady();
        lab.deleteAndExpectNothingLeft();
    }

    @Test
    void whileTheProbeIsAwayNoMemberPasses(Host host) {
        AtomicInteger probes = new AtomicInteger();
        Registration published = host.register(Probe.class, (ref, member) -> probes.incrementAndGet() < 0);
        Lab lab = Lab.of(hosts, home, running(did, 0));
        eventually(() -> assertThat(probes).hasValueGreaterThan(1));

        published.close();

        awaitCondition(lab, "ProbeAvailable", "Absent");
        host.awaitIdle();
        assertThat(lab.parts()).containsOnlyKeys(STORE, FRONT);

        host.register(Probe.class, (ref, member) -> true);
        lab.awaitReady();
        lab.deleteAndExpectNothingLeft();
    }

    @Test
    void aClusterIsLeftAsItIsWhileItsPassIsAwayAlsoAfterARestart(Host host) {
        Lab lab = Lab.of(hosts, home, running(did, 1));
        lab.awaitReady(1);
        AtomicInteger passes = new AtomicInteger();
        Registration published = host.register(Pass.class, (ref, cluster, client) -> {
            passes.incrementAndGet();
            return Result.done();
        });
        eventually(() -> assertThat(passes).hasPositiveValue());
        host.disable("cluster");
        published.close();
        lab.change("{\"nodes\": 0, \"running\": false}");

        host.restart();
        host.enable("cluster");

        Cluster held = awaitCondition(lab, "PassAvailable", "Absent");
        assertThat(held.status().phase()).isEqualTo("Ready");
        assertThat(lab.parts()).containsOnlyKeys(Lab.withNodes(1));

        home.patch(lab.cluster(), "{\"metadata\": {\"annotations\": {\"hotloop.dev/other-pass\": null}}}");
        lab.deleteAndExpectNothingLeft();
    }

    private static Cluster awaitCondition(Lab lab, String type, String reason) {
        return lab.home()
                .await(
                        lab.cluster(),
                        latest ->
                                assertThat(Lab.condition(latest, type).reason()).isEqualTo(reason));
    }
}
