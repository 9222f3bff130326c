package dev.hotloop.suite.controllers;

import static org.assertj.core.api.Assertions.assertThat;

import dev.hotloop.contracts.cluster.Ref;
import dev.hotloop.contracts.kinds.Cluster;
import dev.hotloop.contracts.kinds.ComputeContract;
import dev.hotloop.contracts.kinds.MarketBidder;
import dev.hotloop.contracts.kinds.MarketRequester;
import dev.hotloop.contracts.kinds.Node;
import dev.hotloop.contracts.kinds.StateSync;
import dev.hotloop.runtime.Meta;
import dev.hotloop.runtime.Request;
import dev.hotloop.runtime.Workspaces;
import dev.hotloop.runtime.admin.ControllerInfo;
import dev.hotloop.runtime.admin.Run;
import dev.hotloop.suite.deploy.Operator;
import dev.hotloop.testkit.Call;
import dev.hotloop.testkit.FaultProxy;
import dev.hotloop.testkit.Host;
import dev.hotloop.testkit.Hotloop;
import dev.hotloop.testkit.Workspace;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import org.awaitility.Awaitility;
import org.awaitility.core.ThrowingRunnable;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import tools.jackson.databind.JsonNode;

/** The demo's objects, once nothing about them changes any more. */
@Tag("full")
class SettledTest {
    private static final List<String> BUNDLES = List.of("compose", "marketintents", "guestcontrolplane", "cluster");
    private static final String HOSTS =
            "root:hosts-" + UUID.randomUUID().toString().substring(0, 8);

    @RegisterExtension
    static final Hotloop hotloop = Hotloop.withoutHost(
                    "compose", "marketintents", "guestcontrolplane", "cluster", "simulator")
            .features("base")
            .setting("hotloop.cluster", "hostWorkspace", HOSTS);

    private final List<Call> requests = new CopyOnWriteArrayList<>();

    @Test
    void theFourControllersMakeNoRequestForASettledObjectNotAfterARedeployEither(Workspace shop, Workspace buyer) {
        FaultProxy proxy = hotloop.proxy();
        Host host = hotloop.startHost(proxy);
        settle(shop, buyer);
        awaitRest(host);
        proxy.observe(call -> {
            // A watch or the Lease is renewed now and then, whatever the objects do.
            if (!call.isWatch() && !call.isCoordination()) {
                requests.add(call);
            }
        });

        for (String bundle : BUNDLES) {
            expectSilentPasses(host, bundle, () -> host.admin().reconcile(bundle, Workspaces.ALL, Request.ALL));
            expectAPlanWithoutChanges(host, bundle);
            expectSilentPasses(host, bundle, () -> host.redeploy(bundle));
            expectSilentPasses(host, bundle, () -> {
                host.stop(bundle);
                host.start(bundle);
            });
        }

        shop.patch(shop.await(MarketBidder.class, "corner-shop"), "{\"spec\": {\"operator\": \"someone\"}}");
        eventually(
                () -> assertThat(requests).as("the requests for a real change").isNotEmpty());
    }

    private static void settle(Workspace shop, Workspace buyer) {
        String did = "did:web:" + hotloop.unique("owner") + ".example";
        shop.create(Examples.sample("shop", MarketBidder.class));
        buyer.create(Examples.sample("buyer", MarketRequester.class));
        ComputeContract contract = buyer.create(Examples.sample("computecontract", ComputeContract.class));
        // This one's guest is connected, and never gets an event.
        buyer.create(ComputeContract.of(Meta.named("no-secrets"), ComputeContract.Spec.EMPTY.withCpus(1)));
        hotloop.workspaceAt(HOSTS);
        Workspace home = hotloop.workspaceAt(Ref.accountOf(did) + ":lab");
        home.create(Cluster.of(Meta.named("lab"), new Cluster.Spec(did, true, 2)));
        Workspace spare = hotloop.workspaceAt(Ref.accountOf(did) + ":spare");
        spare.await(
                spare.create(Cluster.of(Meta.named("never-ran"), new Cluster.Spec(did, false, 2))),
                stopped -> assertThat(stopped.status().conditions())
                        .anyMatch(condition -> "Stopped".equals(condition.reason())));

        shop.await(
                MarketBidder.class,
                "corner-shop",
                root -> assertThat(root.status().phase()).isEqualTo("Ready"));
        buyer.await(
                MarketRequester.class,
                "night-owl",
                root -> assertThat(root.status().phase()).isEqualTo("Ready"));
        buyer.await(contract, latest -> {
            assertThat(latest.status().contract().secretsApplied()).isNotNull();
            assertThat(latest.status().pendingEvents()).isEmpty();
        });
        shop.awaitList(
                StateSync.class,
                all -> assertThat(all)
                        .hasSize(7)
                        .allMatch(sync -> "Acked".equals(sync.status().phase())));
        home.awaitList(
                Node.class,
                all -> assertThat(all)
                        .hasSize(2)
                        .allMatch(node -> "Running".equals(node.status().phase())));
    }

    /** The last writes may still be on their way back through the watches. */
    private static void awaitRest(Host host) {
        AtomicInteger runs = new AtomicInteger(-1);
        Awaitility.await()
                .atMost(Duration.ofSeconds(120))
                .during(Duration.ofSeconds(1))
                .until(() -> {
                    host.awaitIdle();
                    int now = host.runs().size();
                    return runs.getAndSet(now) == now;
                });
    }

    private void expectAPlanWithoutChanges(Host host, String bundle) {
        JsonNode plan = new Operator(host.home()).json("plan", Hotloop.jar(bundle));

        assertThat(plan.path("objects").asInt()).isPositive();
        assertThat(plan.path("notes")).isEmpty();
        assertThat(plan.path("leftOut").asInt())
                .as("what both copies of %s would write", bundle)
                .isZero();
        assertThat(requests).as("the requests of a plan for %s", bundle).isEmpty();
    }

    /** Each of the bundle's controllers that has had an object must run again, and nobody may send anything. */
    private void expectSilentPasses(Host host, String bundle, Runnable cause) {
        Set<String> controllers = host.admin().controllers().stream()
                .filter(controller -> controller.bundle().equals(bundle) && controller.reconciles() > 0)
                .map(ControllerInfo::name)
                .collect(Collectors.toSet());
        int before = host.runs().size();

        cause.run();
        eventually(() -> assertThat(host.runs().stream().skip(before).map(Run::controller))
                .containsAll(controllers));
        awaitRest(host);

        assertThat(controllers).isNotEmpty();
        assertThat(requests).as("the requests for %s", bundle).isEmpty();
    }

    private static void eventually(ThrowingRunnable assertions) {
        Awaitility.await().atMost(Duration.ofSeconds(120)).untilAsserted(assertions);
    }
}
