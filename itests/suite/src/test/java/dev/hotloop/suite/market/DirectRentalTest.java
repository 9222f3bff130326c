package dev.hotloop.suite.market;

import dev.hotloop.testkit.Hotloop;
import org.junit.jupiter.api.extension.RegisterExtension;

class DirectRentalTest extends RentalContract {
    private static final String PREFIX = "direct-rental";

    @RegisterExtension
    static final Hotloop hotloop =
            Markets.simulated(PREFIX, "compose").asAdmin().setting("hotloop.runtime", "writeRoute", "direct");

    DirectRentalTest() {
        super(hotloop, PREFIX);
    }
}
