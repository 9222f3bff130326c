package dev.hotloop.compose.internal.roots;

import static org.assertj.core.api.Assertions.assertThat;

import dev.hotloop.contracts.compose.Root;
import dev.hotloop.runtime.Meta;
import dev.hotloop.runtime.Request;
import org.junit.jupiter.api.Test;

class RoutesTest {
    private final Routes routes = new Routes("MarketBidder");
    private final Request child = new Request("c1", "root:shop", "", "pds");

    @Test
    void aChildWakesItsRootByLabelOrByOwner() {
        Root root = root("MarketBidder", "a.b", "c1");

        assertThat(routes.forChild(child, "Pds/pds", labelled(root))).containsExactly(child.sibling("a.b"));
        assertThat(routes.forChild(child, "Pds/pds", Meta.named("pds").withOwner(root.reference())))
                .containsExactly(child.sibling("a.b"));
        assertThat(routes.forChild(child, "Pds/pds", labelled(root("MarketRequester", "a", "c1"))))
                .isEmpty();
    }

    @Test
    void aLabelWakesNoRootOfAnotherWorkspace() {
        assertThat(routes.forChild(child, "Pds/pds", labelled(root("MarketBidder", "a", "c2"))))
                .isEmpty();
    }

    @Test
    void aHashedLabelWakesEveryRootOfTheWorkspace() {
        assertThat(routes.forChild(child, "Pds/pds", labelled(root("MarketBidder", "x".repeat(80), "c1"))))
                .containsExactly(child.all());
    }

    @Test
    void anOwnedChildWithAHashedLabelWakesOnlyItsOwner() {
        Root root = root("MarketBidder", "x".repeat(80), "c1");

        assertThat(routes.forChild(child, "Pds/pds", labelled(root).withOwner(root.reference())))
                .containsExactly(child.sibling(root.name()));
    }

    @Test
    void aListeningRootHearsOnlyOfItsSubjectInItsOwnWorkspace() {
        routes.listen(child.sibling("a"), "Pds/pds");
        routes.listen(child.sibling("b"), "Pds/pds");
        routes.listen(child.sibling("d"), "Pds/pds");
        routes.listen(child.sibling("d"), "Vault/bidder");
        routes.listen(new Request("c2", "root:other", "", "c"), "Pds/pds");
        routes.stopListening(child.sibling("b"));

        assertThat(routes.forChild(child, "Pds/pds", Meta.named("pds"))).containsExactly(child.sibling("a"));
    }

    private static Meta labelled(Root root) {
        return Meta.named("pds").withLabels(root.labels());
    }

    private static Root root(String kind, String name, String cluster) {
        return new Root("socialweb.computer/v1alpha1", kind, name, "u1", 1, "root:shop", cluster, false, false);
    }
}
