package dev.hotloop.suite.market;

import static dev.hotloop.suite.market.Markets.managers;
import static dev.hotloop.suite.market.Markets.stored;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.hotloop.contracts.kinds.Bid;
import dev.hotloop.contracts.kinds.Bidder;
import dev.hotloop.contracts.kinds.ComputeContract;
import dev.hotloop.contracts.kinds.ComputeVM;
import dev.hotloop.contracts.kinds.Condition;
import dev.hotloop.contracts.kinds.ContractState;
import dev.hotloop.contracts.kinds.GuestIdentityGrant;
import dev.hotloop.contracts.kinds.MarketIdentity;
import dev.hotloop.contracts.kinds.StateSync;
import dev.hotloop.runtime.Owner;
import dev.hotloop.testkit.Hotloop;
import dev.hotloop.testkit.Workspace;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;

/** The demo's rental, from its samples. It must be the same on both write routes. */
abstract class RentalContract {
    private static final String HOLD = "example.com/hold";

    private final Hotloop hotloop;
    private final String prefix;
    private Workspace shop;
    private Workspace buyer;

    RentalContract(Hotloop hotloop, String prefix) {
        this.hotloop = hotloop;
        this.prefix = prefix;
    }

    @Test
    void theSampleContractIsHeldAndItsDeletionReleasesTheVmFirst() throws IOException {
        List<Workspace> workspaces = Markets.workspaces(hotloop, prefix, 2);
        shop = workspaces.get(0);
        buyer = workspaces.get(1);
        shop.applyYaml(sample("shop"));
        buyer.applyYaml(sample("buyer"));
        buyer.applyYaml(sample("computecontract"));

        ComputeContract contract = buyer.await(ComputeContract.class, "first-vm", each -> {
            assertThat(each.status().phase()).isEqualTo("Held");
            assertThat(each.status().contract().secretsApplied()).isNotNull();
            assertThat(each.status().pendingEvents()).isEmpty();
        });
        shop.awaitList(
                StateSync.class,
                all -> assertThat(all)
                        .extracting(
                                sync -> sync.name().split("-")[0],
                                sync -> sync.status().phase())
                        .containsExactlyInAnyOrder(
                                tuple("accept", "Acked"),
                                tuple("report", "Acked"),
                                tuple("report", "Acked"),
                                tuple("report", "Acked")));
        Bid bid = Markets.bidOf(contract, shop);
        ComputeVM vm = shop.await(ComputeVM.class, bid.status().computeVM());
        assertThat(shop.list(Bid.class)).hasSize(1);
        assertThat(shop.list(ComputeVM.class)).hasSize(1);
        checkBid(bid, contract);
        checkVm(vm, bid, contract);
        checkContract(contract, vm);

        // Held back like this, the VM shows what waits for it.
        shop.edit(vm, latest -> latest.withMetadata(latest.metadata().withFinalizer(HOLD)));
        buyer.delete(contract);
        shop.await(vm, latest -> assertThat(latest.metadata().deleting()).isTrue());
        shop.awaitList(
                StateSync.class,
                all -> assertThat(all)
                        .filteredOn(sync -> sync.name().startsWith("release-"))
                        .extracting(sync -> sync.status().phase())
                        .containsExactly("Acked"));
        assertThat(managers(shop, vm, "spec.release")).containsExactly("P/bidder-release");
        assertThat(buyer.await(ComputeContract.class, "first-vm").status().phase())
                .isEqualTo("Releasing");

        shop.edit(vm, latest -> latest.withMetadata(latest.metadata().withoutFinalizer(HOLD)));
        buyer.awaitGone(contract);
        assertThat(shop.list(ComputeVM.class)).isEmpty();
        shop.await(bid, latest -> {
            assertThat(latest.status().phase()).isEqualTo("Won");
            assertThat(latest.status().terminated().receiptUri())
                    .isEqualTo(contract.status().contract().receiptUri());
            assertThat(latest.status().conditions())
                    .extracting(Condition::type, Condition::status, Condition::reason)
                    .contains(tuple("Releasing", "False", "Released"), tuple("Complete", "True", "ComputeVMGone"));
        });
    }

    private void checkBid(Bid bid, ComputeContract contract) {
        assertThat(bid.name()).matches("bid-[0-9a-f]{20}");
        assertThat(bid.metadata().ownerReferences()).containsExactly(Owner.of(shop.await(Bidder.class, "bidder")));
        assertThat(bid.spec().rfp()).isEqualTo(contract.status().contract().rfp());
        assertThat(bid.spec().requester())
                .isEqualTo(
                        buyer.await(MarketIdentity.class, "requester").status().did());
        assertThat(List.of(
                        bid.spec().policy().verdict(),
                        bid.spec().offer().kind(),
                        bid.spec().provider()))
                .containsExactly("allow", "free", "kcp");
        assertThat(bid.status().phase()).isEqualTo("Won");
        assertThat(managers(shop, bid, "spec.rfp")).containsExactlyInAnyOrder("P/bidder", "P/bidder-spec");
        assertThat(managers(shop, bid, "spec.policy.verdict")).containsExactly("P/bidder-spec");
        assertThat(managers(shop, bid, "status")).containsExactly("P/bidder");
    }

    private void checkVm(ComputeVM vm, Bid bid, ComputeContract contract) {
        ContractState state = contract.status().contract();
        assertThat(vm.name()).matches("fc-[a-z0-9]+-[0-9a-f]{20}");
        assertThat(vm.metadata().ownerReferences()).containsExactly(Owner.of(bid));
        assertThat(vm.metadata().finalizers()).containsExactly("computevm.socialweb.computer/release");
        assertThat(vm.spec().vm()).extracting("cpus", "mem").containsExactly(2, "1Gi");
        assertThat(vm.spec().contract().receipt()).isEqualTo(state.receipt());
        assertThat(vm.spec().contract().accept()).isEqualTo(state.accept());
        assertThat(vm.status().message()).startsWith("Simulated");
        assertThat(vm.status().market().published().hostKeysUri())
                .isEqualTo(state.hostKeys().event().uri());
        assertThat(vm.status().market().published().onNetworkUri()).startsWith("at://");
        assertThat(managers(shop, vm, "spec.vm")).containsExactly("P/bidder");
        assertThat(managers(shop, vm, "spec.contract")).containsExactly("P/bidder-contract");
        assertThat(managers(shop, vm, "status.phase")).containsExactly("P/computevm");
        assertThat(managers(shop, vm, "status.market.guest")).containsExactly("P/guestcontrolplane");
        assertThat(managers(shop, vm, "status.market.published")).containsExactly("P/bidder");
        List<GuestIdentityGrant> grants =
                shop.awaitList(GuestIdentityGrant.class, all -> assertThat(all).hasSize(2));
        assertThat(grants)
                .flatMap(grant -> managers(shop, grant, "spec"))
                .containsExactlyInAnyOrder("P/bidder", "P/guestcontrolplane");
        assertThat(shop.list(StateSync.class)).allSatisfy(sync -> {
            assertThat(sync.metadata().ownerReferences())
                    .containsExactly(Owner.of(sync.name().startsWith("report-") ? vm : bid));
            assertThat(managers(shop, sync, "spec")).containsExactly("P/bidder");
            assertThat(managers(shop, sync, "status")).containsExactly("P/statesync");
        });
    }

    private void checkContract(ComputeContract contract, ComputeVM vm) {
        ComputeVM.Guest guest = vm.status().market().guest();
        assertThat(contract.metadata().finalizers()).containsExactly("computecontract.socialweb.computer/release");
        assertThat(contract.status().chosen().did())
                .isEqualTo(shop.await(MarketIdentity.class, "bidder").status().did());
        assertThat(contract.status().contract().vmAddress()).isEqualTo(guest.address());
        assertThat(contract.status().contract().hostKeys().keys().get(0).publicKey())
                .isEqualTo(guest.hostKeys().get(0).publicKey());
        assertThat(stored(buyer, contract).status().path("pendingEvents").isArray())
                .isTrue();
        assertThat(managers(buyer, contract, "status")).containsExactly("P/requester");
    }

    private static String sample(String name) throws IOException {
        return Files.readString(Path.of("../../features/samples", name + ".yaml"));
    }
}
