package dev.hotloop.cluster.internal.pass;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.hotloop.contracts.kinds.Condition;
import dev.hotloop.contracts.kinds.NodeClaim;
import dev.hotloop.runtime.Result;
import java.util.Map;
import org.junit.jupiter.api.Test;

class PluginsTest {
    private static final Plugins.Services NONE = new Plugins.Services(false, false, false);

    @Test
    void aClusterRemembersItsDemandUntilTheOperatorGivesItUp() {
        World world = World.ready(2);
        world.services = new Plugins.Services(true, false, false);
        world.settle();

        world.services = NONE;
        world.spec(spec -> spec.withNodes(0));
        outlastTheHold(world);

        assertThat(world.all(NodeClaim.class)).hasSize(2);
        assertThat(absence(world, "DemandAvailable")).contains("demand = default");
        assertThat(world.settle().result()).as("it does not poll").isInstanceOf(Result.Refresh.class);

        world.configure(Map.of("demand", "default"));
        outlastTheHold(world);
        assertThat(world.all(NodeClaim.class)).isEmpty();
        assertThat(world.condition("DemandAvailable")).isEmpty();
    }

    @Test
    void aRestartedMemberWaitsForTheProbeThatIsAway() {
        World world = World.ready(1);
        world.services = new Plugins.Services(false, true, true);
        world.settle();

        world.services = NONE;
        world.settle();
        assertThat(world.state()).isEqualTo("Ready/ProcessGroupServing");

        world.report(World.K3S, "Running", "second");
        world.settle();
        assertThat(world.state()).isEqualTo("Initializing/MembersUnhealthy");
        assertThat(absence(world, "ProbeAvailable")).contains("probe = default");
        assertThat(world.logged("delete")).isEmpty();
    }

    @Test
    void aNewClusterWaitsForAProbeThatOthersUsedOrThatIsRequired() {
        World used = new World(0);
        used.services = new Plugins.Services(false, false, true);
        World required = new World(0);
        required.configure(Map.of("probe", " Required "));

        for (World world : new World[] {used, required}) {
            world.converge();
            assertThat(world.state()).isEqualTo("Initializing/Initializing");
            assertThat(absence(world, "ProbeAvailable")).contains("no member passes");
        }
    }

    @Test
    void anUnknownModeIsRefused() {
        assertThatThrownBy(() -> new World(0).configure(Map.of("demand", "off")))
                .hasMessageContaining("Write auto, required or default");
    }

    private static void outlastTheHold(World world) {
        world.settle();
        world.advance(3600);
        world.converge();
    }

    private static String absence(World world, String type) {
        Condition condition = world.condition(type).orElseThrow();
        assertThat(condition.isTrue()).isFalse();
        return condition.message();
    }
}
