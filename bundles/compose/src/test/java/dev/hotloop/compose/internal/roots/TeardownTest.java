package dev.hotloop.compose.internal.roots;

import static org.assertj.core.api.Assertions.assertThat;

import dev.hotloop.contracts.kinds.Bid;
import dev.hotloop.contracts.kinds.Bidder;
import dev.hotloop.contracts.kinds.ComputeContract;
import dev.hotloop.contracts.kinds.ComputeVM;
import dev.hotloop.contracts.kinds.EphemeralInfra;
import dev.hotloop.contracts.kinds.Infra;
import dev.hotloop.contracts.kinds.Labels;
import dev.hotloop.contracts.kinds.NodeClaim;
import dev.hotloop.contracts.kinds.OpenBaoServer;
import dev.hotloop.runtime.Kind;
import dev.hotloop.runtime.Meta;
import dev.hotloop.runtime.Owner;
import dev.hotloop.runtime.Result;
import dev.hotloop.runtime.Untyped;
import java.util.List;
import org.junit.jupiter.api.Test;

class TeardownTest {
    @Test
    void aRootThatWasRefusedItsNamesDeletesNothing() {
        Tenant<?> shop = Tenant.bidder("");
        Untyped handMade = make(shop, Bidder.class, "bidder");
        make(shop, ComputeVM.class, "rented", make(shop, Bid.class, "won", handMade));
        make(shop, ComputeVM.class, "ownerless");
        shop.pass();

        Result result = shop.tearDown();

        assertThat(deleted(shop)).isEmpty();
        assertThat(result).isEqualTo(Result.done());
    }

    @Test
    void onlyVmsWhoseOwnersAllLeadToTheRootGoWithIt() {
        Tenant<?> shop = Tenant.bidder("").settle();
        Untyped own = make(shop, Bid.class, "own", shop.workspace.get("Bidder/bidder"));
        Untyped other = make(shop, Bid.class, "other", make(shop, Bidder.class, "hand-made"));
        make(shop, ComputeVM.class, "own", own);
        make(shop, ComputeVM.class, "direct", shop.workspace.get(shop.rootKey()));
        make(shop, ComputeVM.class, "other", other);
        make(shop, ComputeVM.class, "both", own, other);
        make(shop, ComputeVM.class, "ownerless");

        shop.tearDown();

        assertThat(deleted(shop)).containsExactly("ComputeVM/direct", "ComputeVM/own");
    }

    @Test
    void anOwnerlessContractGoesWithTheOnlyRequesterUnlessItNamesSomeoneElse() {
        Tenant<?> buyer = Tenant.requester("").settle();
        make(buyer, ComputeContract.class, "ownerless");
        make(buyer, ComputeContract.class, "claimed", make(buyer, NodeClaim.class, "node"));
        Untyped labelled = make(buyer, ComputeContract.class, "labelled");
        buyer.workspace.put(labelled.with("metadata", labelled.metadata().withLabel(Labels.ROOT, "gateway.door")));

        buyer.tearDown();

        assertThat(deleted(buyer)).containsExactly("ComputeContract/ownerless");
    }

    @Test
    void ownersThatFormACycleAreNotTheRoots() {
        Tenant<?> shop = Tenant.bidder("").settle();
        Untyped bid = make(shop, Bid.class, "loop");
        make(shop, Bid.class, "loop", make(shop, ComputeVM.class, "loop", bid));

        shop.tearDown();

        assertThat(deleted(shop)).isEmpty();
    }

    @Test
    void deploymentsGoBeforeContractsAndContractsBeforeTheRequester() {
        Tenant<?> buyer = Tenant.requester("").settle();
        make(buyer, ComputeContract.class, "vm", make(buyer, Infra.class, "site"));
        make(buyer, EphemeralInfra.class, "job");

        buyer.tearDown();
        assertThat(deleted(buyer)).containsExactly("EphemeralInfra/job", "Infra/site");

        buyer.workspace.remove("Infra/site");
        buyer.workspace.remove("EphemeralInfra/job");
        buyer.tearDown();
        buyer.tearDown();
        assertThat(deleted(buyer)).containsExactly("ComputeContract/vm");
        assertThat(buyer.workspace.has("Service/svc-requester-requester")).isTrue();
    }

    @Test
    void childrenThatTheGarbageCollectorHasOrphanedStay() {
        Tenant<?> shop = Tenant.bidder("").settle();
        String owner = shop.workspace
                .get("Bidder/bidder")
                .metadata()
                .label(Labels.ROOT)
                .orElseThrow();
        for (Class<?> kind : List.of(ComputeVM.class, OpenBaoServer.class)) {
            shop.workspace.put(Untyped.of(Kind.of(kind), Meta.named("labelled").withLabel(Labels.ROOT, owner)));
        }
        shop.workspace.all().forEach(each -> orphan(shop, each));
        List<Untyped> before = shop.workspace.all();

        Result result = shop.tearDown();

        assertThat(shop.workspace.all()).isEqualTo(before);
        assertThat(result).isEqualTo(Result.done());
    }

    @Test
    void oneChildWithoutAnOwnerDoesNotStopATeardown() {
        Tenant<?> shop = Tenant.bidder("").settle();
        make(shop, ComputeVM.class, "direct", shop.workspace.get(shop.rootKey()));
        orphan(shop, shop.workspace.get("Bidder/bidder"));

        shop.tearDown();

        assertThat(deleted(shop)).containsExactly("ComputeVM/direct");
    }

    private static void orphan(Tenant<?> tenant, Untyped child) {
        tenant.workspace.put(child.with("metadata", child.metadata().withOwners(List.of())));
    }

    /** The object has a finalizer, so that it stays in sight when it is deleted. */
    private static Untyped make(Tenant<?> tenant, Class<?> kind, String name, Untyped... owners) {
        Meta meta = Meta.named(name).withFinalizer("example.com/hold");
        for (Untyped owner : owners) {
            meta = meta.withOwner(Owner.of(owner));
        }
        return tenant.workspace.put(Untyped.of(Kind.of(kind), meta));
    }

    private static List<String> deleted(Tenant<?> tenant) {
        return tenant.workspace.all().stream()
                .filter(each -> each.metadata().deleting())
                .map(FakeWorkspace::key)
                .toList();
    }
}
