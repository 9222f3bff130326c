package dev.hotloop.suite.market;

import static org.assertj.core.api.Assertions.assertThat;

import dev.hotloop.contracts.kinds.ComputeContract;
import dev.hotloop.contracts.kinds.ComputeVM;
import dev.hotloop.testkit.Host;
import dev.hotloop.testkit.Hotloop;
import dev.hotloop.testkit.Workspace;
import java.util.List;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** The simulator's side exits, on a market with two bidders and two requesters. Each test leaves no VM behind. */
@Tag("slow")
class SimulatedMarketTest {
    private static final String PREFIX = "busy-market";

    @RegisterExtension
    static final Hotloop hotloop = Markets.simulated(PREFIX).exports("applications", "computevms", "computecontracts");

    private static Workspace shop;
    private static Workspace buyer;

    @BeforeAll
    static void open() {
        List<Workspace> workspaces = Markets.workspaces(hotloop, PREFIX, 2);
        shop = workspaces.get(0);
        buyer = workspaces.get(1);
        Markets.openShop(shop);
        shop.create(Markets.bidder("rival"));
        buyer.create(Markets.requester("one"));
        buyer.create(Markets.requester("two"));
    }

    @Test
    void askingForReleaseEndsTheOneVmAndKeepsTheContract() {
        ComputeContract contract = awaitPhase(buyer.create(Markets.contract("returned")), "Held");
        assertThat(shop.list(ComputeVM.class)).hasSize(1);

        buyer.patch(contract, "{\"spec\": {\"release\": true}}");

        assertThat(awaitPhase(contract, "Released").holdsGuest()).isFalse();
        assertThat(shop.list(ComputeVM.class)).isEmpty();
        remove(contract);
    }

    @Test
    void aVmThatIsDeletedBehindTheBiddersBackFailsItsContract() {
        ComputeContract contract = awaitPhase(buyer.create(Markets.contract("robbed")), "Held");

        shop.list(ComputeVM.class).forEach(shop::delete);

        assertThat(awaitPhase(contract, "Failed").status().message()).contains("lost");
        remove(contract);
    }

    @Test
    void aContractThatWantsAnotherBidderGetsNoVmAndGoesWhenDeleted() {
        ComputeContract picky = Markets.contract("picky");
        buyer.create(picky.withSpec(picky.spec().withBidderDids(List.of("did:plc:nobody"))));

        buyer.await(
                picky,
                latest -> assertThat(latest.status().bids())
                        .isNotEmpty()
                        .allMatch(bid -> bid.verdict().equals("denied")));

        remove(picky);
        assertThat(shop.list(ComputeVM.class)).isEmpty();
    }

    @Test
    void aRentalCarriesOnThroughASwapOfTheSimulatorAndARestartOfTheHost(Host host) {
        ComputeContract contract = awaitPhase(buyer.create(Markets.contract("durable")), "Requesting", "Held");
        host.redeploy("simulator");
        host.disable("simulator");
        host.enable("simulator");
        awaitPhase(contract, "Held");
        assertThat(shop.list(ComputeVM.class)).hasSize(1);
        host.disable("simulator-bidder");
        buyer.delete(contract);
        awaitPhase(contract, "Releasing");

        host.restart();
        host.controller("simulator-bidder");
        host.enable("simulator-bidder");

        buyer.awaitGone(contract);
        assertThat(shop.list(ComputeVM.class)).isEmpty();
    }

    private static ComputeContract awaitPhase(ComputeContract contract, String... phases) {
        return buyer.await(
                contract, latest -> assertThat(latest.status().phase()).isIn(List.of(phases)));
    }

    private static void remove(ComputeContract contract) {
        buyer.delete(contract);
        buyer.awaitGone(contract);
    }
}
