package dev.hotloop.suite.compose;

import static org.assertj.core.api.Assertions.assertThat;

import dev.hotloop.contracts.kinds.Bidder;
import dev.hotloop.contracts.kinds.ComputeVM;
import dev.hotloop.contracts.kinds.ObjectRef;
import dev.hotloop.contracts.kinds.SecretRef;
import dev.hotloop.runtime.Meta;
import dev.hotloop.testkit.Host;
import dev.hotloop.testkit.Hotloop;
import dev.hotloop.testkit.Workspace;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** A list that left out what the host cannot read would make a root delete what is not its own. */
@Tag("slow")
class UnreadableTest {
    private static final int OBJECT_BYTES = 32_768;

    @RegisterExtension
    static final Hotloop hotloop = Shop.host().setting("hotloop.runtime", "objectBytes", OBJECT_BYTES);

    @Test
    void aTeardownStopsAtABidderThatCannotBeReadAndLeavesTheVmThatItMayServe(Host host, Workspace workspace) {
        Shop shop = Shop.open(workspace);
        Bidder large = workspace.create(Bidder.of(
                Meta.named("hand-made").withAnnotation("padding", "x".repeat(OBJECT_BYTES)), Bidder.Spec.EMPTY));
        ComputeVM vm = workspace.create(ComputeVM.of(
                Meta.named("unowned"),
                ComputeVM.Spec.of(
                        ObjectRef.of("FirecrackerVM", "unowned"),
                        new ComputeVM.Machine(1, "1Gi", "1Gi", "guest"),
                        new ComputeVM.VmOwner("hand-made"),
                        new ComputeVM.UserData(SecretRef.of("kv", "unowned")),
                        ComputeVM.VmRequester.of("did:plc:someone"))));
        awaitFailures(host, 1);

        workspace.delete(shop.root());

        host.forgetRuns();
        awaitFailures(host, 2);
        assertThat(shop.keys()).containsExactlyInAnyOrderElementsOf(Shop.EVERYTHING);

        workspace.patch(large, "{\"metadata\": {\"annotations\": null}}");
        workspace.awaitGone(shop.root());
        assertThat(workspace.get(ComputeVM.class, vm.name()))
                .hasValueSatisfying(
                        kept -> assertThat(kept.metadata().deleting()).isFalse());
    }

    private static void awaitFailures(Host host, int count) {
        Shop.eventually(() -> assertThat(host.runs())
                .filteredOn(run -> run.object().name().equals("corner-shop")
                        && run.message().contains("hand-made is larger than the setting objectBytes"))
                .hasSizeGreaterThanOrEqualTo(count));
    }
}
