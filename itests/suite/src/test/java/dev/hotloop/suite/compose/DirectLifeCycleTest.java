package dev.hotloop.suite.compose;

import dev.hotloop.testkit.Hotloop;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.extension.RegisterExtension;

@Tag("full")
class DirectLifeCycleTest extends LifeCycleContract {
    @RegisterExtension
    static final Hotloop hotloop = Shop.host().asAdmin().setting("hotloop.runtime", "writeRoute", "direct");

    DirectLifeCycleTest() {
        super(hotloop);
    }
}
