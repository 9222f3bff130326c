package dev.hotloop.suite.market;

import dev.hotloop.testkit.Hotloop;
import org.junit.jupiter.api.extension.RegisterExtension;

class VirtualRentalTest extends RentalContract {
    private static final String PREFIX = "virtual-rental";

    @RegisterExtension
    static final Hotloop hotloop = Markets.simulated(PREFIX, "compose");

    VirtualRentalTest() {
        super(hotloop, PREFIX);
    }
}
