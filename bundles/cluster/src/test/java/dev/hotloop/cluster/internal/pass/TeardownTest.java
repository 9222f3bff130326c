package dev.hotloop.cluster.internal.pass;

import static dev.hotloop.cluster.internal.pass.World.BAO;
import static dev.hotloop.cluster.internal.pass.World.FRONT;
import static dev.hotloop.cluster.internal.pass.World.K3S;
import static dev.hotloop.cluster.internal.pass.World.KEY;
import static dev.hotloop.cluster.internal.pass.World.KINE;
import static dev.hotloop.cluster.internal.pass.World.NODE1;
import static org.assertj.core.api.Assertions.assertThat;

import dev.hotloop.contracts.kinds.Cluster;
import dev.hotloop.contracts.kinds.Finalizers;
import dev.hotloop.contracts.kinds.HostProcess;
import dev.hotloop.contracts.kinds.Node;
import dev.hotloop.contracts.kinds.NodeClaim;
import dev.hotloop.contracts.kinds.Postgres;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class TeardownTest {
    @Test
    void stoppingWaitsThenReapsInReverseOrderAndKeepsTheStore() {
        World world = World.ready(1);
        Cluster.Status running = world.status();
        world.spec(spec -> spec.withRunning(false));
        assertThat(world.delay()).hasSeconds(10);
        assertThat(world.state()).isEqualTo("Unavailable/AwaitTenantPathShut");
        world.advance(9);
        world.converge();
        assertThat(world.logged("delete")).isEmpty();

        world.advance(1);
        world.converge();
        assertThat(world.logged("delete")).containsExactly(NODE1, NODE1, K3S, KINE, BAO, FRONT);
        assertThat(world.names()).containsExactly("Cluster lab", "Postgres " + KEY);
        assertThat(world.state()).isEqualTo("Unavailable/Stopped");
        assertThat(world.status().url()).isEqualTo(running.url());

        world.advance(3600);
        world.spec(spec -> spec.withRunning(true));
        world.settle();
        assertThat(world.state()).isEqualTo("Initializing/Initializing");
        assertThat(world.condition("TenantPathShut")).isEmpty();
        world.converge();
        assertThat(world.status().instance()).isEqualTo(running.instance());
        assertThat(world.logged("create Postgres")).isEmpty();
    }

    @Test
    void aClusterThatNeverRanIsStoppedAtOnceAndStaysSo() {
        World world = new World(1);
        world.spec(spec -> spec.withRunning(false));
        world.settle();
        assertThat(world.state()).isEqualTo("Unavailable/Stopped");
        assertThat(world.log).containsExactly("editstatus Cluster lab");
    }

    @Test
    void deletionWipesTheStoreLastAndKeepsOtherFinalizers() {
        World world = World.ready(1);
        Postgres store = world.get(Postgres.class, KEY);
        world.put(store.withMetadata(store.metadata().withFinalizer("data")));
        world.put(world.cluster().withMetadata(world.cluster().metadata().withFinalizer("other")));
        world.delete(world.cluster());
        world.advance(9);
        world.converge();
        assertThat(world.state()).isEqualTo("Draining/Draining");
        assertThat(world.logged("delete")).isEmpty();

        world.advance(1);
        world.converge();
        assertThat(world.logged("delete")).containsExactly(NODE1, NODE1, K3S, KINE, BAO, FRONT, KEY);
        assertThat(world.log).containsSubsequence("edit Postgres " + KEY, "delete Postgres " + KEY);
        assertThat(world.get(Postgres.class, KEY).spec().deleteData()).isTrue();
        assertThat(world.cluster().metadata().finalizers()).contains(Finalizers.CLUSTER);

        world.remove(store);
        world.settle();
        assertThat(world.cluster().metadata().finalizers()).containsExactly("other");
    }

    @Test
    void aMemberKeepsItsFinalizerUntilItHasStopped() {
        World world = deleted(World.ready(0));
        world.settle();
        assertThat(world.logged("delete")).containsExactly(K3S);
        assertThat(world.get(HostProcess.class, K3S).metadata().finalizers()).isNotEmpty();
    }

    @Test
    void aMemberThatNoSupervisorPickedUpDoesNotHoldTheTeardown() {
        World world = new World(0);
        world.settle();
        world.playHost();
        world.settle();
        assertThat(world.get(HostProcess.class, FRONT).status()).isNull();
        deleted(world).settle();
        assertThat(world.names()).isEmpty();
    }

    @Test
    void aBlockedTeardownSaysSoAfterThreeMinutesAndKeepsItsFinalizer() {
        World world = deleted(World.ready(1));
        List<Long> waits = new ArrayList<>();
        while (world.condition("TeardownBlocked").isEmpty()) {
            waits.add(world.delay().toSeconds());
            world.advance(waits.get(waits.size() - 1));
        }
        assertThat(waits).containsExactly(4L, 4L, 4L, 4L, 4L, 4L, 4L, 8L, 16L, 32L, 64L, 32L, 96L);
        assertThat(world.condition("TeardownBlocked").orElseThrow().message())
                .isEqualTo("Step reap is not done after 12 attempts; the next is at 2026-01-01T00:04:46Z."
                        + " Waiting for NodeClaim gfv9o2oz-lab-node1 to go.");

        world.advance(365 * 86_400);
        assertThat(world.delay()).isPositive().isLessThanOrEqualTo(Duration.ofMinutes(5));
        assertThat(world.cluster().metadata().finalizers()).containsExactly(Finalizers.CLUSTER);
        assertThat(world.all(HostProcess.class)).hasSize(3);
    }

    @Test
    void aFailingWriteIsADelayAndShowsInTheBlockedCondition() {
        World world = deleted(World.ready(0));
        world.errors = new Plan.Errors("not allowed", "");
        world.advance(180);
        assertThat(world.settle().failure()).isEmpty();
        assertThat(world.condition("TeardownBlocked").orElseThrow().message()).endsWith("not allowed");
    }

    @Test
    void whatCannotBeReadIsNotTakenForGone() {
        World world = deleted(World.ready(0));
        Plan plan = Planner.unreadable(world.cluster(), "not bound", world.settings, world.now.plusSeconds(180));
        assertThat(plan.writes()).isEmpty();
        assertThat(plan.ending().apply(World.NO_ERRORS).report().holds("TeardownBlocked"))
                .isTrue();
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 2, 3, 4, 5})
    void passesThatAreCutShortReachTheSameEnd(int writes) {
        World world = new World(2);
        world.writesPerPass = writes;
        world.converge();
        assertThat(world.names()).isEqualTo(World.ready(2).names());
        assertThat(world.status()).isEqualTo(World.ready(2).status());

        NodeClaim claim = world.get(NodeClaim.class, NODE1);
        world.put(claim.withStatus(claim.status().withPhase("Lost")));
        world.converge();
        assertThat(world.status().scaling().failures()).isEqualTo(1);

        deleted(world).converge();
        assertThat(world.names()).isEmpty();
    }

    @Test
    void afterAnyHistoryAClusterComesUpAndGoesWithoutATrace() {
        for (int seed = 0; seed < 40; seed++) {
            Random random = new Random(seed);
            World world = new World(2);
            for (int step = 0; step < 120; step++) {
                disturb(world, random);
            }
            world.writesPerPass = Integer.MAX_VALUE;
            world.spec(spec -> spec.withRunning(true).withNodes(2));
            for (int round = 0; round < 6; round++) {
                world.converge();
                world.advance(300);
            }
            assertThat(world.state()).as("seed %d", seed).isEqualTo("Ready/ProcessGroupServing");
            assertThat(world.all(NodeClaim.class)).as("seed %d", seed).hasSize(2);
            assertThat(world.all(Node.class))
                    .as("seed %d", seed)
                    .extracting(node -> node.status().phase())
                    .containsExactly("Running", "Running");
            assertThat(world.logged("create Postgres")).as("seed %d", seed).hasSize(1);

            deleted(world).converge();
            assertThat(world.names()).as("seed %d", seed).isEmpty();
        }
    }

    private static void disturb(World world, Random random) {
        switch (random.nextInt(16)) {
            case 0 -> world.spec(spec -> spec.withRunning(random.nextInt(4) > 0));
            case 1 -> world.spec(spec -> spec.withNodes(random.nextInt(5)));
            case 2 -> world.advance(random.nextInt(150));
            case 3 ->
                world.all(HostProcess.class).stream()
                        .skip(random.nextInt(6))
                        .limit(1)
                        .forEach(process -> world.report(process.name(), "Lost", "first"));
            case 4 ->
                world.all(NodeClaim.class).stream()
                        .skip(random.nextInt(3))
                        .limit(1)
                        .forEach(claim -> world.put(claim.withStatus(NodeClaim.Status.EMPTY.withPhase("Failed"))));
            case 5 ->
                world.all(Node.class).stream().skip(random.nextInt(3)).limit(1).forEach(world::remove);
            case 6 -> world.playMarket();
            case 7, 8 -> world.playHost();
            default -> {
                world.writesPerPass = 1 + random.nextInt(6);
                world.pass();
            }
        }
    }

    /** Deleted, and past the grace period. */
    private static World deleted(World world) {
        world.delete(world.cluster());
        world.advance(10);
        return world;
    }
}
