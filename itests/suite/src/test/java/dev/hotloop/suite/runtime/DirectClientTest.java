package dev.hotloop.suite.runtime;

import dev.hotloop.testkit.Hotloop;
import org.junit.jupiter.api.extension.RegisterExtension;

class DirectClientTest extends ClientContract {
    @RegisterExtension
    static final Hotloop hotloop =
            Hotloop.with().exports("gadgets").asAdmin().setting("hotloop.runtime", "writeRoute", "direct");

    @Override
    Hotloop hotloop() {
        return hotloop;
    }
}
