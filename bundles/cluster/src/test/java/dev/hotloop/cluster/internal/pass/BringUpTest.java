package dev.hotloop.cluster.internal.pass;

import static dev.hotloop.cluster.internal.pass.World.BAO;
import static dev.hotloop.cluster.internal.pass.World.DID;
import static dev.hotloop.cluster.internal.pass.World.FRONT;
import static dev.hotloop.cluster.internal.pass.World.K3S;
import static dev.hotloop.cluster.internal.pass.World.KEY;
import static dev.hotloop.cluster.internal.pass.World.KINE;
import static dev.hotloop.cluster.internal.pass.World.NODE1;
import static dev.hotloop.cluster.internal.pass.World.NODE2;
import static org.assertj.core.api.Assertions.assertThat;

import dev.hotloop.contracts.kinds.Annotations;
import dev.hotloop.contracts.kinds.AtprotoIdentity;
import dev.hotloop.contracts.kinds.Cluster;
import dev.hotloop.contracts.kinds.Condition;
import dev.hotloop.contracts.kinds.Finalizers;
import dev.hotloop.contracts.kinds.HostProcess;
import dev.hotloop.contracts.kinds.Labels;
import dev.hotloop.contracts.kinds.NodeClaim;
import dev.hotloop.contracts.kinds.OpenBaoServer;
import dev.hotloop.contracts.kinds.Postgres;
import dev.hotloop.runtime.Json;
import dev.hotloop.runtime.Meta;
import dev.hotloop.runtime.Result;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class BringUpTest {
    @Test
    void eachPartIsCreatedOnlyWhenWhatItNeedsIsReady() {
        World world = new World(2);
        List<List<String>> rounds = new ArrayList<>();
        for (int round = 0; round < 5; round++) {
            world.log.clear();
            world.settle();
            rounds.add(world.logged("create"));
            world.playHost();
        }
        assertThat(rounds)
                .containsExactly(
                        List.of(KEY),
                        List.of(FRONT),
                        List.of(KINE, BAO),
                        List.of(K3S),
                        List.of(NODE1, NODE1, NODE2, NODE2));
        assertThat(world.state()).isEqualTo("Ready/ProcessGroupServing");
        assertThat(world.status().url()).isEqualTo("https://10.0.0.1:443");
    }

    @Test
    void theFinalizerComesBeforeAnythingElse() {
        World world = new World(0);
        world.pass();
        assertThat(world.log).containsExactly("edit Cluster lab");
        assertThat(world.cluster().metadata().finalizers()).containsExactly(Finalizers.CLUSTER);
    }

    @Test
    void aSettledClusterCausesNoWritesAndIsLookedAtAgainLater() {
        World world = World.ready(2);
        world.advance(3600);
        assertThat(world.pass().result()).isEqualTo(Result.refreshAfter(Duration.ofMinutes(10)));
        assertThat(world.log).isEmpty();
    }

    @Test
    void membersCarryTheirUnitsAndSettings() {
        World world = new World(0);
        world.configure(Map.of(
                "unitPrefix", "sw-",
                "exec", new String[] {"front=/bin/front"},
                "argv", new String[] {"front=--name", "front={key}"},
                "env", new String[] {"front=A=b=c"},
                "baoListen", "/run/{key}.sock"));
        world.converge();

        assertThat(Json.tree(world.get(HostProcess.class, FRONT).spec())).isEqualTo(Json.parse("""
                {"unit":"sw-c-gfv9o2oz-lab-front.service","placement":"supervisor","slice":"sw-cluster-gfv9o2oz_lab.slice",
                 "exec":"/bin/front","argv":["--name","gfv9o2oz-lab"],"env":[{"name":"A","value":"b=c"}],
                 "restartPolicy":"Always","stop":{"signal":"SIGTERM","graceSeconds":10},"fdStore":32}"""));
        assertThat(Json.tree(world.get(HostProcess.class, K3S).spec())).isEqualTo(Json.parse("""
                {"unit":"sw-c-gfv9o2oz-lab-k3s@a.service","placement":"supervisor","slice":"sw-cluster-gfv9o2oz_lab.slice",
                 "exec":"k3s","after":["sw-c-gfv9o2oz-lab-kine@a.service"],"wants":["sw-c-gfv9o2oz-lab-kine@a.service"],
                 "restartPolicy":"OnFailure","stop":{"signal":"SIGTERM","graceSeconds":30}}"""));
        assertThat(Json.tree(world.get(OpenBaoServer.class, BAO).spec())).isEqualTo(Json.parse("""
                {"unit":"sw-c-gfv9o2oz-lab-bao.service","slice":"sw-cluster-gfv9o2oz_lab.slice","exec":"bao",
                 "listen":"/run/gfv9o2oz-lab.sock","after":["sw-pg-gfv9o2oz-lab.service"],
                 "wants":["sw-pg-gfv9o2oz-lab.service"],"restartPolicy":"OnFailure",
                 "storage":{"postgres":{"socketDir":"/run/pg","user":"pg","database":"openbao"}}}"""));
        assertThat(world.get(HostProcess.class, KINE).metadata().labels())
                .isEqualTo(Map.of(Labels.CLUSTER, KEY, Labels.MEMBER, "kine.a"));
    }

    @Test
    void aDifferingSpecIsCorrectedInPlaceAndWhatOthersDeclaredStays() {
        World world = World.ready(0);
        OpenBaoServer bao = world.get(OpenBaoServer.class, BAO);
        world.put(bao.withSpec(bao.spec().withExec("other").withDeclared(Json.parse("{\"a\":1}"))));
        world.settle();

        OpenBaoServer corrected = world.get(OpenBaoServer.class, BAO);
        assertThat(corrected.spec()).isEqualTo(bao.spec().withDeclared(Json.parse("{\"a\":1}")));
        assertThat(corrected.metadata().uid()).isEqualTo(bao.metadata().uid());
        assertThat(world.message()).as("its status is of an older generation").isEqualTo("Waiting for bao.");
    }

    @Test
    void membersFollowTheSetting() {
        World world = World.ready(0);
        world.configure(Map.of("members", new String[] {"front", "kine@a", "bao", "k3s@a", "eso", "link-openbao"}));
        world.converge();
        assertThat(world.logged("create")).containsExactly("c-gfv9o2oz-lab-eso", "c-gfv9o2oz-lab-link-openbao");

        world.configure(Map.of());
        world.converge();
        assertThat(world.names()).isEqualTo(World.ready(0).names());
    }

    @Test
    void aRestartedProcessIsProbedAgain() {
        World world = World.ready(0);
        world.services = new Plugins.Services(false, true, true);
        world.probesPass = false;
        world.report(KINE, "Running", "second");
        world.settle();
        assertThat(world.state()).isEqualTo("Initializing/MembersUnhealthy");

        world.probesPass = true;
        world.settle();
        assertThat(world.state()).isEqualTo("Ready/ProcessGroupServing");
        assertThat(world.get(HostProcess.class, KINE).metadata().annotation(Annotations.VERIFIED_INVOCATION))
                .contains("second");
    }

    @ParameterizedTest
    @ValueSource(strings = {"Lost", "Stopped"})
    void membersThatAreDownAreNamedAndReplaced(String phase) {
        World world = World.ready(1);
        world.report(KINE, phase, "first");
        world.report(K3S, phase, "first");
        world.pass();
        assertThat(world.state()).isEqualTo("Initializing/MembersUnhealthy");
        assertThat(world.message()).isEqualTo("Waiting for k3s@a, kine@a.");

        world.converge();
        assertThat(world.logged("create")).containsExactly(KINE, K3S);
        assertThat(world.state()).isEqualTo("Ready/ProcessGroupServing");
    }

    @Test
    void aFailedMemberIsReportedAndFailsThePass() {
        World world = World.ready(0);
        world.report(KINE, "Failed", "first");
        assertThat(world.settle().failure()).contains("Member kine@a has failed");
        assertThat(world.message()).contains("Member kine@a has failed");
        assertThat(world.logged("delete")).isEmpty();
    }

    @Test
    void aStoreThatIsBeingDeletedFailsThePass() {
        World world = World.ready(0);
        Postgres store = world.get(Postgres.class, KEY);
        world.put(store.withMetadata(store.metadata().withFinalizer("other")));
        world.delete(store);
        assertThat(world.settle().failure()).contains("is being deleted");
    }

    @Test
    void aTimeoutStaysUntilTheMembersRecover() {
        World world = new World(0);
        assertThat(world.delay()).hasSeconds(2);
        world.advance(179);
        assertThat(world.delay()).hasSeconds(1);
        world.advance(1);
        world.settle();
        assertThat(world.state()).isEqualTo("Unavailable/InitTimeout");

        world.playHost();
        world.settle();
        assertThat(world.state()).isEqualTo("Unavailable/InitTimeout");
        world.converge();
        assertThat(world.state()).isEqualTo("Ready/ProcessGroupServing");
    }

    @Test
    void aNewSpecGetsTheWholeTimeAgain() {
        World world = new World(0);
        world.settle();
        world.advance(500);
        world.settle();
        world.spec(spec -> spec.withNodes(1));
        world.settle();
        world.advance(179);
        world.settle();
        assertThat(world.state()).isEqualTo("Initializing/Initializing");
    }

    @ParameterizedTest
    @CsvSource({
        "Account, RevocationPending, Initializing/AwaitRevocationSettled, 0",
        "Account, ColdDeferred, Initializing/AwaitRevocationSettled, 0",
        "Account, Active, Ready/ProcessGroupServing, 1",
        "Account, Revoked, Ready/ProcessGroupServing, 1",
        "Account, , Ready/ProcessGroupServing, 1",
        "Cluster, RevocationPending, Ready/ProcessGroupServing, 1"
    })
    void onlyAnUnsettledAccountIdentityHoldsAClusterBack(String scope, String state, String expected, int nodes) {
        World world = new World(1);
        world.create(identity(scope, state));
        world.converge();
        assertThat(world.state()).isEqualTo(expected);
        assertThat(world.all(NodeClaim.class)).hasSize(nodes);
    }

    @Test
    void timeSpentWaitingForTheIdentityDoesNotCountAgainstARepair() {
        World world = new World(0);
        world.create(identity("Account", "ColdDeferred"));
        world.converge();
        world.advance(3600);
        world.report(K3S, "Lost", "first");
        world.settle();
        assertThat(world.state()).isEqualTo("Initializing/Initializing");
    }

    @Test
    void aClusterThatWasSetToDrainingIsLeftAlone() {
        World world = World.ready(1);
        world.put(world.cluster().withStatus(world.status().withPhase("Draining")));
        world.report(K3S, "Lost", "first");
        world.spec(spec -> spec.withRunning(false));
        world.advance(60);
        world.settle();
        assertThat(world.log).isEmpty();
    }

    @Test
    void aStatusWriteKeepsWhatOthersWroteMeanwhile() {
        World world = World.ready(0);
        StatusDraft report = StatusDraft.of(world.cluster(), world.now).phase("Unavailable", "Stopped", "");
        Condition foreign = Condition.of("Reachable", true, "Probed", "");
        Cluster.Front front = Cluster.Front.EMPTY.withAddress("front");
        Cluster latest =
                world.cluster().withStatus(world.status().withFront(front).withConditions(List.of(foreign)));

        Cluster.Status written = report.onto(latest).status();
        assertThat(written.front()).isEqualTo(front);
        assertThat(written.conditions()).extracting(Condition::reason).containsExactly("Probed", "Stopped");
    }

    @Test
    void aLongKeyIsCutAndHashedForTheStore() {
        assertThat(HostObjects.storeName("a".repeat(32))).isEqualTo("a".repeat(32));
        assertThat(HostObjects.storeName("gfv9o2oz-a-rather-long-home-name-indeed"))
                .isEqualTo("gfv9o2oz-a-rather-long-8ecfc502");
    }

    private static AtprotoIdentity identity(String scope, String state) {
        return AtprotoIdentity.of(Meta.named("me"), AtprotoIdentity.Spec.of(DID, scope))
                .withStatus(AtprotoIdentity.Status.EMPTY.withState(state));
    }
}
