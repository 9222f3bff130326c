package dev.hotloop.cluster.internal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.hotloop.cluster.internal.pass.Configs;
import dev.hotloop.contracts.cluster.Clusters;
import dev.hotloop.contracts.cluster.Pass;
import dev.hotloop.contracts.cluster.Ref;
import dev.hotloop.contracts.kinds.Cluster;
import dev.hotloop.contracts.kinds.Labels;
import dev.hotloop.contracts.kinds.LocalRef;
import dev.hotloop.contracts.kinds.Node;
import dev.hotloop.contracts.kinds.NodeClaim;
import dev.hotloop.contracts.kinds.Postgres;
import dev.hotloop.runtime.ApiException;
import dev.hotloop.runtime.Client;
import dev.hotloop.runtime.Meta;
import dev.hotloop.runtime.Owner;
import dev.hotloop.runtime.Registration;
import dev.hotloop.runtime.Request;
import dev.hotloop.runtime.Result;
import dev.hotloop.runtime.SharedState;
import dev.hotloop.runtime.spi.ControllerSpec;
import java.time.Clock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.Test;

class ClusterProviderTest {
    private static final Request LAB = new Request("id-lab", "root:a:b-c", "", "lab");
    private static final Request HOST = new Request("id-host", "root:hosts", "", "x");
    private static final Request TENANT = new Request("id-other", "root:d:e", "", "x");
    /** It has been given to another Pass before, so the provider needs no client. */
    private static final Cluster CLUSTER =
            Cluster.of(Meta.named("lab").withAnnotation(OtherPass.ANNOTATION, "true"), Cluster.Spec.of("did:plc:a"));

    private static final Ref REF = new Ref("did:plc:a", "root:a:b-c", "lab");
    private static final Pass IDLE = (ref, cluster, client) -> Result.done();

    private final SharedState memory = new SharedState();
    private final Routes routes = new Routes(new KnownClusters(memory), "root:hosts");
    private final ClusterProvider provider = provider(Map.of());

    @Test
    void aClusterIsKnownEvenIfItsPassFailsAndToTheNextVersionToo() {
        provider.addPass(
                (ref, cluster, client) -> {
                    throw new IllegalStateException("broken");
                },
                service(1, 0));
        assertThatThrownBy(() -> provider.reconcile(LAB, CLUSTER, null)).hasMessage("broken");
        assertThat(provider(Map.of()).known()).containsExactly(REF);
    }

    @Test
    void aClusterThatThePassDoesNotKeepIsForgottenAndOfferedToTheNextPass() throws Exception {
        serve(LAB);
        provider.addPass(
                new Pass() {
                    @Override
                    public Result pass(Ref ref, Cluster cluster, Client client) {
                        throw new AssertionError("not kept");
                    }

                    @Override
                    public boolean keep(Ref ref) {
                        return false;
                    }
                },
                service(2, 1));
        provider.reconcile(LAB, CLUSTER, null);
        assertThat(provider.known()).isEmpty();

        List<Request> queued = queued();
        provider.removePass(service(2, 1));
        assertThat(queued).containsExactly(LAB);
    }

    @Test
    void thePassWithTheHighestRankingIsUsed() throws Exception {
        provider.addPass((ref, cluster, client) -> Result.waiting("low"), service(1, 0));
        provider.addPass((ref, cluster, client) -> Result.waiting("high"), service(2, 5));
        assertThat(provider.reconcile(LAB, CLUSTER, null)).isEqualTo(Result.waiting("high"));
    }

    @Test
    void noOtherPassStandsInForTheOneThatTheSettingNames() throws Exception {
        ClusterProvider strict = provider(Map.of("pass", "mine"));
        strict.addPass(IDLE, service(1, 9));
        assertThatThrownBy(() -> strict.reconcile(LAB, CLUSTER, null))
                .isInstanceOf(ApiException.Unavailable.class)
                .hasMessageContaining("hotloop.pass=mine");

        strict.addPass((ref, cluster, client) -> Result.waiting("mine"), Map.of("service.id", 2L, Pass.NAME, "mine"));
        assertThat(strict.reconcile(LAB, CLUSTER, null)).isEqualTo(Result.waiting("mine"));
    }

    @Test
    void aPassIsDetachedOnlyAfterItsCallsHaveEnded() throws Exception {
        CountDownLatch entered = new CountDownLatch(1);
        CountDownLatch proceed = new CountDownLatch(1);
        List<String> events = new ArrayList<>();
        provider.addPass(
                new Pass() {
                    @Override
                    public Result pass(Ref ref, Cluster cluster, Client client) throws InterruptedException {
                        entered.countDown();
                        proceed.await();
                        events.add("passed");
                        return Result.done();
                    }

                    @Override
                    public Registration attach(Clusters clusters) {
                        return () -> events.add("detached");
                    }
                },
                service(1, 0));
        new Thread(new FutureTask<>(() -> provider.reconcile(LAB, CLUSTER, null))).start();
        entered.await();
        Thread remover = new Thread(() -> provider.removePass(service(1, 0)));
        remover.start();
        await().atMost(Duration.ofSeconds(20)).until(() -> remover.getState() == Thread.State.TIMED_WAITING);
        proceed.countDown();
        remover.join();
        assertThat(events).containsExactly("passed", "detached");
    }

    @Test
    void aChangedKeyQueuesItsClusterAndAnUnknownOneNothing() throws Exception {
        serve(LAB);
        List<Request> queued = queued();
        provider.changed("a-b-c");
        provider.changed("unknown");
        assertThat(queued).containsExactly(LAB);
    }

    @Test
    void aLabelOrKeyLeadsToAnotherWorkspaceOnlyFromTheHost() throws Exception {
        serve(LAB);
        Postgres store = Postgres.of(Meta.named("x").withLabel(Labels.CLUSTER, "a-b-c"), Postgres.Spec.EMPTY);
        assertThat(routes.ofHostObject(HOST, store)).containsExactly(LAB);
        assertThat(routes.ofHostObject(TENANT, store)).isEmpty();
        assertThat(routes.ofClaim(HOST, claim("a-b-c"))).containsExactly(LAB);
        assertThat(routes.ofClaim(TENANT, claim("a-b-c"))).containsExactly(TENANT.sibling("a-b-c"));
    }

    @Test
    void aClusterWithTheSameKeyNeitherTakesNorEndsAnothersEvents() throws Exception {
        Request twin = new Request("id-twin", "root:a-b:c", "", "lab");
        serve(LAB);
        serve(twin);
        assertThat(routes.ofClaim(HOST, claim("a-b-c"))).containsExactly(LAB, twin);
        provider.gone(twin, CLUSTER, null);
        assertThat(routes.ofClaim(HOST, claim("a-b-c"))).containsExactly(LAB);
    }

    @Test
    void nodesAndClaimsFindTheirClusterByOwnerKeyOrName() throws Exception {
        serve(LAB);
        Request source = LAB.sibling("x");
        Owner owner = new Owner("socialweb.computer/v1alpha1", "Cluster", "owner", "uid", false, false);
        assertThat(routes.ofClaim(
                        source, claim("lab").withMetadata(Meta.named("x").withOwner(owner))))
                .containsExactly(LAB.sibling("owner"));
        assertThat(routes.ofClaim(source, claim(" a-b-c "))).containsExactly(LAB);
        assertThat(routes.ofClaim(source, claim(" "))).isEmpty();
        assertThat(routes.ofNode(source, Node.of(Meta.named("x"), new Node.Spec(new LocalRef("lab")))))
                .containsExactly(LAB);
    }

    @Test
    void anIdentityWakesTheClustersOfItsAccount() throws Exception {
        serve(LAB);
        assertThat(routes.ofIdentity(Request.at("root:a", "me"))).containsExactly(LAB);
        assertThat(routes.ofIdentity(Request.at("root:d", "me"))).isEmpty();
    }

    private ClusterProvider provider(Map<String, ?> settings) {
        return new ClusterProvider(memory, Configs.of(settings), Clock.systemUTC());
    }

    private void serve(Request request) throws Exception {
        provider.addPass(IDLE, service(1, 0));
        provider.reconcile(request, CLUSTER, null);
    }

    /** What is queued from now on. */
    private List<Request> queued() {
        List<Request> queued = new ArrayList<>();
        ControllerSpec.of(provider.define()).queues().get(0).drainTo(queued::add);
        queued.clear();
        return queued;
    }

    private static Map<String, Object> service(long id, int ranking) {
        return Map.of("service.id", id, "service.ranking", ranking);
    }

    private static NodeClaim claim(String reference) {
        return NodeClaim.of(Meta.named("x"), NodeClaim.Spec.EMPTY.withClusterRef(new LocalRef(reference)));
    }
}
