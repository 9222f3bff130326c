package dev.hotloop.suite.guest;

import static dev.hotloop.suite.guest.Plane.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.hotloop.contracts.guest.Inputs;
import dev.hotloop.contracts.guest.VmId;
import dev.hotloop.contracts.kinds.ComputeVM;
import dev.hotloop.contracts.kinds.Exports;
import dev.hotloop.runtime.Request;
import dev.hotloop.testkit.Hotloop;
import dev.hotloop.testkit.Workspace;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** The one decoded copy of a workspace's VMs. */
class WorkspaceCopyTest {
    private static final int OBJECT_BYTES = 100_000;

    @RegisterExtension
    static final Hotloop hotloop = Hotloop.with(Plane.BUNDLE)
            .setting("hotloop.runtime", "objectBytes", String.valueOf(OBJECT_BYTES))
            .exports(
                    Exports.APPLICATIONS,
                    Exports.COMPUTE_VMS,
                    Exports.MARKET_IDENTITIES,
                    Exports.HOST_PROCESSES,
                    Exports.EXPOSURES);

    @Test
    void planesShareTheirVmsAndAnEventDecodesOnlyItsOwn(Workspace shop) {
        Plane first = new Plane(hotloop.host(), shop);
        Plane second = new Plane(hotloop.host(), shop);
        first.vm("b");
        hotloop.host().awaitIdle();
        ComputeVM decoded = inputsOf(first).computeVMs().get(0);

        ComputeVM doomed = first.vm("c");
        first.vm("a");
        shop.delete(doomed);

        for (Plane plane : new Plane[] {first, second}) {
            plane.awaitInputs(
                    inputs -> assertThat(inputs.vmIds()).extracting(VmId::name).containsExactly("a", "b"));
            assertThat(inputsOf(plane).computeVMs().get(1)).isSameAs(decoded);
        }
    }

    @Test
    void aVmThatCannotBeReadFailsTheFeedAndIsNotLeftOut(Workspace shop) {
        Plane plane = new Plane(hotloop.host(), shop);
        plane.vm("a");
        ComputeVM huge = Plane.vmNamed("huge");

        ComputeVM stored =
                shop.create(huge.withMetadata(huge.metadata().withAnnotation("note", "x".repeat(OBJECT_BYTES))));
        shop.create(Plane.vmNamed("later"));

        eventually(() -> assertThat(
                        hotloop.host().admin().why(Plane.BUNDLE, Request.at(shop.path(), plane.target.name())))
                .anyMatch(
                        key -> key.runs().stream().anyMatch(run -> run.message().contains("huge is larger"))));
        assertThat(plane.heard.stream().flatMap(Optional::stream))
                .allMatch(inputs -> inputs.computeVMs().size() < 2);
        shop.delete(stored);
        plane.awaitInputs(
                inputs -> assertThat(inputs.vmIds()).extracting(VmId::name).containsExactly("a", "later"));
    }

    private static Inputs inputsOf(Plane plane) {
        return plane.source.inputs().orElseThrow();
    }
}
