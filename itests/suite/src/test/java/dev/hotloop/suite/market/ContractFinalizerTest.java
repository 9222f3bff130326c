package dev.hotloop.suite.market;

import static org.assertj.core.api.Assertions.assertThat;

import dev.hotloop.contracts.kinds.ComputeContract;
import dev.hotloop.testkit.FaultProxy;
import dev.hotloop.testkit.Host;
import dev.hotloop.testkit.Hotloop;
import dev.hotloop.testkit.Workspace;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class ContractFinalizerTest {
    @RegisterExtension
    static final Hotloop hotloop = Hotloop.withoutHost("marketintents").exports("computecontracts");

    /** An empty contract is valid, so one that came back would start a rental that nobody asked for. */
    @Test
    void aContractThatIsDeletedWhileItsFinalizerIsOnItsWayStaysDeleted(Workspace buyer) {
        FaultProxy proxy = hotloop.proxy();
        Host host = hotloop.startHost(proxy);
        ComputeContract contract = Markets.contract("fleeting");
        AtomicBoolean overtaken = new AtomicBoolean();
        proxy.observe(call -> {
            if (call.isWrite() && call.url().contains(contract.name()) && overtaken.compareAndSet(false, true)) {
                buyer.delete(contract);
            }
        });

        buyer.create(contract);
        Markets.await().untilTrue(overtaken);
        host.awaitIdle();

        assertThat(buyer.list(ComputeContract.class)).isEmpty();
    }
}
