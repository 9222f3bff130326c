package dev.hotloop.suite.cluster;

import static dev.hotloop.suite.cluster.Lab.BAO;
import static dev.hotloop.suite.cluster.Lab.FAIL;
import static dev.hotloop.suite.cluster.Lab.FRONT;
import static dev.hotloop.suite.cluster.Lab.K3S;
import static dev.hotloop.suite.cluster.Lab.KINE;
import static dev.hotloop.suite.cluster.Lab.PID;
import static dev.hotloop.suite.cluster.Lab.PLANE;
import static dev.hotloop.suite.cluster.Lab.STALL;
import static dev.hotloop.suite.cluster.Lab.STORE;
import static dev.hotloop.suite.cluster.Lab.annotated;
import static dev.hotloop.suite.cluster.Lab.condition;
import static dev.hotloop.suite.cluster.Lab.eventually;
import static dev.hotloop.suite.cluster.Lab.freshDid;
import static dev.hotloop.suite.cluster.Lab.freshHostWorkspace;
import static dev.hotloop.suite.cluster.Lab.host;
import static dev.hotloop.suite.cluster.Lab.running;
import static dev.hotloop.suite.cluster.Lab.withNodes;
import static org.assertj.core.api.Assertions.assertThat;

import dev.hotloop.contracts.cluster.Ref;
import dev.hotloop.contracts.kinds.Annotations;
import dev.hotloop.contracts.kinds.AtprotoIdentity;
import dev.hotloop.contracts.kinds.Cluster;
import dev.hotloop.contracts.kinds.Condition;
import dev.hotloop.contracts.kinds.Finalizers;
import dev.hotloop.contracts.kinds.HostProcess;
import dev.hotloop.contracts.kinds.Node;
import dev.hotloop.contracts.kinds.NodeClaim;
import dev.hotloop.contracts.kinds.OpenBaoServer;
import dev.hotloop.contracts.kinds.Postgres;
import dev.hotloop.runtime.Meta;
import dev.hotloop.runtime.Resource;
import dev.hotloop.runtime.Untyped;
import dev.hotloop.testkit.Host;
import dev.hotloop.testkit.Hotloop;
import dev.hotloop.testkit.Workspace;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** What goes wrong around a Cluster, and what the Pass does about it. */
@Tag("full")
class RepairTest {
    private static final String HOSTS = freshHostWorkspace();

    @RegisterExtension
    static final Hotloop hotloop = host(HOSTS)
            .exports("atprotoidentities")
            .setting(PID, "denySeconds", 3600)
            .setting(PID, "teardownRetrySeconds", 1)
            .setting(PID, "blockedSeconds", 2)
            .setting(PID, "blockedAttempts", 2);

    private static Workspace hosts;
    private static String did;

    @BeforeAll
    static void makeTheHostWorkspaceAndTheAccount() {
        hosts = hotloop.workspaceAt(HOSTS);
        did = freshDid(hotloop);
        hotloop.workspaceAt(Ref.accountOf(did));
    }

    @Test
    void aLostMemberIsReplacedAndAFailedOneIsLeftForInspection() {
        Lab lab = lab("lost", running(did, 0));
        lab.awaitReady();
        Map<String, Untyped> before = lab.parts();

        lab.annotate(KINE, FAIL, "Lost");
        eventually(() -> assertThat(lab.part(KINE).metadata().uid())
                .isNotEqualTo(before.get(KINE).metadata().uid()));
        lab.awaitReady();
        assertThat(lab.part(KINE).spec()).isEqualTo(before.get(KINE).spec());
        assertThat(List.of(STORE, FRONT, BAO, K3S))
                .allMatch(part -> lab.part(part)
                        .metadata()
                        .uid()
                        .equals(before.get(part).metadata().uid()));

        lab.annotate(K3S, FAIL, "Failed");
        assertThat(condition(lab.await("Initializing", "MembersUnhealthy"), "Ready")
                        .message())
                .contains("k3s@a", "told to fail");
        assertThat(lab.part(K3S).metadata().uid())
                .isEqualTo(before.get(K3S).metadata().uid());
        hosts.delete(lab.part(K3S));
        lab.awaitReady();
    }

    @Test
    void failingClaimsBackOffAndDenyTheirBiddersAndARestartForgetsNeither(Host host) {
        Lab lab = lab("unlucky", annotated(running(did, 1), FAIL, "claims"));

        Cluster failing = lab.home()
                .await(
                        lab.cluster(),
                        latest ->
                                assertThat(latest.status().scaling().failures()).isGreaterThanOrEqualTo(2));
        Cluster.Scaling scaling = failing.status().scaling();
        List<String> denied =
                scaling.deniedBidders().stream().map(Cluster.DeniedBidder::did).toList();
        assertThat(failing.status().phase()).isEqualTo("Ready");
        assertThat(condition(failing, "NodeProvisionBackoff").reason()).isEqualTo("MarketProvisionsFailing");
        assertThat(denied).as("another bidder for each failure").hasSize(scaling.failures());

        host.restart();
        lab.tell(FAIL, "");
        // The number is that of the failed claim only if that has gone by then.
        Node node = lab.home()
                .awaitList(
                        Node.class,
                        all -> assertThat(all)
                                .singleElement()
                                .matches(only ->
                                        "Running".equals(only.statusOrEmpty().phase())))
                .get(0);
        Cluster served = lab.awaitReady(Integer.parseInt(node.name().replaceFirst(".*-node", "")));

        NodeClaim claim = lab.home().list(NodeClaim.class).get(0);
        assertThat(claim.metadata().creationTimestamp())
                .isAfterOrEqualTo(Instant.parse(scaling.backoffUntil()).truncatedTo(ChronoUnit.SECONDS));
        assertThat(claim.spec().denyBidderDids()).containsAll(denied);
        assertThat(claim.status().contract().winner().did()).isNotIn(denied);
        assertThat(served.status().scaling().failures()).isZero();
        assertThat(served.status().conditions()).extracting(Condition::type).containsExactly("Ready");
    }

    @Test
    void aBlockedTeardownSaysSoAndKeepsItsFinalizerAndItsData(Host host) {
        Lab lab = lab("blocked", running(did, 1));
        lab.awaitReady(1);

        lab.tell(STALL, "claims");
        lab.home().delete(lab.cluster());
        String first = condition(awaitBlocked(lab, ""), "TeardownBlocked").message();
        host.redeploy("cluster");
        Cluster later = awaitBlocked(lab, first);

        assertThat(later.metadata().finalizers()).containsExactly(Finalizers.CLUSTER);
        assertThat(lab.parts()).containsOnlyKeys(withNodes(1));
        assertThat(lab.part("NodeClaim node1").metadata().finalizers()).containsExactly(Finalizers.NODE_CLAIM);
        assertThat(lab.part(STORE).spec().has("deleteData")).isFalse();

        lab.tell(STALL, "");
        lab.home().awaitGone(lab.cluster());
        assertThat(lab.parts()).isEmpty();
    }

    @Test
    void anIdentityInTheAccountHoldsReadinessBackWhileItsRevocationIsPending() {
        Lab lab = lab("revoked", running(did, 0));
        Workspace account = hotloop.at(Ref.accountOf(did));
        AtprotoIdentity identity =
                account.create(AtprotoIdentity.of(Meta.named("account"), AtprotoIdentity.Spec.of(did, "Account")));
        lab.awaitReady();

        account.applyStatus(identity, Map.of("state", "RevocationPending"));
        lab.await("Initializing", "AwaitRevocationSettled");
        account.applyStatus(identity, Map.of("state", "Active"));
        lab.awaitReady();
    }

    @Test
    void aClusterWhoseFinalizerWasTakenOffWhileTheBundleWasDisabledLeavesNothing(Host host) {
        Lab lab = lab("forced", running(did, 0));
        lab.awaitReady();

        host.disable("cluster");
        lab.home().delete(lab.cluster());
        lab.home().patch(lab.cluster(), "{\"metadata\": {\"finalizers\": null}}");
        lab.home().awaitGone(lab.cluster());
        host.redeploy("cluster");
        assertThat(lab.parts()).containsOnlyKeys(PLANE);
        host.enable("cluster");

        lab.awaitParts(List.of());
    }

    @Test
    void aClusterThatVanishedUnseenLeavesItsDataForItsSuccessor(Host host) {
        Lab lab = lab("restored", running(did, 0));
        lab.awaitReady();
        Untyped store = lab.part(STORE);

        host.disable("cluster");
        lab.home().patch(lab.cluster(), "{\"metadata\": {\"finalizers\": null}}");
        lab.home().delete(lab.cluster());
        host.restart();
        host.awaitReady();
        host.enable("cluster");
        lab.awaitParts(List.of(STORE));

        Lab successor = Lab.of(hosts, lab.home(), running(did, 0));
        assertThat(condition(successor.await("Unavailable", "StoreTaken"), "Ready")
                        .message())
                .contains(Annotations.CLUSTER_UID);
        hosts.patch(store, "{\"metadata\": {\"annotations\": {\"" + Annotations.CLUSTER_UID + "\": null}}}");
        successor.awaitReady();
        assertThat(successor.part(STORE).metadata().uid())
                .isEqualTo(store.metadata().uid());
    }

    @Test
    void deletingTheHomeItselfTearsItsClusterDown() {
        Lab lab = lab("demolished", running(did, 1));
        lab.awaitReady(1);

        lab.home().remove();

        for (Class<? extends Resource> kind : List.of(HostProcess.class, OpenBaoServer.class, Postgres.class)) {
            lab.hosts()
                    .awaitList(
                            kind,
                            all -> assertThat(all).noneMatch(each -> each.name().contains(lab.key())));
        }
    }

    private static Lab lab(String home, Cluster cluster) {
        return Lab.of(hosts, hotloop.workspaceAt(Ref.accountOf(did) + ":" + home), cluster);
    }

    /** The message counts the attempts, so another message is a later attempt. */
    private static Cluster awaitBlocked(Lab lab, String earlierMessage) {
        return lab.home().await(lab.cluster(), latest -> {
            Condition blocked = condition(latest, "TeardownBlocked");
            assertThat(blocked.isTrue()).isTrue();
            assertThat(blocked.message()).isNotEqualTo(earlierMessage).contains("Step reap", lab.key() + "-node1");
        });
    }
}
