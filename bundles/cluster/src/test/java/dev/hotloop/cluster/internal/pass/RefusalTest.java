package dev.hotloop.cluster.internal.pass;

import static dev.hotloop.cluster.internal.pass.World.BAO;
import static dev.hotloop.cluster.internal.pass.World.DID;
import static dev.hotloop.cluster.internal.pass.World.FRONT;
import static dev.hotloop.cluster.internal.pass.World.K3S;
import static dev.hotloop.cluster.internal.pass.World.KEY;
import static dev.hotloop.cluster.internal.pass.World.KINE;
import static org.assertj.core.api.Assertions.assertThat;

import dev.hotloop.contracts.cluster.Ref;
import dev.hotloop.contracts.kinds.Cluster;
import dev.hotloop.contracts.kinds.Finalizers;
import dev.hotloop.contracts.kinds.Postgres;
import dev.hotloop.runtime.Meta;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class RefusalTest {
    @ParameterizedTest
    @CsvSource({"did:web:alice.example, root:gfv9o2oz", "did:plc:example, root:3ohsm4ua"})
    void anAccountIsTheHashOfItsDid(String did, String account) {
        assertThat(Ref.accountOf(did)).isEqualTo(account);
    }

    @ParameterizedTest
    @ValueSource(strings = {"root", "root:a", "root:a:b:c", "user:a:b", "root::b", "root:a:", "root:A:b", "root:a:b-"})
    void aHomeIsTwoWellFormedLevelsBelowRoot(String path) {
        assertThat(Ref.isHome(path)).isFalse();
    }

    @ParameterizedTest
    @CsvSource({
        "root:3ohsm4ua:lab, AccountMismatch",
        "root:gfv9o2oz-my:lab, AmbiguousKey",
        "root:gfv9o2oz:a234567890123456789012345678901234567890123456789012345, KeyTooLong"
    })
    void aClusterWithABadKeyGetsOnlyAStatus(String home, String reason) {
        World world = new World(1);
        world.home = home;
        world.converge();
        assertThat(world.state()).isEqualTo("Unavailable/" + reason);
        assertThat(world.log).containsExactly("editstatus Cluster lab");
    }

    @Test
    void aKeyOfTheLongestLabelIsServed() {
        World world = new World(0);
        world.home = "root:gfv9o2oz:" + "a".repeat(54);
        world.converge();
        assertThat(world.state()).isEqualTo("Ready/ProcessGroupServing");
    }

    @Test
    void aSecondClusterIsRefusedAndItsDeletionLeavesTheFirstWhole() {
        World world = World.ready(1);
        List<String> before = List.copyOf(world.names());
        world.create(Cluster.of(Meta.named("a").withFinalizer(Finalizers.CLUSTER), new Cluster.Spec(DID, true, 1)));
        world.name = "a";
        world.converge();
        assertThat(world.state()).isEqualTo("Unavailable/HomeTaken");

        world.delete(world.cluster());
        world.advance(10);
        world.converge();
        assertThat(world.names()).containsExactlyElementsOf(before);
    }

    @Test
    void beforeThereIsAStoreTheOldestRightfulClusterHasTheHome() {
        World world = new World(0);
        world.advance(1);
        world.create(Cluster.of(Meta.named("a"), new Cluster.Spec(DID, true, 0)));
        world.name = "a";
        world.settle();
        assertThat(world.state()).isEqualTo("Unavailable/HomeTaken");

        world.put(world.get(Cluster.class, "lab").withSpec(Cluster.Spec.of("did:plc:example")));
        world.converge();
        assertThat(world.state()).isEqualTo("Ready/ProcessGroupServing");
    }

    @Test
    void aSuccessorGetsItsPredecessorsStoreOnlyWhenItIsHandedOver() {
        World world = World.ready(0);
        world.remove(world.cluster());
        world.create(Cluster.of(Meta.named("lab"), new Cluster.Spec(DID, true, 0)));
        world.converge();
        assertThat(world.state()).isEqualTo("Unavailable/StoreTaken");
        assertThat(world.log).containsExactly("editstatus Cluster lab");

        Postgres store = world.get(Postgres.class, KEY);
        world.put(store.withMetadata(store.metadata().withAnnotations(Map.of())));
        world.converge();
        assertThat(world.state()).isEqualTo("Ready/ProcessGroupServing");
        assertThat(world.logged("create")).containsExactly(FRONT, KINE, BAO, K3S);
    }

    @Test
    void aStoreThatOnlySharesTheNameIsNotAdopted() {
        World world = new World(0);
        world.create(Postgres.of(Meta.named(KEY), Postgres.Spec.EMPTY));
        world.converge();
        assertThat(world.state()).isEqualTo("Unavailable/StoreTaken");
    }

    @Test
    void aClusterThatIsRefusedAfterItCameUpIsStillTornDown() {
        World world = World.ready(1);
        world.spec(spec -> spec.withAccount("did:plc:example").withNodes(2));
        world.converge();
        assertThat(world.log).containsExactly("editstatus Cluster lab");

        world.delete(world.cluster());
        world.advance(10);
        world.converge();
        assertThat(world.names()).isEmpty();
    }
}
