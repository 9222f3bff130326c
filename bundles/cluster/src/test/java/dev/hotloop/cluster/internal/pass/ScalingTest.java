package dev.hotloop.cluster.internal.pass;

import static dev.hotloop.cluster.internal.pass.World.DID;
import static dev.hotloop.cluster.internal.pass.World.KEY;
import static dev.hotloop.cluster.internal.pass.World.NODE1;
import static dev.hotloop.cluster.internal.pass.World.NODE2;
import static org.assertj.core.api.Assertions.assertThat;

import dev.hotloop.contracts.kinds.ContractState;
import dev.hotloop.contracts.kinds.Finalizers;
import dev.hotloop.contracts.kinds.LocalRef;
import dev.hotloop.contracts.kinds.Node;
import dev.hotloop.contracts.kinds.NodeClaim;
import dev.hotloop.runtime.Meta;
import dev.hotloop.runtime.Result;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ScalingTest {
    private static final String BACKOFF = "NodeProvisionBackoff";
    private static final ContractState ACCEPTED = ContractState.EMPTY
            .withWinner(new ContractState.Winner("did:plc:bad"))
            .withRfpUri("at://rfp")
            .withAcceptUri("at://accept");

    @Test
    void aNodeNamesTheClusterAndItsClaimNamesTheKey() {
        World world = new World(1);
        world.configure(Map.of("apiserverPort", 6443, "tokenFile", "/t/{key}"));
        world.converge();

        Node node = world.get(Node.class, NODE1);
        NodeClaim claim = world.get(NodeClaim.class, NODE1);
        assertThat(node.spec().clusterRef().name()).isEqualTo("lab");
        assertThat(node.status().phase()).isEqualTo("Running");
        assertThat(node.status().nodeExpiry()).isZero();
        assertThat(claim.spec())
                .isEqualTo(NodeClaim.Spec.of(new LocalRef(KEY), NODE1, DID, 6443, "", "/t/gfv9o2oz-lab", "", ""));
        assertThat(claim.metadata().ownerReferences())
                .isEqualTo(node.metadata().ownerReferences())
                .singleElement()
                .matches(owner -> owner.uid().equals(world.cluster().metadata().uid()) && !owner.controller());
    }

    @Test
    void theLimitIsShownAndLoggedOnce() {
        World world = World.ready(12);
        world.pass();
        assertThat(world.all(NodeClaim.class)).hasSize(10);
        assertThat(world.message()).contains("limit of 10 nodes");
        assertThat(world.warnings).hasSize(1);
    }

    @Test
    void surplusNodesGoOnePerHoldAndTheNewestFirst() {
        World world = World.ready(2);
        world.advance(1);
        world.spec(spec -> spec.withNodes(4));
        world.converge();
        world.spec(spec -> spec.withNodes(1));

        for (String next : List.of("gfv9o2oz-lab-node3", "gfv9o2oz-lab-node4", NODE1)) {
            world.log.clear();
            assertThat(world.delay()).hasSeconds(120);
            world.advance(119);
            world.converge();
            assertThat(world.logged("delete")).isEmpty();
            world.advance(1);
            world.settle();
            assertThat(world.get(Node.class, next).status().phase()).isEqualTo("Draining");
            world.converge();
            assertThat(world.log).containsSubsequence("delete NodeClaim " + next, "delete Node " + next);
            assertThat(world.logged("delete")).hasSize(2);
        }
        assertThat(world.status().scaling()).isNull();
    }

    @Test
    void theHoldEndsWithTheSurplus() {
        World world = World.ready(2);
        world.spec(spec -> spec.withNodes(1));
        world.settle();
        world.advance(100);
        world.spec(spec -> spec.withNodes(2));
        world.settle();
        world.spec(spec -> spec.withNodes(1));
        assertThat(world.delay()).hasSeconds(120);
    }

    @Test
    void withATargetOfZeroAllGoTogether() {
        World world = World.ready(3);
        world.spec(spec -> spec.withNodes(0));
        world.settle();
        world.advance(120);
        world.pass();
        assertThat(world.logged("delete NodeClaim")).hasSize(3);
    }

    @Test
    void theWaitDoublesWithEachFailureUpToFiveMinutes() {
        World world = World.ready(1);
        for (long wait : List.of(15, 30, 60, 120, 240, 300, 300)) {
            end(world, NODE1, "Failed", ContractState.EMPTY);
            world.converge();
            assertThat(world.delay()).hasSeconds(wait);
            world.advance(wait - 1);
            world.settle();
            assertThat(world.all(NodeClaim.class)).isEmpty();
            world.advance(1);
            world.settle();
        }
        assertThat(world.condition(BACKOFF).orElseThrow().message())
                .contains("in a row: 7", "claim " + NODE1 + " is Failed (no luck)");
        assertThat(world.state()).isEqualTo("Ready/ProcessGroupServing");

        world.converge();
        assertThat(world.condition(BACKOFF)).isEmpty();
        assertThat(world.status().scaling()).isNull();
    }

    @Test
    void claimsThatFailInOneRoundCountOnce() {
        World world = World.ready(2);
        end(world, NODE1, "Lost", ContractState.EMPTY);
        world.settle();
        world.advance(1);
        end(world, NODE2, "Released", ACCEPTED);
        world.settle();
        assertThat(world.status().scaling().failures()).isEqualTo(1);
        assertThat(world.status().scaling().deniedBidders()).hasSize(1);
    }

    @Test
    void theBidderOfAFailedClaimIsDeniedForTwoMinutes() {
        World world = World.ready(1);
        end(world, NODE1, "Failed", ACCEPTED);
        world.converge();
        world.advance(119);
        world.converge();
        assertThat(world.get(NodeClaim.class, NODE1).spec().denyBidderDids()).containsExactly("did:plc:bad");

        world.advance(1);
        world.spec(spec -> spec.withNodes(2));
        world.converge();
        assertThat(world.get(NodeClaim.class, NODE2).spec().denyBidderDids()).isEmpty();
    }

    @ParameterizedTest
    @CsvSource({"Failed, 0", "Lost, 1"})
    void aBidderIsNotBlamedForAClaimThatFailedBeforeItsBidWasAccepted(String phase, int denied) {
        World world = World.ready(1);
        end(world, NODE1, phase, ACCEPTED.withAcceptUri(null));
        world.settle();
        assertThat(world.status().scaling().deniedBidders()).hasSize(denied);
    }

    @Test
    void aTargetOfZeroForgetsTheFailures() {
        World world = World.ready(1);
        end(world, NODE1, "Failed", ContractState.EMPTY);
        world.converge();
        world.spec(spec -> spec.withNodes(0));
        world.settle();
        assertThat(world.condition(BACKOFF)).isEmpty();
        assertThat(world.status().scaling()).isNull();
    }

    @Test
    void aVanishedClaimIsAFailureAndItsNodeGoes() {
        World world = World.ready(1);
        world.remove(world.get(NodeClaim.class, NODE1));
        world.settle();
        assertThat(world.all(Node.class)).isEmpty();
        assertThat(world.status().scaling().failures()).isEqualTo(1);
    }

    @Test
    void aDeletedNodeOfALiveClaimComesBack() {
        World world = World.ready(1);
        world.remove(world.get(Node.class, NODE1));
        world.settle();
        assertThat(world.get(Node.class, NODE1).status().phase()).isEqualTo("Running");
        assertThat(world.logged("delete")).isEmpty();
    }

    @Test
    void aClaimThatWillNotGoKeepsItsNameAndBecomesAnError() {
        World world = World.ready(1);
        end(world, NODE1, "Failed", ContractState.EMPTY);
        world.settle();
        world.advance(120);
        Plan.Ending ending = world.settle();

        assertThat(world.logged("create NodeClaim")).containsExactly(NODE2);
        assertThat(world.get(NodeClaim.class, NODE1).metadata().finalizers()).containsExactly(Finalizers.NODE_CLAIM);
        assertThat(ending.warnings()).singleElement().asString().contains(NODE1, "is still there");
        assertThat(ending.failure()).isEmpty();
        assertThat(world.delay()).hasSeconds(10);
    }

    @Test
    void aRefusedWriteIsRetriedWithoutFailingThePass() {
        World world = World.ready(0);
        world.spec(spec -> spec.withNodes(1));
        world.errors = new Plan.Errors("", "exceeded quota");
        Plan.Ending ending = world.settle();
        assertThat(ending.failure()).isEmpty();
        assertThat(ending.result()).isEqualTo(Result.waiting("exceeded quota", Duration.ofSeconds(10)));
        assertThat(world.state()).isEqualTo("Ready/ProcessGroupServing");
    }

    @Test
    void withoutAnAnswerFromDemandTheNodesStay() {
        World world = World.ready(2);
        world.services = new Plugins.Services(true, false, false);
        world.settle();
        world.log.clear();
        world.demandFails = true;
        world.settle();
        world.advance(3600);
        assertThat(world.delay()).hasSeconds(10);
        assertThat(world.log).isEmpty();
    }

    @ParameterizedTest
    @CsvSource({"0, 0, Running, 0", "0, 7, Running, 7", "9, 7, Running, 7", "9, , Running,", "9, 7, Draining, 9"})
    void theClusterExpiresWithItsFirstNode(Long first, Long second, String secondPhase, Long expected) {
        World world = World.ready(2);
        Node one = world.get(Node.class, NODE1);
        Node two = world.get(Node.class, NODE2);
        world.put(one.withStatus(one.status().withNodeExpiry(first)));
        world.put(two.withStatus(two.status().withNodeExpiry(second).withPhase(secondPhase)));
        world.pass();
        assertThat(world.status().nodeExpiry()).isEqualTo(expected);
    }

    @ParameterizedTest
    @CsvSource({"lab, 0", "gfv9o2oz-lab, 0", "other, 1"})
    void aClaimWithoutAnOwnerCountsIfItHoldsTheNameOrTheKey(String reference, int created) {
        World world = World.ready(0);
        world.create(NodeClaim.of(
                Meta.named("mine"), NodeClaim.Spec.of(new LocalRef(reference), "mine", DID, 0, "", "", "", "")));
        world.spec(spec -> spec.withNodes(1));
        world.settle();
        assertThat(world.logged("create NodeClaim")).hasSize(created);
    }

    private static void end(World world, String name, String phase, ContractState contract) {
        NodeClaim claim = world.get(NodeClaim.class, name);
        world.put(claim.withStatus(new NodeClaim.Status(phase, contract, null, "no luck", null, null, null, null)));
    }
}
