package dev.hotloop.suite.runtime;

import dev.hotloop.testkit.Hotloop;
import org.junit.jupiter.api.extension.RegisterExtension;

class VirtualClientTest extends ClientContract {
    @RegisterExtension
    static final Hotloop hotloop = Hotloop.with().exports("gadgets");

    @Override
    Hotloop hotloop() {
        return hotloop;
    }
}
