package dev.hotloop.compose.internal.children;

import static dev.hotloop.compose.internal.children.Fixtures.SHOP;
import static dev.hotloop.compose.internal.children.Fixtures.childOf;
import static dev.hotloop.compose.internal.children.Fixtures.json;
import static dev.hotloop.compose.internal.children.Fixtures.labelled;
import static dev.hotloop.compose.internal.children.Fixtures.object;
import static dev.hotloop.compose.internal.children.Fixtures.root;
import static org.assertj.core.api.Assertions.assertThat;

import dev.hotloop.contracts.compose.Root;
import dev.hotloop.contracts.kinds.Labels;
import dev.hotloop.contracts.kinds.OpenBaoServer;
import dev.hotloop.contracts.kinds.Pds;
import dev.hotloop.runtime.Meta;
import dev.hotloop.runtime.Untyped;
import java.util.Map;
import org.junit.jupiter.api.Test;

class OwnershipTest {
    private final Ownership home = new Ownership(SHOP, true);
    private final Ownership away = new Ownership(SHOP, false);

    @Test
    void aCopiedLabelDoesNotGetAComponentDeleted() {
        assertThat(home.owns(object(Pds.class, childOf(SHOP)))).isTrue();
        assertThat(home.owns(object(Pds.class, labelled(SHOP)))).isFalse();
        assertThat(home.mayApply(object(Pds.class, labelled(SHOP)))).isTrue();
    }

    @Test
    void whatOthersMakeForARootIsItsByLabel() {
        Meta byOwnerLabel = Meta.named("x").withLabel(Labels.ROOT, "marketbidder.shop");

        assertThat(home.owns(object(OpenBaoServer.class, byOwnerLabel))).isTrue();
        assertThat(home.owns(object(OpenBaoServer.class, labelled(root("shop", "u2", "c2")))))
                .isFalse();
    }

    @Test
    void aNameThatAnotherHoldsIsRefusedWithItsHolder() {
        Map<Meta, String> holders = Map.of(
                childOf(root("other", "u2", "c1")), "belongs to MarketBidder/other",
                childOf(root("shop", "u0", "c1")), "belongs to an earlier MarketBidder/shop",
                Meta.named("x"), "is not a child of MarketBidder/shop");

        holders.forEach((meta, holder) -> {
            assertThat(home.mayApply(object(Pds.class, meta))).isFalse();
            assertThat(home.refusal(object(Pds.class, meta))).startsWith("Pds/x exists and " + holder);
        });
    }

    @Test
    void namesakesInTwoWorkspacesKeepTheirChildrenApartInAThird() {
        assertThat(away.owns(object(Pds.class, labelled(SHOP)))).isTrue();
        assertThat(away.owns(object(Pds.class, labelled(root("shop", "u2", "c2")))))
                .isFalse();
        assertThat(away.owns(object(Pds.class, Meta.named("x").withLabel(Labels.ROOT, SHOP.owner()))))
                .isFalse();
    }

    @Test
    void longNamesGiveValidAndDistinctLabels() {
        Root one = root("a".repeat(200) + "1", "u1", "c1");
        Root two = root("a".repeat(200) + "2", "u2", "c1");

        assertThat(one.owner())
                .matches("marketbidder\\.a+-[0-9a-f]{12}")
                .hasSize(63)
                .isNotEqualTo(two.owner());
        assertThat(root("a".repeat(50), "u1", "c1").owner()).isEqualTo("marketbidder." + "a".repeat(50));
    }

    @Test
    void aChildGetsTheRootsLabelsUnderItsOwnAndAnOwnerOnlyAtHome() {
        Untyped given = object(Pds.class, Meta.named("x").withUid("old").withLabel(Labels.MANAGED_BY, "me"))
                .with("status", Map.of("ready", true));

        assertThat(Documents.child(SHOP, true, given).json().has("status")).isFalse();
        assertThat(Documents.child(SHOP, true, given).json().get("metadata").get("labels"))
                .isEqualTo(json("""
                {'apps.socialweb.computer/root':'marketbidder.shop','apps.socialweb.computer/root-kind':'MarketBidder',
                 'apps.socialweb.computer/root-cluster':'c1','apps.socialweb.computer/component':'Pds',
                 'app.kubernetes.io/managed-by':'me'}"""));
        assertThat(Documents.child(SHOP, true, given).json().at("/metadata/ownerReferences"))
                .isEqualTo(json("""
                [{'apiVersion':'socialweb.computer/v1alpha1','kind':'MarketBidder','name':'shop','uid':'u1',
                  'controller':true}]"""));
        assertThat(Documents.child(SHOP, false, given).metadata().ownerReferences())
                .isEmpty();
    }
}
